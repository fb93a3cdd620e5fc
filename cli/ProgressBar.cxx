// SPDX-License-Identifier: Apache-2.0
#include "ProgressBar.h"

#include <algorithm>
#include <cstdio>
#include <string>

#ifdef _WIN32
#  include <io.h>
#else
#  include <unistd.h>
#endif

namespace cli
{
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
