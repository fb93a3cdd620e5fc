// SPDX-License-Identifier: Apache-2.0
#include "Reports.h"

#include "Messages.h"

#include <cmath>

namespace cli
{
std::string
Duration(double milliseconds)
{
  return Text(std::round(10 * milliseconds) / 10, 12) + " ms";
}

std::string
DescribeSpacing(const Geometry & geometry)
{
  std::string text = Text(geometry.spacing[0], 4);
  for (unsigned int axis = 1; axis < geometry.dimension; ++axis)
  {
    text += " x " + Text(geometry.spacing[axis], 4);
  }
  return geometry.unit > 0 ? text + ' ' + NameOfUnit(geometry.unit) : text;
}

std::string
DescribeDifference(const Raster & actual, const Raster & expected)
{
  double      largest = 0;
  double      difference = 0;
  std::size_t differing = 0;
  std::size_t notFinite = 0;
  for (std::size_t i = 0; i < expected.ValueCount(); ++i)
  {
    const double a = actual[i];
    const double e = expected[i];
    const bool   finite = std::isfinite(a) && std::isfinite(e);
    const bool   same = a == e || (std::isnan(a) && std::isnan(e));
    largest = finite ? std::max(largest, std::abs(e)) : largest;
    difference = finite ? std::max(difference, std::abs(a - e)) : difference;
    differing += same ? 0 : 1;
    notFinite += same || finite ? 0 : 1;
  }
  return "Error: " + Text(difference == 0 ? 0 : difference / largest, 2) +
         " (the largest difference over the largest value on the CPU); " + std::to_string(differing) + " of " +
         std::to_string(expected.ValueCount()) + " values differ" +
         (notFinite > 0 ? ", " + std::to_string(notFinite) + " of them where one side is not finite" : "") + ".\n";
}

std::string
HeadOfTable(const Layout & layout)
{
  return std::string(layout.series.count > 1 ? "volume," : "") +
         (layout.geometry.dimension == 3 ? "i,j,k,x,y,z" : "i,j,x,y") + ",value\n";
}

std::string
RowsOfTable(const std::vector<std::pair<Vector3, double>> & points, const Layout & layout, std::size_t volume)
{
  constexpr int    Digits = 15;
  const Geometry & geometry = layout.geometry;
  std::string      rows;
  for (const auto & [index, value] : points)
  {
    rows += layout.series.count > 1 ? std::to_string(volume) + ',' : "";
    for (const Vector3 & point :
         { index, Vector3(geometry.origin + geometry.direction * element_product(index, geometry.spacing)) })
    {
      for (unsigned int axis = 0; axis < geometry.dimension; ++axis)
      {
        rows += Text(point[axis], Digits) + ',';
      }
    }
    // As many digits as give the pixel back.
    rows += Text(value, static_cast<float>(value) == value ? 9 : 17) + '\n';
  }
  return rows;
}
} // namespace cli
