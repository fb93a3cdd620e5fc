// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMultiScaleHessianBasedMeasureImageFilter_hxx
#define itkCudaMultiScaleHessianBasedMeasureImageFilter_hxx

#include <typeinfo>

namespace itk
{
template <typename TInputImage, typename THessianImage, typename TOutputImage>
template <typename TCudaMeasure>
std::optional<CudaFeatures::HessianMeasure>
CudaMultiScaleHessianBasedMeasureImageFilter<TInputImage, THessianImage, TOutputImage>::RecognizeMeasureAs() const
{
  using CPUMeasure = typename TCudaMeasure::CPUFilterType;
  const ProcessObject * filter = this->GetHessianToMeasureFilter();
  // The exact types, since a subclass may compute anything.
  if (filter != nullptr && (typeid(*filter) == typeid(CPUMeasure) || typeid(*filter) == typeid(TCudaMeasure)))
  {
    return CudaFeatures::detail::MeasureOf(*static_cast<const CPUMeasure *>(filter));
  }
  return std::nullopt;
}

template <typename TInputImage, typename THessianImage, typename TOutputImage>
std::optional<CudaFeatures::HessianMeasure>
CudaMultiScaleHessianBasedMeasureImageFilter<TInputImage, THessianImage, TOutputImage>::RecognizeMeasure() const
{
  const auto objectness =
    this->RecognizeMeasureAs<CudaHessianToObjectnessMeasureImageFilter<THessianImage, TOutputImage>>();
  if constexpr (Superclass::Dimension == 3)
  {
    if (!objectness)
    {
      return this->RecognizeMeasureAs<CudaHessian3DToVesselnessMeasureImageFilter<typename TOutputImage::PixelType>>();
    }
  }
  return objectness;
}

template <typename TInputImage, typename THessianImage, typename TOutputImage>
std::vector<double>
CudaMultiScaleHessianBasedMeasureImageFilter<TInputImage, THessianImage, TOutputImage>::GetSigmas() const
{
  constexpr double    LeastStep = 1e-10;
  const unsigned int  count = this->GetNumberOfSigmaSteps();
  std::vector<double> sigmas(count, this->GetSigmaMinimum());
  const bool   logarithmic = this->GetSigmaStepMethod() == Superclass::SigmaStepMethodEnum::LogarithmicSigmaSteps;
  const double first = logarithmic ? std::log(this->GetSigmaMinimum()) : this->GetSigmaMinimum();
  const double last = logarithmic ? std::log(this->GetSigmaMaximum()) : this->GetSigmaMaximum();
  for (unsigned int i = 0; i < count && count > 1; ++i)
  {
    const double position = first + std::max(LeastStep, (last - first) / (count - 1)) * i;
    sigmas[i] = logarithmic ? std::exp(position) : position;
  }
  return sigmas;
}

template <typename TInputImage, typename THessianImage, typename TOutputImage>
std::string
CudaMultiScaleHessianBasedMeasureImageFilter<TInputImage, THessianImage, TOutputImage>::GetReasonToRunOnCPU() const
{
  if (this->GetHessianToMeasureFilter() != nullptr && !this->RecognizeMeasure())
  {
    return "the measure of a multiscale filter is neither objectness nor vesselness";
  }
  return this->GetNumberOfSigmaSteps() > 0 ? "" : "a multiscale filter has no scales";
}

template <typename TInputImage, typename THessianImage, typename TOutputImage>
void
CudaMultiScaleHessianBasedMeasureImageFilter<TInputImage, THessianImage, TOutputImage>::GenerateDataOnGPU(
  const typename Superclass::GPUUpdate & update)
{
  const auto measure = this->RecognizeMeasure();
  if (!measure)
  {
    itkExceptionMacro("The HessianToMeasure filter is not set. Use SetHessianToMeasureFilter().");
  }
  CudaFeatures::detail::ValidateLinesForITK(
    CudaFeatures::HessianRecursiveGaussian(this->GetGrid(), this->GetSigmaMinimum()),
    this->GetGrid(),
    update.output.box.size);
  CudaFeatures::detail::Run(
    update.executor,
    { this->GetGrid(), this->GetSigmas(), *measure, this->GetNonNegativeHessianBasedMeasure(), this->GetApproximate() },
    update.input,
    update.output,
    update.outputs[1],
    update.outputs[2]);
}
} // namespace itk

#endif
