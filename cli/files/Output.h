// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Output_h
#define CudaImageFeatures_cli_Output_h

#include "Raster.h"
#include "files/Formats.h"

#include <filesystem>

namespace cli
{
/** A file to write. All that can be known to fail does so before Write(), which replaces a file only by a whole one. */
class Output
{
public:
  explicit Output(const std::filesystem::path & path);

  void
  RequireHolds(const Layout & layout) const;

  /** Whether writing would replace `other`. */
  [[nodiscard]] bool
  Replaces(const std::filesystem::path & other) const;

  void
  Write(const Raster & raster) const;

private:
  [[nodiscard]] std::filesystem::path
  WithExtension(const char * extension) const;

  std::filesystem::path m_Shown;
  /** With links followed, so that they stay links. */
  std::filesystem::path m_Path;
  const Format *        m_Format;
};
} // namespace cli

#endif
