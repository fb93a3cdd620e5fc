// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Input_h
#define CudaImageFeatures_cli_Input_h

#include "files/ImageFile.h"

#include <vector>

namespace cli
{
/** A file, or a folder of slices, with its headers read. */
class Input
{
public:
  /** `series` chooses among those of a DICOM folder, from 1; with 0 there must be only one. */
  Input(const std::filesystem::path & path, unsigned int series);

  [[nodiscard]] const Layout &
  GetLayout() const
  {
    return m_Layout;
  }

  [[nodiscard]] Raster
  Read() const;

private:
  std::vector<ImageFile> m_Files;
  Layout                 m_Layout;
};
} // namespace cli

#endif
