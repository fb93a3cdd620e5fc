// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Grids.h"

#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGradientRecursiveGaussianImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkCudaStructureTensorImageFilter.h"
#include "itkCudaUnsharpMaskImageFilter.h"

namespace cli
{
namespace
{
template <template <typename, typename> class TFilter>
void
AppendScalarDerivative(Pipeline & pipeline, const Options & options, int order)
{
  const View view = ViewForDerivatives(pipeline, options, order);
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    AppendGaussian(pipeline, TFilter<Image, Image>::New(), options, view);
  });
}
} // namespace

void
BuildRecursiveGaussian(Pipeline & pipeline, const Options & options)
{
  const Layout       input = pipeline.layout;
  const unsigned int axis = AxisOf(pipeline, options);
  const auto         order = static_cast<int>(options.Count("order"));
  Vector3            sigmas(0, 0, 0);
  sigmas[axis] = options.Number("sigma");
  // These derivatives are per pixel, so only the normalisation knows of lengths.
  const View view = ViewForGaussians(pipeline, sigmas, options.Has("normalize") ? -order : 0);
  WithImageTypes(pipeline, [&](auto types) {
    using Image = typename decltype(types)::Image;
    auto & filter = AppendGaussian(pipeline, itk::CudaRecursiveGaussianImageFilter<Image, Image>::New(), options, view);
    filter.SetDirection(axis);
    filter.SetOrder(static_cast<itk::GaussianOrderEnum>(order));
  });
  pipeline.PreferFloat(input);
}

void
BuildSmoothing(Pipeline & pipeline, const Options & options)
{
  const Layout  input = pipeline.layout;
  const Vector3 sigmas = options.PerAxis("sigma", input.geometry);
  const View    view = ViewForGaussians(pipeline, sigmas);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    if (std::count(sigmas.begin(), sigmas.begin() + T::Dimension, 0.0) == 0)
    {
      using Filter = itk::CudaSmoothingRecursiveGaussianImageFilter<typename T::Image>;
      auto & filter = pipeline.Append(Filter::New(), view);
      filter.SetSigmaArray(ArrayOf<typename Filter::SigmaArrayType>(sigmas * view.magnification));
      filter.SetApproximate(options.Has("approximate"));
      return;
    }
    for (unsigned int axis = 0; axis < T::Dimension; ++axis)
    {
      if (sigmas[axis] > 0)
      {
        auto & filter =
          pipeline.Append(itk::CudaRecursiveGaussianImageFilter<typename T::Image, typename T::Image>::New(), view);
        filter.SetSigma(sigmas[axis] * view.magnification);
        filter.SetDirection(axis);
        filter.SetApproximate(options.Has("approximate"));
      }
    }
  });
  pipeline.PreferFloat(input);
}

void
BuildUnsharpMask(Pipeline & pipeline, const Options & options)
{
  const Vector3 sigmas = WithoutZeros(options.PerAxis("sigma", pipeline.layout.geometry), pipeline.layout.geometry);
  const View    view = ViewForGaussians(pipeline, sigmas);
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    using Filter = itk::CudaUnsharpMaskImageFilter<typename T::Image, typename T::Image, typename T::Real>;
    auto & filter = pipeline.Append(Filter::New(), view);
    filter.SetSigmas(ArrayOf<typename Filter::SigmaArrayType>(sigmas * view.magnification));
    filter.SetAmount(static_cast<typename T::Real>(options.Number("amount")));
    filter.SetThreshold(static_cast<typename T::Real>(options.Number("threshold")));
  });
}

void
BuildGaussianGradient(Pipeline & pipeline, const Options & options)
{
  View view = ViewForDerivatives(pipeline, options, 1);
  view.forDerivatives = true;
  WithImageTypes(pipeline, [&](auto types) {
    using Filter = itk::CudaGradientRecursiveGaussianImageFilter<typename decltype(types)::Image>;
    AppendGaussian(pipeline, Filter::New(), options, view, PixelKind::Gradient)
      .SetUseImageDirection(!options.Has("ignore-direction"));
  });
  pipeline.layout.pixel.inGridAxes = options.Has("ignore-direction");
}

void
BuildGaussianGradientMagnitude(Pipeline & pipeline, const Options & options)
{
  const Layout input = pipeline.layout;
  if (input.geometry.IsSheared() && !options.Has("ignore-direction"))
  {
    BuildGaussianGradient(pipeline, options);
    BuildVectorMagnitude(pipeline, options);
  }
  else
  {
    AppendScalarDerivative<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter>(pipeline, options, 1);
  }
  pipeline.PreferFloat(input);
}

void
BuildGaussianLaplacian(Pipeline & pipeline, const Options & options)
{
  const Layout input = pipeline.layout;
  AssumeRightAngles(pipeline, options);
  AppendScalarDerivative<itk::CudaLaplacianRecursiveGaussianImageFilter>(pipeline, options, 2);
  pipeline.PreferFloat(input);
}

void
BuildStructureTensor(Pipeline & pipeline, const Options & options)
{
  const double gradientSigma = options.Number("gradient-sigma");
  const double integrationSigma = options.Number("integration-sigma");
  View         view =
    ViewForGaussians(pipeline, Vector3(std::max(gradientSigma, integrationSigma)), options.Has("normalize") ? 0 : 1);
  view.forDerivatives = true;
  WithImageTypes(pipeline, [&](auto types) {
    using T = decltype(types);
    using Tensors = itk::Image<itk::SymmetricSecondRankTensor<typename T::Real, T::Dimension>, T::Dimension>;
    auto & filter =
      pipeline.Append(itk::CudaStructureTensorImageFilter<typename T::Image, Tensors>::New(), view, PixelKind::Tensor);
    filter.SetGradientSigma(gradientSigma * view.magnification);
    filter.SetIntegrationSigma(integrationSigma * view.magnification);
    filter.SetNormalizeAcrossScale(options.Has("normalize"));
    filter.SetApproximate(options.Has("approximate"));
    filter.SetUseImageDirection(!options.Has("ignore-direction"));
  });
  pipeline.layout.pixel.inGridAxes = options.Has("ignore-direction");
}
} // namespace cli
