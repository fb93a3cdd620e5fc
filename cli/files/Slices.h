// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Slices_h
#define CudaImageFeatures_cli_Slices_h

#include "files/ImageFile.h"

// Folders whose files are the slices of one volume.
namespace cli
{
struct Slice
{
  fs::path  path;
  ImageFile file;
};

/** In the order of the numbers in their names, and without hidden ones, such as the "._" files that macOS leaves. */
Paths
FilesIn(const fs::path & folder);

/** The slices of one volume after those of another. The distance between them is left to the caller. */
ImageFile
Stack(const std::vector<Slice> & slices, std::size_t volumes = 1);

/** The TIFF and PNG files among the `files` of `folder`. */
ImageFile
OpenPictures(const fs::path & folder, const Paths & files);
} // namespace cli

#endif
