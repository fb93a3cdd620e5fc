// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Reports_h
#define CudaImageFeatures_cli_Reports_h

#include "Raster.h"

#include <chrono>

// The figures that a run prints or writes, as text.
namespace cli
{
class Stopwatch
{
public:
  [[nodiscard]] double
  Milliseconds() const
  {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - m_Start).count();
  }

private:
  std::chrono::steady_clock::time_point m_Start = std::chrono::steady_clock::now();
};

std::string
Duration(double milliseconds);

/** Such as "0.5 x 0.5 x 2 mm". */
std::string
DescribeSpacing(const Geometry & geometry);

/** One line. */
std::string
DescribeDifference(const Raster & actual, const Raster & expected);

/** The first line of a CSV of points in such an image. */
std::string
HeadOfTable(const Layout & layout);

/** Of points that are each an index and a value. */
std::string
RowsOfTable(const std::vector<std::pair<Vector3, double>> & points, const Layout & layout, std::size_t volume);
} // namespace cli

#endif
