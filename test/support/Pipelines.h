// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Pipelines_h
#define CudaImageFeatures_test_Pipelines_h

#include "itkBinaryThresholdImageFilter.h"
#include "itkCastImageFilter.h"
#include "itkCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCurvatureFlowImageFilter.h"
#include "itkGradientAnisotropicDiffusionImageFilter.h"
#include "itkGradientMagnitudeImageFilter.h"
#include "itkGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkHessianToObjectnessMeasureImageFilter.h"
#include "itkIntensityWindowingImageFilter.h"
#include "itkMedianImageFilter.h"
#include "itkMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkRescaleIntensityImageFilter.h"
#include "itkSigmoidImageFilter.h"
#include "itkUnsharpMaskImageFilter.h"

// Ordinary programs in plain ITK, which the tests and the benchmark run with and without the factory.
namespace pipelines
{
using Shorts = itk::Image<short, 3>;
using Floats = itk::Image<float, 3>;
using Bytes = itk::Image<unsigned char, 3>;

template <typename TFilter>
typename TFilter::Pointer
After(const typename TFilter::InputImageType * input)
{
  auto filter = TFilter::New();
  filter->SetInput(input);
  return filter;
}

template <typename TFilter>
typename TFilter::Pointer
Iterating(const Floats * input, unsigned int iterations)
{
  auto filter = After<TFilter>(input);
  filter->SetNumberOfIterations(iterations);
  filter->SetTimeStep(0.04);
  return filter;
}

template <typename TFilter>
typename TFilter::OutputImageType::Pointer
ResultOf(const itk::SmartPointer<TFilter> & last)
{
  last->Update();
  return last->GetOutput();
}

/** The speed image of a level set. */
inline Floats::Pointer
EdgePotential(const Shorts * scan)
{
  const auto cast = After<itk::CastImageFilter<Shorts, Floats>>(scan);
  const auto diffusion = Iterating<itk::CurvatureAnisotropicDiffusionImageFilter<Floats, Floats>>(cast->GetOutput(), 5);
  diffusion->SetConductanceParameter(9);
  const auto magnitude = After<itk::GradientMagnitudeRecursiveGaussianImageFilter<Floats>>(diffusion->GetOutput());
  const auto sigmoid = After<itk::SigmoidImageFilter<Floats, Floats>>(magnitude->GetOutput());
  sigmoid->SetAlpha(-3);
  sigmoid->SetBeta(10);
  sigmoid->SetOutputMinimum(0);
  sigmoid->SetOutputMaximum(1);
  return ResultOf(sigmoid);
}

/** The input of a watershed. */
inline Bytes::Pointer
Ridges(const Shorts * scan)
{
  const auto cast = After<itk::CastImageFilter<Shorts, Floats>>(scan);
  const auto diffusion = Iterating<itk::GradientAnisotropicDiffusionImageFilter<Floats, Floats>>(cast->GetOutput(), 10);
  const auto magnitude = After<itk::GradientMagnitudeImageFilter<Floats, Floats>>(diffusion->GetOutput());
  return ResultOf(After<itk::RescaleIntensityImageFilter<Floats, Bytes>>(magnitude->GetOutput()));
}

inline Bytes::Pointer
Vessels(const Shorts * scan)
{
  using Hessians = itk::Image<itk::SymmetricSecondRankTensor<double, 3>, 3>;
  const auto cast = After<itk::CastImageFilter<Shorts, Floats>>(scan);
  const auto flow = Iterating<itk::CurvatureFlowImageFilter<Floats, Floats>>(cast->GetOutput(), 5);
  const auto scales = After<itk::MultiScaleHessianBasedMeasureImageFilter<Floats, Hessians>>(flow->GetOutput());
  scales->SetHessianToMeasureFilter(itk::HessianToObjectnessMeasureImageFilter<Hessians, Floats>::New());
  scales->SetSigmaMinimum(1);
  scales->SetSigmaMaximum(3);
  scales->SetNumberOfSigmaSteps(3);
  const auto rescale = After<itk::RescaleIntensityImageFilter<Floats>>(scales->GetOutput());
  rescale->SetOutputMinimum(0);
  rescale->SetOutputMaximum(1);
  const auto threshold = After<itk::BinaryThresholdImageFilter<Floats, Bytes>>(rescale->GetOutput());
  threshold->SetLowerThreshold(0.1F);
  threshold->SetInsideValue(1);
  return ResultOf(threshold);
}

inline Bytes::Pointer
Display(const Shorts * scan)
{
  const auto median = After<itk::MedianImageFilter<Shorts, Shorts>>(scan);
  const auto unsharp = After<itk::UnsharpMaskImageFilter<Shorts>>(median->GetOutput());
  const auto window = After<itk::IntensityWindowingImageFilter<Shorts, Bytes>>(unsharp->GetOutput());
  window->SetWindowMinimum(-20);
  window->SetWindowMaximum(280);
  return ResultOf(window);
}
} // namespace pipelines

#endif
