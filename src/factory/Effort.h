// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Effort_h
#define CudaImageFeatures_src_Effort_h

#include "factory/Entry.h"
#include "itkBilateralImageFilter.h"
#include "itkCudaFeatures/detail/Interpolators.h"
#include "itkDiscreteGaussianImageFilter.h"
#include "itkFiniteDifferenceImageFilter.h"
#include "itkGradientVectorFlowImageFilter.h"
#include "itkGrayscaleDilateImageFilter.h"
#include "itkGrayscaleErodeImageFilter.h"
#include "itkMedianImageFilter.h"
#include "itkMorphologicalGradientImageFilter.h"
#include "itkMultiScaleHessianBasedMeasureImageFilter.h"
#include "itkN4BiasFieldCorrectionImageFilter.h"
#include "itkResampleImageFilter.h"

#include <set>

// How the parameters of ITK's filters add to their work. A count that is too high would start CUDA in vain, so each
// is a low one. The seconds of a step are in plugin/Rates.h.
namespace itk::CudaFeatures::detail
{
inline Effort
EffortOf(const ProcessObject &)
{
  return { { 1 } };
}

/** A loop that stops once it has converged is counted on for only a few iterations. */
inline double
SureIterations(double most, double threshold)
{
  constexpr double Few = 5;
  return threshold > 0 ? std::min(most, Few) : most;
}

template <typename TInput, typename TOutput>
Effort
EffortOf(const FiniteDifferenceImageFilter<TInput, TOutput> & filter)
{
  return { { SureIterations(filter.GetNumberOfIterations(), filter.GetMaximumRMSError()) } };
}

template <typename TInput, typename TOutput, typename TInternal>
Effort
EffortOf(const GradientVectorFlowImageFilter<TInput, TOutput, TInternal> & filter)
{
  return { { static_cast<double>(filter.GetIterationNum()) } };
}

/** Returns some thousands of the pixels, evenly spread. There are none of vectors, or of an image on the device. */
template <typename TImage>
std::vector<double>
SampleOf(const TImage & image)
{
  std::vector<double> sample;
  if constexpr (std::is_arithmetic_v<typename TImage::PixelType>)
  {
    constexpr SizeValueType Most = 4099;
    const SizeValueType     pixels = image.GetPixelContainer()->Size();
    // An odd stride does not follow one column of an image whose sizes are powers of 2.
    for (SizeValueType i = 0; i < pixels; i += (pixels / Most + 1) | 1)
    {
      sample.push_back(image.GetBufferPointer()[i]);
    }
  }
  return sample;
}

template <typename TInput, typename TMask, typename TOutput>
Effort
EffortOf(const N4BiasFieldCorrectionImageFilter<TInput, TMask, TOutput> & filter)
{
  double iterations = 0;
  for (const unsigned int most : filter.GetMaximumNumberOfIterations())
  {
    iterations += SureIterations(most, filter.GetConvergenceThreshold());
  }
  double share = 1;
  if (const TMask * mask = filter.GetMaskImage())
  {
    const std::vector<double> sample = SampleOf(*mask);
    const double              labelled =
      std::count(sample.begin(), sample.end(), filter.GetUseMaskLabel() ? filter.GetMaskLabel() : 0);
    share = (filter.GetUseMaskLabel() ? labelled : sample.size() - labelled) / std::fmax(sample.size(), 1);
  }
  return { { iterations }, { iterations * share, "PixelInMaskOfN4" } };
}

template <typename TInput, typename THessian, typename TOutput>
Effort
EffortOf(const MultiScaleHessianBasedMeasureImageFilter<TInput, THessian, TOutput> & filter)
{
  return { { static_cast<double>(filter.GetNumberOfSigmaSteps()) } };
}

template <unsigned int VDimension>
double
PixelsWithin(const Size<VDimension> & radius)
{
  return (radius + radius + Size<VDimension>::Filled(1)).CalculateProductOfElements();
}

template <typename TInput, typename TOutput>
Effort
EffortOf(const MedianImageFilter<TInput, TOutput> & filter)
{
  return { { PixelsWithin(filter.GetRadius()) } };
}

/** At each pixel, ITK reads the whole kernel, updates a histogram with its cross-section, or follows its lines. */
template <typename TFilter>
Effort
EffortOfGreyMorphology(const TFilter & filter)
{
  const double taps = PixelsWithin(filter.GetRadius());
  switch (filter.GetAlgorithm())
  {
    case MathematicalMorphologyEnums::Algorithm::BASIC:
      return { { taps, "GreyTap" } };
    case MathematicalMorphologyEnums::Algorithm::HISTO:
      return { { taps / (2 * filter.GetRadius()[0] + 1), "GreySection" } };
    default:
      return { { 1 } };
  }
}

template <typename TInput, typename TOutput, typename TKernel>
Effort
EffortOf(const GrayscaleDilateImageFilter<TInput, TOutput, TKernel> & filter)
{
  return EffortOfGreyMorphology(filter);
}

template <typename TInput, typename TOutput, typename TKernel>
Effort
EffortOf(const GrayscaleErodeImageFilter<TInput, TOutput, TKernel> & filter)
{
  return EffortOfGreyMorphology(filter);
}

template <typename TInput, typename TOutput, typename TKernel>
Effort
EffortOf(const MorphologicalGradientImageFilter<TInput, TOutput, TKernel> & filter)
{
  return EffortOfGreyMorphology(filter);
}

template <typename TInput, typename TOutput>
Effort
EffortOf(const BilateralImageFilter<TInput, TOutput> & filter)
{
  double taps = 1;
  for (unsigned int axis = 0; axis < TInput::ImageDimension; ++axis)
  {
    const double reach = filter.GetDomainMu() * filter.GetDomainSigma()[axis] / filter.GetInput()->GetSpacing()[axis];
    taps *= 2 * std::ceil(reach) + 1;
  }
  return { { filter.GetAutomaticKernelSize() ? taps : PixelsWithin(filter.GetRadius()) } };
}

template <typename TInput, typename TOutput>
Effort
EffortOf(const DiscreteGaussianImageFilter<TInput, TOutput> & filter)
{
  // ITK's own getter of the width would repeat its warning of a truncated kernel.
  constexpr double SigmasAcross = 5;
  double           taps = 0;
  for (unsigned int axis = 0; axis < std::min(filter.GetFilterDimensionality(), TInput::ImageDimension); ++axis)
  {
    const double spacing = filter.GetUseImageSpacing() ? filter.GetInput()->GetSpacing()[axis] : 1;
    taps +=
      1 + std::fmin(SigmasAcross * std::sqrt(filter.GetVariance()[axis]) / spacing, filter.GetMaximumKernelWidth());
  }
  return { { taps } };
}

/** Returns the steps of interpolating one component. */
template <unsigned int VDimension>
Steps
StepsOf(const Interpolation & interpolation, const ImageBase<VDimension> & input)
{
  switch (interpolation.kind)
  {
    case Interpolation::Kind::NearestNeighbor:
      return { 0 };
    case Interpolation::Kind::BSpline:
      return { std::pow(interpolation.splineOrder + 1, VDimension), "SplineTap" };
    case Interpolation::Kind::WindowedSinc:
      return { std::pow(2 * interpolation.radius, VDimension), "SincTap" };
    case Interpolation::Kind::Gaussian:
    case Interpolation::Kind::LabelGaussian:
    {
      double taps = 1;
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        taps *= std::fmin(1 + 2 * interpolation.alpha * interpolation.sigma[axis] / input.GetSpacing()[axis],
                          input.GetLargestPossibleRegion().GetSize(axis));
      }
      return { taps, "GaussianTap" };
    }
    default:
      return { 1, "Linear" };
  }
}

