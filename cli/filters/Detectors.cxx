// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Grids.h"

#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "itkCudaDiscreteGaussianDerivativeImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaLocalExtremaImageFilter.h"
#include "itkCudaZeroCrossingBasedEdgeDetectionImageFilter.h"
#include "itkCudaZeroCrossingImageFilter.h"

// With the discrete Gaussians, which the edge detectors compile anyway.
namespace cli
{
namespace
{
Vector3
SigmasInPixels(const Pipeline & pipeline, const Options & options)
{
  const Geometry & geometry = pipeline.layout.geometry;
  return InPixels(options.PerAxis("sigma", geometry), geometry, options);
}

/** The variance that is left to an edge detector. ITK's cut their kernels short, so a wide one runs before them. */
double
SmoothForEdges(Pipeline & pipeline, const Options & options)
{
  const Vector3      sigmas = SigmasInPixels(pipeline, options);
  const unsigned int width = KernelWidthFor(sigmas, options);
  if (width <= UsualKernelWidth)
  {
    return options.Number("sigma") * options.Number("sigma");
  }
  AppendDiscreteGaussian(pipeline, sigmas, options.Number("maximum-error"), width);
  return 0;
}

/** Of 0 and 1, which fit every format. */
void
GiveMarks(Pipeline & pipeline, Look look)
{
  pipeline.layout.pixel.type = cuda::ScalarTypeOf<std::uint8_t>;
  pipeline.look = look;
}

/** Twice the root mean square of the strength that Canny's filter will find. */
double
UpperThresholdFor(const Raster & image, const Placement & placement, const Options & options)
{
  Pipeline      probe(image, placement);
  const Vector3 sigmas = SigmasInPixels(probe, options);
  AppendDiscreteGaussian(probe, sigmas, options.Number("maximum-error"), KernelWidthFor(sigmas, options));
  AppendGradientMagnitude(probe, false);
  const Raster strength = probe.Run();
  double       sum = 0;
  std::size_t  count = 0;
  cuda::detail::VisitReal(strength.layout.pixel.IsAnyOf<double>(), [&](auto zero) {
    std::for_each_n(
      static_cast<const decltype(zero) *>(strength.pixels.get()), strength.ValueCount(), [&](double value) {
        sum += std::isfinite(value) ? value * value : 0;
        count += std::isfinite(value) ? 1 : 0;
      });
  });
  return count > 0 ? 2 * std::sqrt(sum / static_cast<double>(count)) : 0;
}

/** Calls `set` with the lower and the upper threshold, once they are known. */
void
ChooseThresholds(Pipeline & pipeline, const Options & options, const std::function<void(double, double)> & set)
{
  const auto announce = [&pipeline, set](double lower, double upper) {
    pipeline.notes += "Canny's thresholds: --lower " + Text(lower) + " --upper " + Text(upper) + '\n';
    // ITK adds its square to that of the gradient.
    if (constexpr double LeastStrength = 0.01; upper > 0 && lower < LeastStrength)
    {
      Warn("No edge is weaker than 0.01 to Canny's filter, so a threshold below that passes all. Scale the values of " +
           pipeline.name + " up first, with \"rescale --maximum 255 + canny\".");
    }
    set(lower, upper);
  };
  if (!options.Has("lower") && !options.Has("upper"))
  {
    pipeline.Inspect([announce, options, placement = pipeline.placement](const Raster & image) {
      const double upper = UpperThresholdFor(image, placement, options);
      announce(upper / 2, upper);
    });
    return;
  }
  const double upper = options.Has("upper") ? options.Number("upper") : 2 * options.Number("lower");
  const double lower = options.NumberOr("lower", upper / 2);
  if (upper < lower)
  {
    throw Failure("--lower is above --upper.");
  }
  options.Has("lower") && options.Has("upper") ? set(lower, upper) : announce(lower, upper);
}
} // namespace

void
AppendDiscreteGaussian(Pipeline & pipeline, const Vector3 & sigmas, double maximumError, unsigned int width)
{
  WithImageTypes(pipeline, [&](auto types) {
    using Filter = itk::CudaDiscreteGaussianImageFilter<typename decltype(types)::Image>;
    auto & filter = pipeline.Append(Filter::New());
    filter.SetVariance(ArrayOf<typename Filter::ArrayType>(element_product(sigmas, sigmas)));
    filter.SetMaximumError(maximumError);
    filter.SetMaximumKernelWidth(width);
    filter.UseImageSpacingOff();
  });
}

void
BuildDiscreteGaussian(Pipeline & pipeline, const Options & options)
{
  const Layout  input = pipeline.layout;
  const Vector3 sigmas = SigmasInPixels(pipeline, options);
  AppendDiscreteGaussian(pipeline, sigmas, options.Number("maximum-error"), KernelWidthFor(sigmas, options));
  pipeline.PreferFloat(input);
}

void
BuildDiscreteGaussianDerivative(Pipeline & pipeline, const Options & options)
{
  const Vector3 sigmas = SigmasInPixels(pipeline, options);
  const Vector3 orders = options.PerAxis("order", pipeline.layout.geometry);
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    using Filter = itk::CudaDiscreteGaussianDerivativeImageFilter<Image, Image>;
    auto & filter = pipeline.Append(Filter::New());
    filter.SetVariance(ArrayOf<typename Filter::ArrayType>(element_product(sigmas, sigmas)));
    filter.SetOrder(ArrayOf<typename Filter::OrderArrayType>(orders));
    filter.SetMaximumError(options.Number("maximum-error"));
    // This operator warns on reaching its width, even with the last tap.
    filter.SetMaximumKernelWidth(
      static_cast<int>(KernelWidthFor(sigmas, options) + (options.Has("maximum-kernel-width") ? 0 : 2)));
    filter.SetNormalizeAcrossScale(options.Has("normalize"));
    filter.UseImageSpacingOff();
  });
}

