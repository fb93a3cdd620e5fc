// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Pipeline.h"

#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkCudaSymmetricEigenAnalysisImageFilter.h"

namespace cli
{
namespace
{
template <unsigned int VDimension>
using Hessians = itk::Image<itk::SymmetricSecondRankTensor<double, VDimension>, VDimension>;

/** Appends the Hessian unless the input holds tensors already, and calls `build` with the types for what follows. */
template <typename TBuild>
void
WithHessians(Pipeline & pipeline, const TBuild & build)
{
  const unsigned int dimension = TensorDimensionOf(pipeline.input);
  if (dimension == 0)
  {
    BuildHessian(pipeline);
  }
  WithImageTypes(pipeline.input.pixel.type, dimension == 0 ? pipeline.input.geometry.SpannedAxes() : dimension, build);
}

template <typename TReal, unsigned int VDimension>
auto
NewObjectness(const Settings & settings)
{
  if (settings.objectDimension >= VDimension)
  {
    throw Failure("--object-dimension must be under the input's " + std::to_string(VDimension) + " dimensions.");
  }
  auto filter =
    itk::CudaHessianToObjectnessMeasureImageFilter<Hessians<VDimension>, itk::Image<TReal, VDimension>>::New();
  filter->SetObjectDimension(settings.objectDimension);
  filter->SetAlpha(settings.alpha);
  filter->SetBeta(settings.beta);
  filter->SetGamma(settings.gamma);
  filter->SetBrightObject(!settings.dark);
  filter->SetScaleObjectnessMeasure(!settings.unscaled);
  return filter;
}

/** Calls `use` with a new vesselness filter, which exists for volumes only. */
template <typename TReal, unsigned int VDimension, typename TUse>
void
WithVesselness(const Settings & settings, const TUse & use)
{
  if constexpr (VDimension == 3)
  {
    const auto filter = itk::CudaHessian3DToVesselnessMeasureImageFilter<TReal>::New();
    filter->SetAlpha1(settings.alpha1);
    filter->SetAlpha2(settings.alpha2);
    use(filter);
  }
  else
  {
    throw Failure("Vesselness needs a volume, and the input is 2D. Objectness finds lines in 2D too.");
  }
}
} // namespace

unsigned int
TensorDimensionOf(const Layout & layout)
{
  const auto & [geometry, pixel] = layout;
  const bool real = pixel.type == cuda::ScalarTypeOf<float> || pixel.type == cuda::ScalarTypeOf<double>;
  if (!real || pixel.IsColour())
  {
    return 0;
  }
  if (pixel.components == 6 && geometry.dimension == 3)
  {
    return 3;
  }
  return pixel.components == 3 && geometry.SpannedAxes() == 2 ? 2 : 0;
}

void
BuildHessian(Pipeline & pipeline)
{
  RequireLongAxes(pipeline);
  WithImageTypes(pipeline, [&](auto types) {
    using Filter = itk::CudaHessianRecursiveGaussianImageFilter<typename decltype(types)::Image>;
    SetGaussian(pipeline.Append(Filter::New(), itk::IOPixelEnum::SYMMETRICSECONDRANKTENSOR), pipeline.settings);
  });
}

void
BuildEigenvalues(Pipeline & pipeline)
{
  WithHessians(pipeline, [&](auto types) {
    constexpr unsigned int D = decltype(types)::Dimension;
    using Filter = itk::CudaSymmetricEigenAnalysisImageFilter<Hessians<D>, itk::Image<itk::FixedArray<double, D>, D>>;
    auto & filter = pipeline.Append(Filter::New(), itk::IOPixelEnum::VECTOR);
    filter.SetDimension(D);
    filter.OrderEigenValuesBy(pipeline.settings.byMagnitude ? itk::EigenValueOrderEnum::OrderByMagnitude
                                                            : itk::EigenValueOrderEnum::OrderByValue);
  });
}

void
BuildObjectness(Pipeline & pipeline)
{
  WithHessians(pipeline, [&](auto types) {
    using T = decltype(types);
    pipeline.Append(NewObjectness<typename T::Real, T::Dimension>(pipeline.settings));
  });
  pipeline.PreferFloat();
}

void
BuildVesselness(Pipeline & pipeline)
{
  WithHessians(pipeline, [&](auto types) {
    using T = decltype(types);
    WithVesselness<typename T::Real, T::Dimension>(pipeline.settings,
                                                   [&](const auto & filter) { pipeline.Append(filter); });
  });
  pipeline.PreferFloat();
}

void
BuildMultiScale(Pipeline & pipeline)
{
  const Settings & settings = pipeline.settings;
  if (settings.sigmaMaximum < settings.sigmaMinimum)
  {
    throw Failure("--sigma-min is above --sigma-max.");
  }
  RequireLongAxes(pipeline);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    using Filter =
      itk::CudaMultiScaleHessianBasedMeasureImageFilter<typename T::Image, Hessians<T::Dimension>, typename T::Image>;
    auto & filter = pipeline.Append(Filter::New());
    filter.SetSigmaMinimum(settings.sigmaMinimum);
    filter.SetSigmaMaximum(settings.sigmaMaximum);
    filter.SetNumberOfSigmaSteps(settings.steps);
    filter.SetApproximate(settings.approximate);
    const auto use = [&filter](const auto & measure) { filter.SetHessianToMeasureFilter(measure); };
    settings.measure == "vesselness" ? WithVesselness<typename T::Real, T::Dimension>(settings, use)
                                     : use(NewObjectness<typename T::Real, T::Dimension>(settings));
  });
  pipeline.PreferFloat();
}
} // namespace cli