template <unsigned int VDimension>
double
PhysicalVolume(const ImageBase<VDimension> & image)
{
  double volume = image.GetLargestPossibleRegion().GetNumberOfPixels();
  for (const double spacing : image.GetSpacing())
  {
    volume *= spacing;
  }
  return volume;
}

template <typename TInput, typename TOutput, typename TInterpolatorPrecision, typename TTransformPrecision>
Effort
EffortOf(const ResampleImageFilter<TInput, TOutput, TInterpolatorPrecision, TTransformPrecision> & filter)
{
  const TInput &      input = *filter.GetInput();
  const Interpolation interpolation = Describe(filter.GetInterpolator()).value_or(Interpolation{});
  Steps               steps = StepsOf(interpolation, input);
  if (interpolation.kind == Interpolation::Kind::LabelLinear)
  {
    const std::vector<double> sample = SampleOf(input);
    steps = { static_cast<double>(std::set(sample.begin(), sample.end()).size()), "Label" };
  }
  // Nothing is interpolated outside the input.
  steps.count *=
    input.GetNumberOfComponentsPerPixel() * std::fmin(1, PhysicalVolume(input) / PhysicalVolume(*filter.GetOutput()));
  return { { 1 }, steps, { filter.GetTransform()->IsLinear() ? 0.0 : 1.0, "NonlinearTransform" } };
}
} // namespace itk::CudaFeatures::detail

#endif
