// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Intensity.h"
#include "CudaImageFeatures/Median.h"
#include "CudaImageFeatures/Stencil.cuh"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "CudaImageFeatures/detail/StencilJob.h"
#include "core/median/MedianOperators.h"
#include "core/median/RankMedian.h"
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

/** The job of a sorting network, if the box has one. */
template <typename TPixel>
std::optional<Job>
NetworkJob(const MedianParameters & parameters, const Vec<int, 3> & radius, const Volume & input, const Volume & output)
{
  std::optional<Job> job;
  const auto         consider = [&](auto fixed) {
    if (decltype(fixed)::Dimension == parameters.dimension && radius == fixed.Radius())
    {
      fixed.propagatesNaN = parameters.propagatesNaN;
      job = StencilJob(fixed, input, output);
    }
  };
  consider(FixedMedianOperator<TPixel, 1, 1, 1>{});
  if constexpr (IsReal<TPixel>)
  {
    consider(FixedMedianOperator<TPixel, 1, 0>{});
    consider(FixedMedianOperator<TPixel, 0, 1>{});
    consider(FixedMedianOperator<TPixel, 1, 1>{});
    consider(FixedMedianOperator<TPixel, 1, 2>{});
    consider(FixedMedianOperator<TPixel, 2, 1>{});
    consider(FixedMedianOperator<TPixel, 2, 2>{});
  }
  if (!job && FlatMedianOperator<TPixel>::Takes(radius))
  {
    job = StencilJob(FlatMedianOperator<TPixel>(radius, parameters.propagatesNaN), input, output);
  }
  return job;
}
} // namespace

void
Run(const Executor & executor, const MedianParameters & parameters, const Volume & input, const Volume & output)
{
  ValidateGrid({ parameters.dimension }, input);
  ValidateScalars(input, output);
  const Vec<int, 3> radius = CheckedRadius(parameters);
  if (radius == Vec<int, 3>{})
  {
    Run(executor, CastParameters{}, input, output);
    return;
  }
  VisitScalarType(input.pixel.type, [&](auto zero) {
    using Real = WorkingType<decltype(zero), float>;
    using Sortable = std::conditional_t<sizeof(zero) <= 2, decltype(zero), Real>;
    if (const auto network = NetworkJob<Sortable>(parameters, radius, input, output))
    {
      executor.Run(*network);
    }
    else if (const auto ranks = RankMedianJob(radius, parameters.propagatesNaN, input, output))
    {
      executor.Run(*ranks);
    }
    else
    {
      executor.Run(DirectJob(BoxMedianOperator<Real>{ radius, parameters.propagatesNaN }, { input }, output));
    }
  });
}
} // namespace itk::CudaFeatures::detail
