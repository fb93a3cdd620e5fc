// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Footprint.h"

#include <cmath>

namespace itk::CudaFeatures::detail
{
namespace
{
/** The distance along an axis of the input between the first and the last point of a region. */
double
SpanOf(const Footprint & footprint, const Extent & region, unsigned int axis)
{
  double span = 0;
  for (unsigned int along = 0; along < 3; ++along)
  {
    span += std::abs(footprint.perIndex[axis][along]) * static_cast<double>(region[along] - 1);
  }
  return span;
}
} // namespace

Box
Footprint::Of(const Box & region, const Box & buffer) const
{
  Box box = buffer;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    double low = first[axis];
    for (unsigned int along = 0; along < 3; ++along)
    {
      const double slope = perIndex[axis][along];
      low += slope * static_cast<double>(slope < 0 ? region.End(along) - 1 : region.start[along]);
    }
    const double high = low + SpanOf(*this, region.size, axis);
    const auto   inBuffer = [&](double index) {
      return Clamp(index, static_cast<double>(buffer.start[axis]), static_cast<double>(buffer.End(axis) - 1));
    };
    if (std::isfinite(high + reach[axis]))
    {
      box.start[axis] = static_cast<std::int64_t>(inBuffer(std::floor(inBuffer(low) - reach[axis])));
      box.size[axis] =
        static_cast<std::int64_t>(inBuffer(std::ceil(inBuffer(high) + reach[axis]))) - box.start[axis] + 1;
    }
  }
  return box;
}

Extent
Footprint::MostFor(const Extent & region, const Extent & buffer) const
{
  // Each end may be rounded outwards, and the sum of the two may be rounded too.
  constexpr double Ends = 3;
  Extent           most = buffer;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    const double pixels = std::ceil(SpanOf(*this, region, axis) + 2 * reach[axis]) + Ends;
    if (std::isfinite(first[axis]) && pixels < static_cast<double>(buffer[axis]))
    {
      most[axis] = static_cast<std::int64_t>(pixels);
    }
  }
  return most;
}
} // namespace itk::CudaFeatures::detail
