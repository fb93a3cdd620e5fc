// SPDX-License-Identifier: Apache-2.0
#include "manual/Manual.h"

#include <fstream>
#include <sstream>

namespace test
{
std::vector<std::filesystem::path>
PagesOfManual()
{
  const auto                         root = std::filesystem::path(TEST_DATA_DIR).parent_path();
  std::vector<std::filesystem::path> pages{ root / "README.md" };
  for (const auto & entry : std::filesystem::directory_iterator(root / "docs"))
  {
    if (entry.path().extension() == ".md")
    {
      pages.push_back(entry.path());
    }
  }
  return pages;
}

std::vector<CodeSample>
SamplesOfManual()
{
  std::vector<CodeSample> samples;
  for (const auto & page : PagesOfManual())
  {
    std::ifstream file(page);
    bool          inside = false;
    for (std::string line; std::getline(file, line);)
    {
      if (line.rfind("```", 0) == 0)
      {
        inside = !inside;
        if (inside)
        {
          samples.push_back({ page.filename().string(), line.substr(3), {} });
        }
      }
      else if (inside)
      {
        samples.back().lines.push_back(line);
      }
    }
  }
  return samples;
}

std::string
ContentOf(const std::filesystem::path & path)
{
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}
} // namespace test
