// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/Reports.h"

#include "CudaImageFeatures/detail/Immortal.h"
#include "itkOutputWindow.h"
#include "itksys/SystemTools.hxx"

#include <cstdlib>
#include <memory>
#include <mutex>
#include <set>

#ifdef __GNUG__
#  include <cxxabi.h>
#endif

namespace itk::CudaFeatures::detail
{
namespace
{
struct Mentions
{
  std::mutex            mutex;
  std::set<std::string> topics;
};
} // namespace

bool
IsFirstMention(const std::string & topic)
{
  auto &                mentions = Immortal<Mentions>();
  const std::lock_guard lock(mentions.mutex);
  return mentions.topics.insert(topic).second;
}

void
WarnOfFallback(const std::string & topic, const std::string & reason)
{
  if (Object::GetGlobalWarningDisplay() && IsFirstMention(topic))
  {
    OutputWindowDisplayWarningText(("WARNING: CudaImageFeatures runs on the CPU, because " + reason + ".\n").c_str());
  }
}

void
PrintTrace(const std::string & line)
{
  OutputWindowDisplayText(("CudaImageFeatures: " + line + '\n').c_str());
}

std::string
ReadableTypeName(const char * name)
{
#ifdef __GNUG__
  const std::unique_ptr<char, void (*)(void *)> demangled(abi::__cxa_demangle(name, nullptr, nullptr, nullptr),
                                                          std::free);
  std::string                                   readable = demangled ? demangled.get() : name;
#else
  std::string readable = name;
#endif
  for (const auto & [from, to] : { std::pair("class ", ""), { " >", ">" }, { "2u>", "2>" }, { "3u>", "3>" } })
  {
    itksys::SystemTools::ReplaceString(readable, from, to);
  }
  return readable;
}
} // namespace itk::CudaFeatures::detail
