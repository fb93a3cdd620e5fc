// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_TextHeader_h
#define CudaImageFeatures_cli_TextHeader_h

#include "files/ImageFile.h"

// What NRRD and MetaImage share: a header of lines that people edit by hand, and pixels that may lie in other files.
namespace cli
{
std::string
Trimmed(std::string text);

/** The lines up to the first that `isLast` accepts, or as many as a header can have, without their line ends. */
std::vector<std::string>
ReadHeaderLines(const fs::path & path, const std::function<bool(const std::string &)> & isLast);

/** Both libraries read "1,5" as 1 without a word. `keys` are the beginnings of the lines that hold plain numbers. */
void
RefuseDecimalCommas(const fs::path &                 path,
                    const std::vector<std::string> & lines,
                    const std::vector<std::string> & keys);

/** The files in `folder` that a name such as "slice%03d.raw" can stand for. */
Paths
FilesNumberedLike(const fs::path & folder, const std::string & pattern);

/** Throws if one of the data files of `header` is missing. */
void
RequireDataFiles(const fs::path & header, const Paths & files);
} // namespace cli

#endif
