// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaOtsuThresholdImageFilter_h
#define itkCudaOtsuThresholdImageFilter_h

#include "CudaImageFeatures/Otsu.h"
#include "itkCudaFeatures/detail/Histograms.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkOtsuThresholdImageFilter.h"

namespace itk
{
/** \class CudaOtsuThresholdImageFilter
 * \brief OtsuThresholdImageFilter on a GPU.
 *
 * The GPU counts the pixels into ITK's bins, and ITK's calculator chooses the threshold. Only finite pixels are
 * counted, whereas ITK's bins depend on where a NaN lies. The output and the mask may hold 64-bit integers.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TMaskImage = TOutputImage>
class ITK_TEMPLATE_EXPORT CudaOtsuThresholdImageFilter
  : public CudaFeaturesImageFilter<OtsuThresholdImageFilter<TInputImage, TOutputImage, TMaskImage>, true>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaOtsuThresholdImageFilter);

  using Self = CudaOtsuThresholdImageFilter;
  using Superclass = CudaFeaturesImageFilter<OtsuThresholdImageFilter<TInputImage, TOutputImage, TMaskImage>, true>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaOtsuThresholdImageFilter);

  using typename Superclass::InputPixelType;

  // The parent keeps its own result private.
  [[nodiscard]] InputPixelType
  GetThreshold() const override
  {
    return this->GetRanOnGPU() ? m_FoundThreshold : Superclass::GetThreshold();
  }

protected:
  CudaOtsuThresholdImageFilter() = default;
  ~CudaOtsuThresholdImageFilter() override = default;

  /** ITK leaves it to an inner filter to ask for all of the mask. */
  void
  GenerateInputRequestedRegion() override
  {
    Superclass::GenerateInputRequestedRegion();
    if (auto * mask = const_cast<TMaskImage *>(this->GetMaskImage()); mask != nullptr && this->GetInput() != nullptr)
    {
      mask->SetRequestedRegion(this->GetInput()->GetLargestPossibleRegion());
    }
  }

  [[nodiscard]] typename Superclass::Images
  GetImages() const override
  {
    auto images = Superclass::GetImages();
    images.AddInput(CudaFeatures::detail::AccessTo(this->GetMaskImage()));
    return images;
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    CudaFeatures::detail::RealHistogram::Pointer histogram;
    const auto                                   edgesFor = [&](double least, double greatest) {
      histogram = this->HistogramFor(least, greatest);
      return CudaFeatures::detail::EdgesOf(*histogram);
    };
    const auto thresholdFor = [&](const std::vector<std::uint64_t> & counts) {
      CudaFeatures::detail::AddCounts(*histogram, counts.data());
      m_FoundThreshold = this->Calculate(*histogram);
      return static_cast<double>(m_FoundThreshold);
    };
    const CudaFeatures::detail::HistogramThresholdParameters parameters{ this->GetAutoMinimumMaximum(),
                                                                         edgesFor,
                                                                         thresholdFor,
                                                                         this->GetInsideValue(),
                                                                         this->GetOutsideValue(),
                                                                         this->GetMaskValue(),
                                                                         this->GetMaskOutput() };
    Run(update.executor, parameters, update.input, update.output, update.inputs[1]);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "FoundThreshold: " << +m_FoundThreshold << '\n';
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
  static_assert(CudaFeatures::RequireSupported<typename Superclass::InputComponent, Superclass::Dimension>::Value);

  [[nodiscard]] CudaFeatures::detail::RealHistogram::Pointer
  HistogramFor(double least, double greatest) const
  {
    const auto         lowest = static_cast<double>(NumericTraits<InputPixelType>::NonpositiveMin());
    const auto         highest = static_cast<double>(NumericTraits<InputPixelType>::max());
    const unsigned int bins = this->GetNumberOfHistogramBins();
    if (!this->GetAutoMinimumMaximum())
    {
      return CudaFeatures::detail::NewHistogram(bins, lowest - 0.5, highest + 0.5);
    }
    // With no pixels, ITK's extremes stay at the limits of the type.
    least = std::min(least, highest);
    greatest = std::max(greatest, lowest);
    constexpr double MarginsOfABin = 100;
    return CudaFeatures::detail::NewHistogram(bins, least, greatest + (greatest - least) / bins / MarginsOfABin);
  }

  InputPixelType
  Calculate(const CudaFeatures::detail::RealHistogram & histogram)
  {
    // VerifyPreconditions has checked the calculator's class.
    auto & calculator = static_cast<typename Superclass::CalculatorType &>(*this->GetModifiableCalculator());
    calculator.SetReturnBinMidpoint(this->GetReturnBinMidpoint());
    calculator.SetInput(&histogram);
    calculator.Update();
    calculator.SetInput(nullptr);
    return calculator.GetThreshold();
  }

  InputPixelType m_FoundThreshold{};
};
} // namespace itk

#endif
