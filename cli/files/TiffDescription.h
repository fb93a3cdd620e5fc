// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_TiffDescription_h
#define CudaImageFeatures_cli_TiffDescription_h

#include "files/ImageFile.h"

namespace cli
{
/** What ImageJ, OME and tifffile write into a TIFF's description. They keep channels and time points as pages. */
struct TiffDescription
{
  /** `samples` are those of a pixel within a page. */
  TiffDescription(const std::string & text, std::size_t samples);

  /** 'Z', 'C' or 'T' with its length, the fastest first. Empty where the pages are simply slices. */
  std::vector<std::pair<char, std::size_t>> pageAxes;
  /** In `unit`; 0 where it is not given. */
  Vector3 spacing{ 0, 0, 0 };
  /** As in Geometry. */
  double unit = 0;
  double frameInterval = 1;

  bool isImageJ = false;
  /** ImageJ gives the pixels in one unit as the resolution, and each axis may have a unit of its own. */
  double yUnitInXUnits = 1;
  /** The files of an OME folder each describe the whole set. */
  bool isPartOfSet = false;
};
} // namespace cli

#endif
