// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Output_h
#define CudaImageFeatures_cli_Output_h

#include "files/Formats.h"

#include <map>
#include <set>

namespace cli
{
/** Keeps a run from writing over one of its inputs, whatever the names and links, or to one file twice. */
class Claims
{
public:
  void
  Protect(const Paths & inputs);

  /** Checks that a file can be written, and returns its path with links followed, so that they stay links. */
  fs::path
  Claim(const fs::path & shown);

private:
  /** By their time, which leaves few to compare. */
  std::multimap<fs::file_time_type, fs::path> m_Inputs;
  std::set<fs::path>                          m_Outputs;
};

/** An image to write. All that can be known to fail does so before Write(), which replaces a file only by a whole one.
 */
class Output
{
public:
  Output(const fs::path & path, bool compress, Claims & claims);

  void
  RequireHolds(const Layout & layout) const;

  /** The copies of the pixels that writing holds. */
  [[nodiscard]] int
  Copies(const Layout & layout) const;

  void
  Write(const Raster & raster) const;

private:
  void
  ChooseDataFile(Claims & claims);

  fs::path       m_Shown;
  fs::path       m_Path;
  fs::path       m_DataPath;
  const Format * m_Format;
  bool           m_Compress;
};

/** To a path that has been claimed. */
void
WriteText(const std::string & text, const fs::path & claimed, const fs::path & shown);
} // namespace cli

#endif
