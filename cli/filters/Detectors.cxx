// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Pipeline.h"

#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "itkCudaLocalExtremaImageFilter.h"

#include <algorithm>

namespace cli
{
namespace
{
/** The value of T that lets the same pixels pass as `threshold`; none if all of them pass. */
template <typename T>
std::optional<T>
ThresholdAs(double threshold, bool minima)
{
  const auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
  const auto highest = static_cast<double>(std::numeric_limits<T>::max());
  if (minima ? threshold > highest : threshold < lowest)
  {
    return std::nullopt;
  }
  if constexpr (std::is_integral_v<T>)
  {
    threshold = minima ? std::ceil(threshold) : std::floor(threshold);
  }
  return static_cast<T>(std::clamp(threshold, lowest, highest));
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
      pipeline.Append(itk::CudaCannyEdgeDetectionImageFilter<typename T::ExactImage, typename T::ExactImage>::New());
    filter.SetVariance(settings.sigma * settings.sigma);
    filter.SetMaximumError(settings.maximumError);
    filter.SetLowerThreshold(static_cast<typename T::Exact>(settings.lower));
    filter.SetUpperThreshold(static_cast<typename T::Exact>(settings.upper));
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
    auto & filter = pipeline.Append(itk::CudaLocalExtremaImageFilter<typename T::Input>::New());
    filter.SetFindMinima(settings.minima);
    filter.SetFullyConnected(!settings.faceConnected);
    if (const auto threshold =
          settings.threshold ? ThresholdAs<typename T::Pixel>(*settings.threshold, settings.minima) : std::nullopt)
    {
      filter.SetThreshold(*threshold);
    }
  });
}
} // namespace cli
