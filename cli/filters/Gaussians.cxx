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

template <typename TImage>
void
AppendDiscreteGaussian(Pipeline & pipeline)
{
  const Settings & settings = pipeline.settings;
  auto &           filter = pipeline.Append(itk::CudaDiscreteGaussianImageFilter<TImage>::New());
  filter.SetSigmaArray(SigmaOfEachAxis<TImage::ImageDimension>(settings.sigmas));
  filter.SetMaximumError(settings.maximumError);
  filter.SetMaximumKernelWidth(settings.maximumKernelWidth);
  filter.SetUseImageSpacing(!settings.ignoreSpacing);
}

void
ChooseSmoothedType(Pipeline & pipeline)
{
  pipeline.PreferFloat();
  if (pipeline.settings.keepType)
  {
    pipeline.output.pixel.type = pipeline.input.pixel.type;
  }
}

template <template <typename, typename> class TFilter>
void
AppendScalarDerivative(Pipeline & pipeline)
{
  RequireLongAxes(pipeline);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    SetGaussian(pipeline.Append(TFilter<typename T::Image, typename T::Image>::New()), pipeline.settings);
  });
  pipeline.PreferFloat();
}
} // namespace

void
BuildRecursiveGaussian(Pipeline & pipeline)
{
  RequireAxis(pipeline);
  RequireLongAxes(pipeline, pipeline.settings.axis);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    auto & filter = pipeline.Append(itk::CudaRecursiveGaussianImageFilter<typename T::Image, typename T::Image>::New());
    SetGaussian(filter, pipeline.settings);
    filter.SetDirection(pipeline.settings.axis);
    filter.SetOrder(static_cast<itk::GaussianOrderEnum>(pipeline.settings.gaussianOrder));
  });
  pipeline.PreferFloat();
}

void
BuildSmoothing(Pipeline & pipeline)
{
  RequireLongAxes(pipeline);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    auto & filter = pipeline.Append(itk::CudaSmoothingRecursiveGaussianImageFilter<typename T::Image>::New());
    filter.SetSigmaArray(SigmaOfEachAxis<T::Dimension>(pipeline.settings.sigmas));
    filter.SetApproximate(pipeline.settings.approximate);
  });
  ChooseSmoothedType(pipeline);
}

void
BuildDiscreteGaussian(Pipeline & pipeline)
{
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    if (!pipeline.settings.keepType)
    {
      AppendDiscreteGaussian<typename T::Image>(pipeline);
      return;
    }
    // This filter rounds to its output's type after each axis, so converting its result would not be the same.
    cuda::VisitScalarType(pipeline.input.pixel.type, [&](auto zero) {
      AppendDiscreteGaussian<itk::Image<decltype(zero), T::Dimension>>(pipeline);
    });
  });
  ChooseSmoothedType(pipeline);
}

void
BuildGaussianGradient(Pipeline & pipeline)
{
  RequireLongAxes(pipeline);
  WithImageTypes(pipeline, [&](auto types) {
    using Filter = itk::CudaGradientRecursiveGaussianImageFilter<typename decltype(types)::Image>;
    auto & filter = pipeline.Append(Filter::New(), itk::IOPixelEnum::COVARIANTVECTOR);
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
