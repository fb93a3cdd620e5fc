// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Pipeline.h"

#include "itkCudaBinaryThresholdImageFilter.h"
#include "itkCudaClampImageFilter.h"
#include "itkCudaIntensityWindowingImageFilter.h"
#include "itkCudaRescaleIntensityImageFilter.h"
#include "itkCudaShiftScaleImageFilter.h"
#include "itkCudaSigmoidImageFilter.h"
#include "itkCudaVectorMagnitudeImageFilter.h"

namespace cli
{
namespace
{
/** Calls `configure` with the filter. A pixel has no neighbours here, so a 2D image can pass for a volume. */
template <template <typename, typename> class TFilter, typename TConfigure>
void
AppendPointwise(Pipeline & pipeline, const TConfigure & configure)
{
  pipeline.look = pipeline.lookBefore;
  cuda::detail::VisitReal(cuda::detail::NeedsDouble(pipeline.layout.pixel.type), [&](auto zero) {
    using Image = itk::Image<decltype(zero), 3>;
    configure(pipeline.Append(TFilter<Image, Image>::New()), zero);
  });
}

/** --lower and --upper, rounded inwards so that they let the same pixels pass. */
template <typename TReal>
std::pair<TReal, TReal>
BoundsOf(const Options & options)
{
  const double lower = options.NumberOr("lower", std::numeric_limits<TReal>::lowest());
  const double upper = options.NumberOr("upper", std::numeric_limits<TReal>::max());
  if (lower > upper)
  {
    throw Failure("--lower is above --upper.");
  }
  const auto rounded = std::pair(cuda::detail::RoundedUp<TReal>(lower), cuda::detail::RoundedDown<TReal>(upper));
  return rounded.first <= rounded.second ? rounded : std::pair(static_cast<TReal>(lower), static_cast<TReal>(lower));
}

/** ITK's default is the whole range of the output's type, which is of use for integers only. */
template <typename TFilter>
void
SetOutputRange(TFilter & filter, const Pipeline & pipeline, const Options & options)
{
  const auto type = pipeline.requestedType;
  const auto range =
    type && !cuda::detail::IsRealType(*type) ? cuda::detail::RangeOf(*type) : cuda::Vec<double, 2>{ 0, 1 };
  const double minimum = options.NumberOr("minimum", range[0]);
  const double maximum = options.NumberOr("maximum", range[1]);
  if (minimum > maximum)
  {
    throw Failure("--minimum is above --maximum, which is " + Text(maximum) + '.');
  }
  filter.SetOutputMinimum(static_cast<typename TFilter::OutputImagePixelType>(minimum));
  filter.SetOutputMaximum(static_cast<typename TFilter::OutputImagePixelType>(maximum));
}
} // namespace

void
BuildClamp(Pipeline & pipeline, const Options & options)
{
  AppendPointwise<itk::CudaClampImageFilter>(pipeline, [&](auto & filter, auto zero) {
    const auto [lower, upper] = BoundsOf<decltype(zero)>(options);
    filter.SetBounds(lower, upper);
  });
}

void
BuildBinaryThreshold(Pipeline & pipeline, const Options & options)
{
  AppendPointwise<itk::CudaBinaryThresholdImageFilter>(pipeline, [&](auto & filter, auto zero) {
    const auto [lower, upper] = BoundsOf<decltype(zero)>(options);
    filter.SetLowerThreshold(lower);
    filter.SetUpperThreshold(upper);
    filter.SetInsideValue(options.Count("inside"));
    filter.SetOutsideValue(options.Count("outside"));
  });
  pipeline.layout.pixel.type = cuda::ScalarTypeOf<std::uint8_t>;
}

void
BuildSigmoid(Pipeline & pipeline, const Options & options)
{
  AppendPointwise<itk::CudaSigmoidImageFilter>(pipeline, [&](auto & filter, auto) {
    filter.SetAlpha(options.Number("alpha"));
    filter.SetBeta(options.Number("beta"));
    SetOutputRange(filter, pipeline, options);
  });
}

void
BuildRescale(Pipeline & pipeline, const Options & options)
{
  AppendPointwise<itk::CudaRescaleIntensityImageFilter>(
    pipeline, [&](auto & filter, auto) { SetOutputRange(filter, pipeline, options); });
}

void
BuildWindow(Pipeline & pipeline, const Options & options)
{
  if (!options.Has("lower") || !options.Has("upper") || options.Number("lower") >= options.Number("upper"))
  {
    throw Failure("A window needs --lower, and an --upper above it.");
  }
  AppendPointwise<itk::CudaIntensityWindowingImageFilter>(pipeline, [&](auto & filter, auto zero) {
    filter.SetWindowMinimum(static_cast<decltype(zero)>(options.Number("lower")));
    filter.SetWindowMaximum(static_cast<decltype(zero)>(options.Number("upper")));
    SetOutputRange(filter, pipeline, options);
  });
}

void
BuildShiftScale(Pipeline & pipeline, const Options & options)
{
  AppendPointwise<itk::CudaShiftScaleImageFilter>(pipeline, [&](auto & filter, auto) {
    filter.SetShift(options.Number("shift"));
    filter.SetScale(options.Number("scale"));
  });
}

void
BuildVectorMagnitude(Pipeline & pipeline, const Options &)
{
  cuda::detail::VisitReal(cuda::detail::NeedsDouble(pipeline.layout.pixel.type), [&](auto zero) {
    using Real = decltype(zero);
    pipeline.Append(itk::CudaVectorMagnitudeImageFilter<itk::VectorImage<Real, 3>, itk::Image<Real, 3>>::New());
  });
}
} // namespace cli
