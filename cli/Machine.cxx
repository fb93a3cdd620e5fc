// SPDX-License-Identifier: Apache-2.0
#include "Machine.h"

#include "itksys/SystemInformation.hxx"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <limits>
#include <string>

#ifdef _WIN32
#  include <io.h>
#else
#  include <sys/resource.h>
#  include <unistd.h>
#endif

namespace cli
{
double
MemoryInBytes()
{
  itksys::SystemInformation system;
  const auto                kibibytes = static_cast<double>(system.GetHostMemoryTotal());
  double                    bytes = kibibytes > 0 ? 1024 * kibibytes : std::numeric_limits<double>::max();
  for (const char * path : { "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes" })
  {
    if (double limit = 0; std::ifstream(path) >> limit)
    {
      bytes = std::min(bytes, limit);
    }
  }
#ifndef _WIN32
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
  {
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
#endif
  return bytes;
}

namespace
{
constexpr int BarWidth = 40;
constexpr int LabelWidth = 10;
} // namespace

ProgressBar::ProgressBar(const char * label)
  : m_Label(label)
  , m_Visible(isatty(fileno(stderr)) != 0)
{}

ProgressBar::~ProgressBar()
{
  if (m_Percent >= 0)
  {
    std::fprintf(stderr, "\r%*s\r", LabelWidth + BarWidth + static_cast<int>(sizeof("[] 100%")), "");
  }
}

void
ProgressBar::Show(double share)
{
  // Not at 0, which comes before the warning that a filter runs on the CPU.
  const int percent = std::clamp(static_cast<int>(100 * share), 0, 100);
  if (m_Visible && percent > std::max(m_Percent, 0))
  {
    m_Percent = percent;
    std::fprintf(stderr,
                 "\r%-*s[%-*s] %3d%%",
                 LabelWidth,
                 m_Label,
                 BarWidth,
                 std::string(percent * BarWidth / 100, '#').c_str(),
                 percent);
  }
}
} // namespace cli
