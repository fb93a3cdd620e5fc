// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Pipeline.h"

#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGradientRecursiveGaussianImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"

namespace cli
{
namespace
{
template <unsigned int VDimension>
itk::FixedArray<double, VDimension>
SigmaOfEachAxis(const std::vector<double> & sigmas)
{
  if (sigmas.size() != 1 && sigmas.size() != VDimension)
  {
    throw Failure("--sigma takes one value, or one for each of the input's " + std::to_string(VDimension) + " axes.");
  }
  using Array = itk::FixedArray<double, VDimension>;
  return sigmas.size() == 1 ? Array::Filled(sigmas.front()) : Array(sigmas.data());
}

/** Appends TFilter with a real output, or one of the input's type, and passes it to `configure`. */
template <template <typename, typename> class TFilter, typename TConfigure>
void
AppendSmoothing(Pipeline & pipeline, const TConfigure & configure)
{
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    const auto sigmas = SigmaOfEachAxis<T::Dimension>(pipeline.settings.sigmas);
    pipeline.settings.keepType
      ? configure(pipeline.Append(Precompiled<TFilter<typename T::Input, typename T::Input>>()), sigmas)
      : configure(pipeline.Append(Precompiled<TFilter<typename T::Input, typename T::RealImage>>()), sigmas);
  });
}

template <template <typename, typename> class TFilter>
void
AppendScalarDerivative(Pipeline & pipeline)
{
  RequireLongAxes(pipeline);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    SetGaussian(pipeline.Append(Precompiled<TFilter<typename T::Input, typename T::RealImage>>()), pipeline.settings);
  });
}
} // namespace

void
BuildRecursiveGaussian(Pipeline & pipeline)
{
  RequireAxis(pipeline);
  RequireLongAxes(pipeline, pipeline.settings.axis);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    auto & filter =
      pipeline.Append(Precompiled<itk::CudaRecursiveGaussianImageFilter<typename T::Input, typename T::RealImage>>());
    SetGaussian(filter, pipeline.settings);
    filter.SetDirection(pipeline.settings.axis);
    filter.SetOrder(static_cast<itk::GaussianOrderEnum>(pipeline.settings.gaussianOrder));
  });
}

void
BuildSmoothing(Pipeline & pipeline)
{
  RequireLongAxes(pipeline);
  AppendSmoothing<itk::CudaSmoothingRecursiveGaussianImageFilter>(pipeline, [&](auto & filter, const auto & sigmas) {
    filter.SetSigmaArray(sigmas);
    filter.SetApproximate(pipeline.settings.approximate);
  });
}

void
BuildDiscreteGaussian(Pipeline & pipeline)
{
  AppendSmoothing<itk::CudaDiscreteGaussianImageFilter>(pipeline, [&](auto & filter, const auto & sigmas) {
    filter.SetSigmaArray(sigmas);
    filter.SetMaximumError(pipeline.settings.maximumError);
    filter.SetMaximumKernelWidth(pipeline.settings.maximumKernelWidth);
    filter.SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
  });
}

void
BuildGaussianGradient(Pipeline & pipeline)
{
  RequireLongAxes(pipeline);
  WithImageTypes(pipeline, [&](auto types) {
    using Filter = itk::CudaGradientRecursiveGaussianImageFilter<typename decltype(types)::Input>;
    auto & filter = pipeline.Append(Precompiled<Filter>(), itk::IOPixelEnum::COVARIANTVECTOR);
    SetGaussian(filter, pipeline.settings);
    filter.SetUseImageDirection(pipeline.settings.useDirection.value_or(true));
  });
}

void
BuildGaussianGradientMagnitude(Pipeline & pipeline)
{
  AppendScalarDerivative<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter>(pipeline);
}

void
BuildGaussianLaplacian(Pipeline & pipeline)
{
  AppendScalarDerivative<itk::CudaLaplacianRecursiveGaussianImageFilter>(pipeline);
}
} // namespace cli
