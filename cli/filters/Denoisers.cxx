// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Grids.h"

#include "itkCudaBilateralImageFilter.h"
#include "itkCudaCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCudaCurvatureFlowImageFilter.h"
#include "itkCudaGradientAnisotropicDiffusionImageFilter.h"
#include "itkCudaGradientVectorFlowImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaVectorGradientAnisotropicDiffusionImageFilter.h"

namespace cli
{
namespace
{
template <typename TFilter>
void
AppendDiffusion(Pipeline & pipeline, const Options & options)
{
  AssumeRightAngles(pipeline, options);
  const double stable =
    std::min(1.0, SmallestSpacing(pipeline.layout.geometry, options)) / (2 << TFilter::ImageDimension);
  auto & filter = pipeline.Append(TFilter::New(), {}, pipeline.layout.pixel.kind);
  filter.SetNumberOfIterations(options.Count("iterations"));
  filter.SetConductanceParameter(options.Number("conductance"));
  filter.SetTimeStep(options.NumberOr("time-step", stable));
  filter.SetUseImageSpacing(!options.Has("ignore-spacing"));
}

template <template <typename, typename> class TFilter>
void
AppendScalarDiffusion(Pipeline & pipeline, const Options & options)
{
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    AppendDiffusion<TFilter<Image, Image>>(pipeline, options);
  });
}

/** Each pixel takes as many steps as its neighbourhood has pixels. */
void
RequireModestNeighbourhood(const Vector3 & radius, const char * option)
{
  constexpr double Most = 1 << 21;
  if (const Vector3 side = 2.0 * radius + 1.0; side[0] * side[1] * side[2] > Most)
  {
    throw Failure(std::string(option) + " gives each pixel a neighbourhood of " + Text(side[0] * side[1] * side[2]) +
                  " pixels, and the limit is " + Text(Most, 7) + '.');
  }
}
} // namespace

void
BuildGradientDiffusion(Pipeline & pipeline, const Options & options)
{
  AppendScalarDiffusion<itk::CudaGradientAnisotropicDiffusionImageFilter>(pipeline, options);
}

void
BuildCurvatureDiffusion(Pipeline & pipeline, const Options & options)
{
  AppendScalarDiffusion<itk::CudaCurvatureAnisotropicDiffusionImageFilter>(pipeline, options);
}

void
BuildVectorDiffusion(Pipeline & pipeline, const Options & options)
{
  const Layout input = pipeline.layout;
  if (input.pixel.components != 3 && input.pixel.components != input.geometry.SpannedAxes())
  {
    throw Failure("Vector diffusion takes pixels of 3 components, or of 2 in 2D, but the input has " + Describe(input) +
                  '.');
  }
  WithImageTypes(pipeline, [&](auto types) {
    using Field = typename decltype(types)::Field;
    using Colours = typename decltype(types)::template Vectors<3>;
    input.pixel.components == 3
      ? AppendDiffusion<itk::CudaVectorGradientAnisotropicDiffusionImageFilter<Colours, Colours>>(pipeline, options)
      : AppendDiffusion<itk::CudaVectorGradientAnisotropicDiffusionImageFilter<Field, Field>>(pipeline, options);
  });
  pipeline.layout.pixel.inGridAxes = input.pixel.inGridAxes;
}

void
BuildCurvatureFlow(Pipeline & pipeline, const Options & options)
{
  AssumeRightAngles(pipeline, options);
  const Geometry geometry = pipeline.layout.geometry;
  const double   spacing = SmallestSpacing(geometry, options);
  const double step = options.NumberOr("time-step", std::min(0.05, spacing * spacing / (1 << geometry.SpannedAxes())));
  // The products of three derivatives by the metre would overflow a float.
  const double magnification = options.Has("ignore-spacing") ? 1 : MagnificationOf(geometry);
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    auto & filter = pipeline.Append(itk::CudaCurvatureFlowImageFilter<Image, Image>::New(), { 1, magnification });
    filter.SetNumberOfIterations(options.Count("iterations"));
    filter.SetTimeStep(step * magnification * magnification);
    filter.SetUseImageSpacing(!options.Has("ignore-spacing"));
  });
}

void
BuildGradientVectorFlow(Pipeline & pipeline, const Options & options)
{
  const PixelFormat pixel = pipeline.layout.pixel;
  RequireField(pipeline.layout);
  WithImageTypes(pixel.type, pixel.components, [&](auto types) {
    using Field = typename decltype(types)::Field;
    auto & filter = pipeline.Append(itk::CudaGradientVectorFlowImageFilter<Field, Field>::New(), {}, pixel.kind);
    filter.SetIterationNum(static_cast<int>(options.Count("iterations")));
    filter.SetNoiseLevel(options.Number("noise-level"));
  });
  pipeline.layout.pixel.inGridAxes = pixel.inGridAxes;
}

void
BuildMedian(Pipeline & pipeline, const Options & options)
{
  const Layout  input = pipeline.layout;
  const Vector3 radius = options.PerAxis("radius", input.geometry);
  RequireModestNeighbourhood(radius, "--radius");
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    pipeline.Append(itk::CudaMedianImageFilter<Image, Image>::New())
      .SetRadius(ArrayOf<typename Image::SizeType>(radius));
  });
  pipeline.layout.pixel.type = input.pixel.type;
}

void
BuildBilateral(Pipeline & pipeline, const Options & options)
{
  constexpr double Reach = 2.5;
  const Geometry   geometry = pipeline.layout.geometry;
  const Vector3    sigmas = WithoutZeros(options.PerAxis("domain-sigma", geometry), geometry);
  RequireModestNeighbourhood((Reach * InPixels(sigmas, geometry, {})).apply(std::ceil), "--domain-sigma");
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    using Filter = itk::CudaBilateralImageFilter<Image, Image>;
    auto & filter = pipeline.Append(Filter::New());
    filter.SetDomainSigma(ArrayOf<typename Filter::ArrayType>(sigmas));
    filter.SetRangeSigma(options.Number("range-sigma"));
  });
}
} // namespace cli
