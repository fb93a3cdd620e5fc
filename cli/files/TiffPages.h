// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_TiffPages_h
#define CudaImageFeatures_cli_TiffPages_h

#include "Raster.h"

#include <filesystem>

namespace cli
{
/** What a TIFF's pages mean. ImageJ and OME keep channels and time points as pages, which ITK takes for slices. */
class TiffPages
{
public:
  TiffPages() = default;

  /** `stored` is the file as ITK sees it. Throws for a time series, or if pages are missing. */
  TiffPages(const std::string & description, const Layout & stored, const std::filesystem::path & shown);

  /** With the channels as components. */
  [[nodiscard]] Layout
  Arrange(Layout stored) const;
  [[nodiscard]] Raster
  Arrange(const Raster & stored) const;

private:
  unsigned int m_Channels = 1;
  bool         m_ChannelsAreWholeStacks = false;
};
} // namespace cli

#endif
