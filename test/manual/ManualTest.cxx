// SPDX-License-Identifier: Apache-2.0
#include "manual/Manual.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

namespace test
{
namespace
{
std::string
WithoutSpace(std::string text)
{
  text.erase(std::remove_if(text.begin(), text.end(), [](unsigned char c) { return std::isspace(c) != 0; }),
             text.end());
  return text;
}

/** Whether each paragraph of the sample stands in `source`, in that order. */
bool
IsExcerptOf(const CodeSample & sample, const std::string & source)
{
  std::vector<std::string> paragraphs(1);
  for (const std::string & line : sample.lines)
  {
    line.empty() ? paragraphs.emplace_back() : paragraphs.back() += WithoutSpace(line);
  }
  std::size_t position = 0;
  for (const std::string & paragraph : paragraphs)
  {
    position = source.find(paragraph, position);
  }
  return position != std::string::npos;
}

/** The program's tests run the shell's samples as they stand, and the Python package's tests its own. */
bool
IsRunAsItStands(const CodeSample & sample)
{
  const std::set<std::string> ofPackage{
    "README.md", "measuring.md", "python.md", "registration.md", "resampling-functions.md"
  };
  return sample.language == "sh" || (sample.language == "python" && ofPackage.count(sample.page) > 0);
}

TEST(Manual, EachSampleIsPartOfAFileThatTestsRun)
{
  const std::map<std::string, std::vector<std::string>> sources{ { "cpp",
                                                                   { "test/build/consumer/Consumer.cxx",
                                                                     "examples/CoreOnly/CoreOnly.cxx",
                                                                     "examples/EdgePotential/EdgePotential.h",
                                                                     "examples/GradientOfFile/GradientOfFile.cxx" } },
                                                                 { "cmake",
                                                                   { "examples/CoreOnly/CMakeLists.txt",
                                                                     "examples/GradientOfFile/CMakeLists.txt",
                                                                     "test/build/fetcher/CMakeLists.txt" } },
                                                                 { "python", { "wrapping/test/test_examples.py" } } };
  const auto                                            root = std::filesystem::path(TEST_DATA_DIR).parent_path();
  const auto                                            samples = SamplesOfManual();
  ASSERT_FALSE(samples.empty());
  for (const CodeSample & sample : samples)
  {
    if (!IsRunAsItStands(sample))
    {
      ASSERT_EQ(sources.count(sample.language), 1U) << sample.page << " has a sample in \"" << sample.language << '"';
      const auto & files = sources.at(sample.language);
      EXPECT_TRUE(
        std::any_of(files.begin(),
                    files.end(),
                    [&](const auto & file) { return IsExcerptOf(sample, WithoutSpace(ContentOf(root / file))); }))
        << sample.page << ": " << sample.lines.front();
    }
  }
}

TEST(Manual, EachRowOfATableHasItsHeadersColumns)
{
  for (const auto & page : PagesOfManual())
  {
    std::istringstream text(ContentOf(page));
    std::ptrdiff_t     barsOfHeader = 0;
    for (std::string line; std::getline(text, line);)
    {
      const auto bars = line.rfind('|', 0) == 0 ? std::count(line.begin(), line.end(), '|') : 0;
      if (bars == 0 || barsOfHeader == 0)
      {
        barsOfHeader = bars;
      }
      EXPECT_EQ(bars, barsOfHeader) << page << ": " << line;
    }
  }
}
} // namespace
} // namespace test
