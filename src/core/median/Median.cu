// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Median.h"
#include "CudaImageFeatures/Stencil.cuh"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "CudaImageFeatures/detail/StencilJob.h"
#include "core/median/MedianOperators.h"
#include "core/stencil/Direct.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
Vec<int, 3>
CheckedRadius(const MedianParameters & parameters)
{
  Vec<int, 3> radius{};
  double      pixels = 1;
  for (unsigned int axis = 0; axis < parameters.dimension; ++axis)
  {
    if (parameters.radius[axis] < 0)
    {
      throw Error("The radius of a median is negative.");
    }
    pixels *= 2 * static_cast<double>(parameters.radius[axis]) + 1;
    radius[axis] = static_cast<int>(parameters.radius[axis]);
  }
  if (pixels > std::numeric_limits<int>::max())
  {
    throw UnavailableError("The box of a median has 2^31 pixels or more.");
  }
  return radius;
}

/** Runs TOperator if the radius is its own. */
template <typename TOperator>
bool
RunIfSmall(const Executor &    executor,
           const Vec<int, 3> & radius,
           bool                propagatesNaN,
           const Volume &      input,
           const Volume &      output)
{
  if constexpr (TOperator::Fits)
  {
    if (radius == TOperator{}.Radius())
    {
      Run(executor, TOperator{ {}, propagatesNaN }, input, output);
      return true;
    }
  }
  return false;
}
} // namespace

void
Run(const Executor & executor, const MedianParameters & parameters, const Volume & input, const Volume & output)
{
  ValidateGrid({ parameters.dimension }, input);
  ValidateScalars(input, output);
  const Vec<int, 3> radius = CheckedRadius(parameters);
  VisitRealAndDimension(NeedsDouble(input.pixel.type), parameters.dimension, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    if (!RunIfSmall<SmallMedianOperator<Real, 1, decltype(dimension)::value>>(
          executor, radius, parameters.propagatesNaN, input, output) &&
        !RunIfSmall<SmallMedianOperator<Real, 2, decltype(dimension)::value>>(
          executor, radius, parameters.propagatesNaN, input, output))
    {
      executor.Run(DirectJob(BoxMedianOperator<Real>{ radius, parameters.propagatesNaN }, { input }, output));
    }
  });
}
} // namespace itk::CudaFeatures::detail
