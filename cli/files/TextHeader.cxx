// SPDX-License-Identifier: Apache-2.0
#include "files/TextHeader.h"

#include "itksys/RegularExpression.hxx"
#include "itksys/SystemTools.hxx"

#include <fstream>

namespace cli
{
std::string
Trimmed(std::string text)
{
  text.erase(text.find_last_not_of(" \t\r") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

std::vector<std::string>
ReadHeaderLines(const fs::path & path, const std::function<bool(const std::string &)> & isLast)
{
  constexpr std::size_t MostBytes = 1 << 20;
  std::string           text(MostBytes, '\0');
  text.resize(std::ifstream(path, std::ios::binary).read(text.data(), MostBytes).gcount());
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < text.size() && (lines.empty() || !isLast(lines.back()));)
  {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start - (end > start && text[end - 1] == '\r' ? 1 : 0)));
    start = end + 1;
  }
  return lines;
}

void
RefuseDecimalCommas(const fs::path &                 path,
                    const std::vector<std::string> & lines,
                    const std::vector<std::string> & keys)
{
  itksys::RegularExpression comma("[0-9],[0-9]");
  for (const std::string & line : lines)
  {
    const std::string entry = itksys::SystemTools::LowerCase(Trimmed(line));
    for (const std::string & key : keys)
    {
      if (entry.rfind(key, 0) == 0 && comma.find(entry))
      {
        throw Unreadable(path,
                         "the line \"" + line +
                           "\" has commas, which may be decimal commas or separators. Write decimal points, and "
                           "spaces between the numbers");
      }
    }
  }
}

Paths
FilesNumberedLike(const fs::path & folder, const std::string & pattern)
{
  const std::size_t percent = pattern.find('%');
  const fs::path    start = fs::current_path() / folder / pattern.substr(0, percent);
  const std::string before = start.filename().string();
  const std::string after = pattern.substr(std::min(pattern.find('d', percent), pattern.size() - 1) + 1);
  Paths             files;
  std::error_code   missing;
  for (const auto & entry : fs::directory_iterator(start.parent_path(), missing))
  {
    const std::string name = entry.path().filename().string();
    const std::size_t end = name.find_first_not_of("0123456789", before.size());
    if (name.rfind(before, 0) == 0 && end != before.size() && name.substr(std::min(end, name.size())) == after)
    {
      files.push_back(entry.path());
    }
  }
  return files;
}

void
RequireDataFiles(const fs::path & header, const Paths & files)
{
  for (const fs::path & file : files)
  {
    if (!fs::exists(file))
    {
      throw Unreadable(header, "its pixels, " + Quoted(file) + ", are missing");
    }
  }
}
} // namespace cli
