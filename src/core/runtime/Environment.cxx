// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/Environment.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>

namespace itk::CudaFeatures::detail
{
namespace
{
std::string
Trimmed(const char * text)
{
  const std::string value = text == nullptr ? "" : text;
  const std::size_t first = value.find_first_not_of(" \t\r\n");
  return first == std::string::npos ? "" : value.substr(first, value.find_last_not_of(" \t\r\n") + 1 - first);
}
} // namespace

bool
ParseSwitch(const char * variable, const char * text)
{
  std::string value = Trimmed(text);
  std::transform(
    value.begin(), value.end(), value.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  if (value == "1" || value == "on" || value == "true" || value == "yes")
  {
    return true;
  }
  if (value.empty() || value == "0" || value == "off" || value == "false" || value == "no")
  {
    return false;
  }
  throw Error(std::string(variable) + " is \"" + text + "\", but must be 1 or 0.");
}

std::size_t
ParseMebibytes(const char * variable, const char * text)
{
  constexpr std::size_t Largest = std::numeric_limits<std::size_t>::max();
  const std::string     value = Trimmed(text);
  if (value.empty())
  {
    return Largest;
  }
  std::size_t  mebibytes = 0;
  const char * end = value.data() + value.size();
  const auto   result = std::from_chars(value.data(), end, mebibytes);
  if (result.ec != std::errc() || result.ptr != end || mebibytes == 0 || mebibytes > Largest >> 20)
  {
    throw Error(std::string(variable) + " is \"" + text +
                "\", but must be a positive whole number of MiB, such as 2048.");
  }
  return mebibytes << 20;
}
} // namespace itk::CudaFeatures::detail
