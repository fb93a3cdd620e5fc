// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Grids.h"

#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkCudaSymmetricEigenAnalysisImageFilter.h"

namespace cli
{
namespace
{
template <unsigned int VDimension>
using Hessians = itk::Image<itk::SymmetricSecondRankTensor<double, VDimension>, VDimension>;

void
AppendHessian(Pipeline & pipeline, const Options & options, double sign)
{
  AssumeRightAngles(pipeline, options);
  View view = ViewForDerivatives(pipeline, options, 2);
  view.factor *= sign;
  WithImageTypes(pipeline, [&](auto types) {
    using Filter = itk::CudaHessianRecursiveGaussianImageFilter<typename decltype(types)::Image>;
    AppendGaussian(pipeline, Filter::New(), options, view, PixelKind::Tensor);
  });
  pipeline.layout.pixel.inGridAxes = true;
}

/** Appends the Hessian unless the input holds tensors already, and calls `build` with the types and the view for what
 * follows. The tensors are multiplied by `sign`. */
template <typename TBuild>
void
WithHessians(Pipeline & pipeline, const Options & options, double sign, const TBuild & build)
{
  const Layout       input = pipeline.layout;
  const unsigned int dimension = input.TensorDimension();
  if (dimension == 0)
  {
    AppendHessian(pipeline, options, sign);
  }
  else
  {
    options.Refuse({ "sigma", "normalize", "approximate" }, "an input that holds tensors already");
  }
  // No lengths come into a measure, so it takes the grid as it finds it.
  View view = pipeline.Current().view;
  view.factor = dimension == 0 ? 1 : sign;
  WithImageTypes(input.pixel.type, dimension == 0 ? input.geometry.SpannedAxes() : dimension, [&](auto types) {
    build(types, view);
  });
}

template <typename TReal, unsigned int VDimension>
auto
NewObjectness(const Options & options)
{
  if (options.Count("object-dimension") >= VDimension)
  {
    throw Failure("--object-dimension must be under the input's " + std::to_string(VDimension) + " dimensions.");
  }
  auto filter =
    itk::CudaHessianToObjectnessMeasureImageFilter<Hessians<VDimension>, itk::Image<TReal, VDimension>>::New();
  filter->SetObjectDimension(options.Count("object-dimension"));
  filter->SetAlpha(options.Number("alpha"));
  filter->SetBeta(options.Number("beta"));
  filter->SetGamma(options.Number("gamma"));
  filter->SetBrightObject(!options.Has("dark"));
  filter->SetScaleObjectnessMeasure(!options.Has("unscaled"));
  return filter;
}

/** Calls `use` with a new vesselness filter, which exists for volumes only. */
template <typename TReal, unsigned int VDimension, typename TUse>
void
WithVesselness(const Options & options, const TUse & use)
{
  if constexpr (VDimension == 3)
  {
    const auto filter = itk::CudaHessian3DToVesselnessMeasureImageFilter<TReal>::New();
    filter->SetAlpha1(options.Number("alpha1"));
    filter->SetAlpha2(options.Number("alpha2"));
    use(filter);
  }
  else
  {
    throw Failure("Vesselness needs a volume, and the input is 2D. Objectness finds lines in 2D too.");
  }
}

/** Sato's measure knows only bright lines, which dark ones become in the negative. */
double
SignForVesselness(const Options & options)
{
  return options.Has("dark") ? -1 : 1;
}

/** A projection would show only the outermost of several plates. */
Look
LookOfObjects(const Options & options)
{
  return options.Count("object-dimension") < 2 ? Look::Projections : Look::Slices;
}
} // namespace

void
BuildHessian(Pipeline & pipeline, const Options & options)
{
  AppendHessian(pipeline, options, 1);
}

void
BuildEigenvalues(Pipeline & pipeline, const Options & options)
{
  WithHessians(pipeline, options, 1, [&](auto types, const View & view) {
    constexpr unsigned int D = decltype(types)::Dimension;
    using Filter = itk::CudaSymmetricEigenAnalysisImageFilter<Hessians<D>, itk::Image<itk::FixedArray<double, D>, D>>;
    auto & filter = pipeline.Append(Filter::New(), view, PixelKind::Vector);
    filter.SetDimension(D);
    filter.OrderEigenValuesBy(options.Has("by-magnitude") ? itk::EigenValueOrderEnum::OrderByMagnitude
                                                          : itk::EigenValueOrderEnum::OrderByValue);
  });
}

void
BuildObjectness(Pipeline & pipeline, const Options & options)
{
  const Layout input = pipeline.layout;
  WithHessians(pipeline, options, 1, [&](auto types, const View & view) {
    using T = decltype(types);
    pipeline.Append(NewObjectness<typename T::Real, T::Dimension>(options), view);
  });
  pipeline.PreferFloat(input);
  pipeline.look = LookOfObjects(options);
}

void
BuildVesselness(Pipeline & pipeline, const Options & options)
{
  const Layout input = pipeline.layout;
  WithHessians(pipeline, options, SignForVesselness(options), [&](auto types, const View & view) {
    using T = decltype(types);
    WithVesselness<typename T::Real, T::Dimension>(options,
                                                   [&](const auto & filter) { pipeline.Append(filter, view); });
  });
  pipeline.PreferFloat(input);
  pipeline.look = Look::Projections;
}

void
BuildMultiScale(Pipeline & pipeline, const Options & options)
{
  const Layout input = pipeline.layout;
  const bool   isVesselness = options.Word("measure") == "vesselness";
  isVesselness ? options.Refuse({ "object-dimension", "alpha", "beta", "gamma", "unscaled" }, "vesselness")
                 : options.Refuse({ "alpha1", "alpha2" }, "objectness. It goes with --measure vesselness");
  if (options.Number("sigma-max") < options.Number("sigma-min"))
  {
    throw Failure("--sigma-min is above --sigma-max.");
  }
  AssumeRightAngles(pipeline, options);
  View view = ViewForGaussians(pipeline, Vector3(options.Number("sigma-max")));
  view.factor = isVesselness ? SignForVesselness(options) : 1;
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    using Filter =
      itk::CudaMultiScaleHessianBasedMeasureImageFilter<typename T::Image, Hessians<T::Dimension>, typename T::Image>;
    auto & filter = pipeline.Append(Filter::New(), view);
    filter.SetSigmaMinimum(options.Number("sigma-min") * view.magnification);
    filter.SetSigmaMaximum(options.Number("sigma-max") * view.magnification);
    filter.SetNumberOfSigmaSteps(options.Count("steps"));
    filter.SetApproximate(options.Has("approximate"));
    const auto use = [&filter](const auto & measure) { filter.SetHessianToMeasureFilter(measure); };
    isVesselness ? WithVesselness<typename T::Real, T::Dimension>(options, use)
                 : use(NewObjectness<typename T::Real, T::Dimension>(options));
  });
  pipeline.PreferFloat(input);
  pipeline.look = LookOfObjects(options);
}
} // namespace cli
