// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Manual_h
#define CudaImageFeatures_test_Manual_h

#include <filesystem>
#include <string>
#include <vector>

namespace test
{
/** A fenced block of the README or of a page under docs. */
struct CodeSample
{
  std::string              page;
  std::string              language;
  std::vector<std::string> lines;
};

std::vector<std::filesystem::path>
PagesOfManual();

std::vector<CodeSample>
SamplesOfManual();

std::string
ContentOf(const std::filesystem::path & path);
} // namespace test

#endif
