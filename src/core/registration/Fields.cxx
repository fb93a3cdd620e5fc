// SPDX-License-Identifier: Apache-2.0
#include "core/registration/Fields.h"

#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/registration/Passes.h"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
void
ValidateRealField(const Grid & grid, const Volume & field)
{
  ValidateSampled(grid, field, static_cast<int>(grid.dimension), "field");
  if (!IsRealType(field.pixel.type))
  {
    throw Error("A displacement field that is computed must hold float or double.");
  }
}

unsigned int
CountSquarings(const Executor & executor, const Grid & grid, const Volume & field, SquaringRule rule, unsigned int most)
{
  if (rule == SquaringRule::Given)
  {
    return most;
  }
  const double spacing = *std::min_element(grid.spacing.values, grid.spacing.values + grid.dimension);
  // These are natural logarithms, so as to land on the same side of a whole number as ITK does.
  const double needed = 2 + std::log(LongestSquaredLength(executor, field) / (spacing * spacing)) / 2 / std::log(2.0);
  const double count = rule == SquaringRule::Above ? std::floor(needed + 1) : std::ceil(needed);
  return static_cast<unsigned int>(Clamp<double>(count, 0, most));
}

void
Square(const Executor & executor, const Grid & grid, unsigned int times, Volume & field, Volume & spare)
{
  for (unsigned int i = 0; i < times; ++i)
  {
    Compose(executor, grid, field, field, spare);
    std::swap(field, spare);
  }
}

double
ScaleBefore(unsigned int squarings)
{
  return std::exp2(-static_cast<double>(squarings));
}
} // namespace itk::CudaFeatures::detail
