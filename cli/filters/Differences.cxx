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
    using Filter = itk::CudaGradientImageFilter<typename T::Input, typename T::Real, typename T::Real>;
    auto & filter = pipeline.Append(Precompiled<Filter>(), itk::IOPixelEnum::COVARIANTVECTOR);
    filter.SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
    filter.SetUseImageDirection(pipeline.settings.useDirection.value_or(true));
  });
}

void
BuildGradientMagnitude(Pipeline & pipeline)
{
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    using Filter = itk::CudaGradientMagnitudeImageFilter<typename T::Input, typename T::RealImage>;
    pipeline.Append(Precompiled<Filter>()).SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
  });
}

void
BuildLaplacian(Pipeline & pipeline)
{
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::ExactImage;
    pipeline.Append(Precompiled<itk::CudaLaplacianImageFilter<Image, Image>>())
      .SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
  });
}

void
BuildDerivative(Pipeline & pipeline)
{
  RequireAxis(pipeline);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    auto & filter =
      pipeline.Append(Precompiled<itk::CudaDerivativeImageFilter<typename T::Input, typename T::RealImage>>());
    filter.SetDirection(pipeline.settings.axis);
    filter.SetOrder(pipeline.settings.derivativeOrder);
    filter.SetUseImageSpacing(!pipeline.settings.ignoreSpacing);
  });
}

void
BuildSobel(Pipeline & pipeline)
{
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    pipeline.Append(Precompiled<itk::CudaSobelEdgeDetectionImageFilter<typename T::Input, typename T::RealImage>>());
  });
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
    using Field = itk::Image<itk::Vector<typename T::Exact, T::Dimension>, T::Dimension>;
    auto & filter =
      pipeline.Append(Precompiled<itk::CudaDisplacementFieldJacobianDeterminantFilter<Field, typename T::Exact>>());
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
      ? AppendVectorGradientMagnitude<itk::Image<itk::Vector<typename T::Exact, 2>, T::Dimension>>(pipeline)
      : AppendVectorGradientMagnitude<itk::Image<itk::Vector<typename T::Exact, 3>, T::Dimension>>(pipeline);
  });
}
} // namespace cli
