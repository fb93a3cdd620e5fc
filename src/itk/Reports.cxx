// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/Reports.h"

#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/detail/Immortal.h"
#include "itkOutputWindow.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#ifdef __GNUG__
#  include <cxxabi.h>
#endif

namespace itk::CudaFeatures::detail
{
namespace
{
constexpr const char * Prefix = "CudaImageFeatures: ";

std::atomic<bool> bypassesWindow{ false };

struct Mentions
{
  std::mutex            mutex;
  std::set<std::string> topics;
};

void
Display(void (*inWindow)(const char *), const std::string & text)
{
  if (bypassesWindow)
  {
    std::fputs(text.c_str(), stderr);
  }
  else
  {
    inWindow(text.c_str());
  }
}

/** The calls and seconds of each class, which are printed at exit. */
class Summary
{
public:
  Summary()
  {
    std::atexit([] { Immortal<Summary>().Print(); });
  }

  void
  Add(bool isLacking, const std::string & what, double seconds)
  {
    const std::lock_guard lock(m_Mutex);
    Sum &                 sum = (isLacking ? m_Lacking : m_Own)[what];
    ++sum.calls;
    sum.seconds += seconds;
  }

private:
  struct Sum
  {
    long long calls = 0;
    double    seconds = 0;
  };
  using Sums = std::map<std::string, Sum>;

  void
  Print()
  {
    constexpr std::size_t MostLacking = 10;
    const std::lock_guard lock(m_Mutex);
    if (GetTrace())
    {
      PrintSlowest("In sum, the module's filters:", m_Own, m_Own.size());
      PrintSlowest("In sum, the slowest of ITK's filters that have no override:", m_Lacking, MostLacking);
    }
  }

  static void
  PrintSlowest(const char * heading, const Sums & sums, std::size_t most)
  {
    std::vector<std::pair<std::string, Sum>> rows(sums.begin(), sums.end());
    std::sort(
      rows.begin(), rows.end(), [](const auto & a, const auto & b) { return a.second.seconds > b.second.seconds; });
    rows.resize(std::min(rows.size(), most));
    if (!rows.empty())
    {
      std::fprintf(stderr, "%s%s\n", Prefix, heading);
    }
    for (const auto & [what, sum] : rows)
    {
      std::fprintf(stderr, "%s%9.3f s %5lld x %s\n", Prefix, sum.seconds, sum.calls, what.c_str());
    }
  }

  std::mutex m_Mutex;
  Sums       m_Own;
  Sums       m_Lacking;
};
} // namespace

void
BypassOutputWindow()
{
  bypassesWindow = true;
}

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
    Display(OutputWindowDisplayWarningText, "WARNING: CudaImageFeatures runs on the CPU, because " + reason + ".\n");
  }
}

void
PrintTrace(const std::string & line)
{
  Display(OutputWindowDisplayText, Prefix + line + '\n');
}

void
AddToSummary(const std::string & name, const std::string & how, std::chrono::duration<double> time)
{
  Immortal<Summary>().Add(false, name + ' ' + how, time.count());
}

void
AddLackingToSummary(const std::string & name, std::chrono::duration<double> time)
{
  Immortal<Summary>().Add(true, name, time.count());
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
  for (const auto & [from, to] :
       { std::pair("class ", ""), { " >", ">" }, { "1u>", "1>" }, { "2u>", "2>" }, { "3u>", "3>" } })
  {
    itksys::SystemTools::ReplaceString(readable, from, to);
  }
  return readable;
}
} // namespace itk::CudaFeatures::detail