void
BuildCanny(Pipeline & pipeline, const Options & options)
{
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    const auto filter = itk::CudaCannyEdgeDetectionImageFilter<typename T::Image, typename T::Image>::New();
    ChooseThresholds(pipeline, options, [filter](double lower, double upper) {
      filter->SetLowerThreshold(static_cast<typename T::Real>(lower));
      filter->SetUpperThreshold(static_cast<typename T::Real>(upper));
    });
    filter->SetVariance(SmoothForEdges(pipeline, options));
    filter->SetMaximumError(options.Number("maximum-error"));
    pipeline.Append(filter);
  });
  GiveMarks(pipeline, Look::Edges);
}

void
BuildZeroCrossing(Pipeline & pipeline, const Options &)
{
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    pipeline.Append(itk::CudaZeroCrossingImageFilter<Image, Image>::New());
  });
  GiveMarks(pipeline, Look::Edges);
}

void
BuildZeroCrossingEdges(Pipeline & pipeline, const Options & options)
{
  AssumeRightAngles(pipeline, options);
  const double variance = SmoothForEdges(pipeline, options);
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    auto & filter = pipeline.Append(itk::CudaZeroCrossingBasedEdgeDetectionImageFilter<Image, Image>::New());
    filter.SetVariance(variance);
    filter.SetMaximumError(options.Number("maximum-error"));
  });
  GiveMarks(pipeline, Look::Edges);
}

void
BuildLocalExtrema(Pipeline & pipeline, const Options & options)
{
  const bool minima = options.Has("minima");
  const auto values = std::make_shared<Raster>();
  if (options.Has("csv"))
  {
    pipeline.Inspect([values](const Raster & image) { *values = image; });
  }
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    auto & filter = pipeline.Append(itk::CudaLocalExtremaImageFilter<typename T::Image>::New());
    filter.SetFindMinima(minima);
    filter.SetFullyConnected(!options.Has("face-connected"));
    if (options.Has("threshold"))
    {
      // The value of the filter's type that lets the same pixels pass.
      const auto round =
        minima ? cuda::detail::RoundedUp<typename T::Real> : cuda::detail::RoundedDown<typename T::Real>;
      filter.SetThreshold(round(options.Number("threshold")));
    }
    pipeline.reports.emplace_back([&pipeline, &filter, values, minima] {
      pipeline.notes +=
        (minima ? "Local minima: " : "Local maxima: ") + std::to_string(filter.GetNumberOfExtrema()) + '\n';
      for (const auto & index : values->pixels ? filter.GetIndices() : decltype(filter.GetIndices()){})
      {
        Vector3 at(0, 0, 0);
        std::copy(index.begin(), index.end(), at.begin());
        const auto & size = values->layout.geometry.size;
        const auto   offset = at[0] + static_cast<double>(size[0]) * (at[1] + static_cast<double>(size[1]) * at[2]);
        pipeline.points.emplace_back(at, (*values)[static_cast<std::size_t>(offset)]);
      }
    });
  });
  GiveMarks(pipeline, Look::Points);
}
} // namespace cli
