// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Pipeline.h"

#include "itkCudaDerivativeImageFilter.h"
#include "itkCudaDisplacementFieldJacobianDeterminantFilter.h"
#include "itkCudaGradientImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaLaplacianImageFilter.h"
#include "itkCudaSobelEdgeDetectionImageFilter.h"
#include "itkCudaVectorGradientMagnitudeImageFilter.h"

namespace cli
{
namespace
{
template <typename TField>
void
AppendVectorGradientMagnitude(Pipeline & pipeline)
{
  using Filter = itk::CudaVectorGradientMagnitudeImageFilter<TField, typename TField::PixelType::ValueType>;
  auto & filter = pipeline.Append(Filter::New());
  filter.SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
  filter.SetUsePrincipleComponents(!pipeline.settings.sumOfSquares);
}
} // namespace

void
BuildGradient(Pipeline & pipeline)
{
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    using Filter = itk::CudaGradientImageFilter<typename T::Image, typename T::Real, typename T::Real>;
    auto & filter = pipeline.Append(Filter::New(), itk::IOPixelEnum::COVARIANTVECTOR);
    filter.SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
    filter.SetUseImageDirection(pipeline.settings.useDirection.value_or(true));
  });
  pipeline.PreferFloat();
}

void
BuildGradientMagnitude(Pipeline & pipeline)
{
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    using Filter = itk::CudaGradientMagnitudeImageFilter<typename T::Image, typename T::Image>;
    pipeline.Append(Filter::New()).SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
  });
  pipeline.PreferFloat();
}

void
BuildLaplacian(Pipeline & pipeline)
{
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    pipeline.Append(itk::CudaLaplacianImageFilter<Image, Image>::New())
      .SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
  });
}

void
BuildDerivative(Pipeline & pipeline)
{
  RequireAxis(pipeline);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    auto & filter = pipeline.Append(itk::CudaDerivativeImageFilter<typename T::Image, typename T::Image>::New());
    filter.SetDirection(pipeline.settings.axis);
    filter.SetOrder(pipeline.settings.derivativeOrder);
    filter.SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
  });
  pipeline.PreferFloat();
}

void
BuildSobel(Pipeline & pipeline)
{
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    pipeline.Append(itk::CudaSobelEdgeDetectionImageFilter<typename T::Image, typename T::Image>::New());
  });
  pipeline.PreferFloat();
}

void
BuildJacobianDeterminant(Pipeline & pipeline)
{
  const auto & [geometry, pixel] = pipeline.input;
  if (pixel.IsColour() || (pixel.components != geometry.dimension && pixel.components != geometry.SpannedAxes()))
  {
    throw Failure("A displacement field has one component for each axis, but the input has " + Describe(geometry) +
                  ' ' + (pixel.IsColour() ? "colour pixels" : Describe(pixel)) + '.');
  }
  WithImageTypes(pixel.type, pixel.components, [&](auto types) {
    using T = decltype(types);
    using Field = itk::Image<itk::Vector<typename T::Real, T::Dimension>, T::Dimension>;
    auto & filter =
      pipeline.Append(itk::CudaDisplacementFieldJacobianDeterminantFilter<Field, typename T::Real>::New());
    filter.SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
    filter.SetUseImageDirection(pipeline.settings.useDirection.value_or(filter.GetUseImageDirection()));
  });
}

void
BuildVectorGradientMagnitude(Pipeline & pipeline)
{
  const PixelFormat & pixel = pipeline.input.pixel;
  if (pixel.components != 2 && pixel.components != 3)
  {
    throw Failure("The vector gradient takes pixels of 2 or 3 components, but the input has " + Describe(pixel) + '.');
  }
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    pixel.components == 2
      ? AppendVectorGradientMagnitude<itk::Image<itk::Vector<typename T::Real, 2>, T::Dimension>>(pipeline)
      : AppendVectorGradientMagnitude<itk::Image<itk::Vector<typename T::Real, 3>, T::Dimension>>(pipeline);
  });
}
} // namespace cli
