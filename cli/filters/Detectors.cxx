// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Pipeline.h"

#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "itkCudaLocalExtremaImageFilter.h"

namespace cli
{
namespace
{
/** The value of TReal that lets the same pixels pass as `threshold`. */
template <typename TReal>
TReal
ThresholdAs(double threshold, bool minima)
{
  return minima ? cuda::detail::RoundedUp<TReal>(threshold) : cuda::detail::RoundedDown<TReal>(threshold);
}
} // namespace

void
BuildCanny(Pipeline & pipeline)
{
  const Settings & settings = pipeline.settings;
  if (settings.upper < settings.lower)
  {
    throw Failure("--lower is above --upper.");
  }
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    auto & filter =
      pipeline.Append(itk::CudaCannyEdgeDetectionImageFilter<typename T::Image, typename T::Image>::New());
    filter.SetVariance(settings.sigma * settings.sigma);
    filter.SetMaximumError(settings.maximumError);
    filter.SetLowerThreshold(static_cast<typename T::Real>(settings.lower));
    filter.SetUpperThreshold(static_cast<typename T::Real>(settings.upper));
  });
  // Edges are 0 or 1, and so fit every format.
  pipeline.output.pixel.type = cuda::ScalarTypeOf<std::uint8_t>;
}

void
BuildLocalExtrema(Pipeline & pipeline)
{
  const Settings & settings = pipeline.settings;
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    auto & filter = pipeline.Append(itk::CudaLocalExtremaImageFilter<typename T::Image>::New());
    filter.SetFindMinima(settings.minima);
    filter.SetFullyConnected(!settings.faceConnected);
    if (settings.threshold)
    {
      filter.SetThreshold(ThresholdAs<typename T::Real>(*settings.threshold, settings.minima));
    }
  });
}
} // namespace cli
