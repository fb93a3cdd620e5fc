// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Grids.h"

#include "itkCudaDerivativeImageFilter.h"
#include "itkCudaDifferenceOfGaussiansGradientImageFilter.h"
#include "itkCudaDisplacementFieldJacobianDeterminantFilter.h"
#include "itkCudaGradientImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaLaplacianImageFilter.h"
#include "itkCudaLaplacianSharpeningImageFilter.h"
#include "itkCudaSobelEdgeDetectionImageFilter.h"
#include "itkCudaVectorGradientMagnitudeImageFilter.h"

namespace cli
{
namespace
{
constexpr View ForDerivatives{ 1, 1, true };

template <typename TField>
void
AppendVectorGradientMagnitude(Pipeline & pipeline, const Options & options)
{
  using Filter = itk::CudaVectorGradientMagnitudeImageFilter<TField, typename TField::PixelType::ValueType>;
  auto & filter = pipeline.Append(Filter::New());
  filter.SetUseImageSpacing(!options.Has("ignore-spacing"));
  filter.SetUsePrincipleComponents(!options.Has("sum-of-squares"));
}
} // namespace

void
BuildGradient(Pipeline & pipeline, const Options & options)
{
  const Layout input = pipeline.layout;
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    using Filter = itk::CudaGradientImageFilter<typename T::Image, typename T::Real, typename T::Real>;
    auto & filter = pipeline.Append(Filter::New(), ForDerivatives, PixelKind::Gradient);
    filter.SetUseImageSpacing(!options.Has("ignore-spacing"));
    filter.SetUseImageDirection(!options.Has("ignore-direction"));
  });
  pipeline.layout.pixel.inGridAxes = options.Has("ignore-direction");
  pipeline.PreferFloat(input);
}

void
AppendGradientMagnitude(Pipeline & pipeline, bool useSpacing)
{
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    pipeline.Append(itk::CudaGradientMagnitudeImageFilter<Image, Image>::New()).SetUseImageSpacing(useSpacing);
  });
}

void
BuildGradientMagnitude(Pipeline & pipeline, const Options & options)
{
  const Layout input = pipeline.layout;
  if (input.geometry.IsSheared() && !options.Has("ignore-spacing") && !options.Has("ignore-direction"))
  {
    BuildGradient(pipeline, options);
    BuildVectorMagnitude(pipeline, options);
  }
  else
  {
    AppendGradientMagnitude(pipeline, !options.Has("ignore-spacing"));
  }
  pipeline.PreferFloat(input);
}

void
BuildLaplacian(Pipeline & pipeline, const Options & options)
{
  AssumeRightAngles(pipeline, options);
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    pipeline.Append(itk::CudaLaplacianImageFilter<Image, Image>::New())
      .SetUseImageSpacing(!options.Has("ignore-spacing"));
  });
}

void
BuildLaplacianSharpening(Pipeline & pipeline, const Options & options)
{
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    pipeline.Append(itk::CudaLaplacianSharpeningImageFilter<Image, Image>::New())
      .SetUseImageSpacing(!options.Has("ignore-spacing"));
  });
}

void
BuildDerivative(Pipeline & pipeline, const Options & options)
{
  const Layout       input = pipeline.layout;
  const unsigned int axis = AxisOf(pipeline, options);
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    auto & filter = pipeline.Append(itk::CudaDerivativeImageFilter<Image, Image>::New());
    filter.SetDirection(axis);
    filter.SetOrder(options.Count("order"));
    filter.SetUseImageSpacing(!options.Has("ignore-spacing"));
  });
  pipeline.PreferFloat(input);
}

void
BuildSobel(Pipeline & pipeline, const Options &)
{
  const Layout input = pipeline.layout;
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    pipeline.Append(itk::CudaSobelEdgeDetectionImageFilter<Image, Image>::New());
  });
  pipeline.PreferFloat(input);
}

void
BuildDifferenceOfGaussiansGradient(Pipeline & pipeline, const Options & options)
{
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    using Filter = itk::CudaDifferenceOfGaussiansGradientImageFilter<typename T::Image, typename T::Real>;
    pipeline.Append(Filter::New(), {}, PixelKind::Gradient).SetWidth(options.Count("width"));
  });
  pipeline.layout.pixel.inGridAxes = true;
}

void
BuildJacobianDeterminant(Pipeline & pipeline, const Options & options)
{
  RequireField(pipeline.layout);
  WithImageTypes(pipeline.layout.pixel.type, pipeline.layout.pixel.components, [&](auto types) {
    using T = decltype(types);
    using Filter = itk::CudaDisplacementFieldJacobianDeterminantFilter<typename T::Field, typename T::Real>;
    auto & filter = pipeline.Append(Filter::New(), ForDerivatives);
    filter.SetUseImageSpacing(!options.Has("ignore-spacing"));
    filter.SetUseImageDirection(!options.Has("ignore-direction"));
  });
}

void
BuildVectorGradientMagnitude(Pipeline & pipeline, const Options & options)
{
  const PixelFormat pixel = pipeline.layout.pixel;
  if (pixel.components != 2 && pixel.components != 3)
  {
    throw Failure("The vector gradient takes pixels of 2 or 3 components, but the input has " + Describe(pixel) + '.');
  }
  AssumeRightAngles(pipeline, options);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    pixel.components == 2 ? AppendVectorGradientMagnitude<typename T::template Vectors<2>>(pipeline, options)
                          : AppendVectorGradientMagnitude<typename T::template Vectors<3>>(pipeline, options);
  });
}
} // namespace cli
