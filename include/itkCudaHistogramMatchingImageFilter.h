// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaHistogramMatchingImageFilter_h
#define itkCudaHistogramMatchingImageFilter_h

#include "CudaImageFeatures/HistogramMatching.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkHistogramMatchingImageFilter.h"

namespace itk
{
/** \class CudaHistogramMatchingImageFilter
 * \brief HistogramMatchingImageFilter on a GPU.
 *
 * The histograms of the source, the reference and the output are filled as in ITK. The table of quantiles and the
 * gradients have no getters and are private, so Print() shows those of the last update on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename THistogramMeasurement = typename TInputImage::PixelType>
class ITK_TEMPLATE_EXPORT CudaHistogramMatchingImageFilter
  : public CudaFeaturesImageFilter<HistogramMatchingImageFilter<TInputImage, TOutputImage, THistogramMeasurement>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaHistogramMatchingImageFilter);

  using Self = CudaHistogramMatchingImageFilter;
  using Superclass =
    CudaFeaturesImageFilter<HistogramMatchingImageFilter<TInputImage, TOutputImage, THistogramMeasurement>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaHistogramMatchingImageFilter);

  using typename Superclass::HistogramType;
  using typename Superclass::InputPixelType;

protected:
  CudaHistogramMatchingImageFilter() = default;
  ~CudaHistogramMatchingImageFilter() override = default;

  [[nodiscard]] typename Superclass::Images
  GetImages() const override
  {
    auto images = Superclass::GetImages();
    images.AddInput(CudaFeatures::detail::AccessTo(
      this->GetGenerateReferenceHistogramFromImage() ? this->GetReferenceImage() : nullptr));
    return images;
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    const CudaFeatures::HistogramMatchingParameters parameters{
      this->GetNumberOfHistogramLevels(),
      this->GetNumberOfMatchPoints(),
      this->GetThresholdAtMeanIntensity(),
      CudaFeatures::ScalarTypeOf<CudaFeatures::KernelType<THistogramMeasurement>>
    };
    CudaFeatures::detail::HistogramExchange exchange;
    if (!this->GetGenerateReferenceHistogramFromImage())
    {
      exchange.referenceLandmarks = this->LandmarksOf(*this->GetReferenceHistogram());
    }
    Run(update.executor, parameters, update.input, update.inputs[1], update.output, &exchange);
    if (this->GetGenerateReferenceHistogramFromImage())
    {
      const auto reference = HistogramType::New();
      Fill(*reference, exchange.reference);
      this->SetReferenceHistogram(reference);
    }
    Fill(*this->GetModifiableSourceHistogram(), exchange.source);
    Fill(*this->GetModifiableOutputHistogram(), exchange.output);
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);

  /** A given histogram does not tell its threshold, so ITK takes its minimum for that. */
  [[nodiscard]] std::vector<double>
  LandmarksOf(const HistogramType & histogram) const
  {
    const THistogramMeasurement minimum = histogram.GetMins().at(0).at(0);
    std::vector<double>         landmarks{ static_cast<double>(minimum),
                                   static_cast<double>(static_cast<InputPixelType>(minimum)) };
    const double                step = 1 / (static_cast<double>(this->GetNumberOfMatchPoints()) + 1);
    for (SizeValueType point = 1; point <= this->GetNumberOfMatchPoints(); ++point)
    {
      landmarks.push_back(histogram.Quantile(0, static_cast<double>(point) * step));
    }
    landmarks.push_back(histogram.GetMaxs()[0].back());
    return landmarks;
  }

  static void
  Fill(HistogramType & histogram, const CudaFeatures::detail::Histogram & found)
  {
    typename HistogramType::SizeType size(1);
    size[0] = found.counts.size();
    histogram.SetMeasurementVectorSize(1);
    histogram.Initialize(size);
    for (std::size_t bin = 0; bin < found.counts.size(); ++bin)
    {
      histogram.SetBinMin(0, bin, static_cast<THistogramMeasurement>(found.edges[bin]));
      histogram.SetBinMax(0, bin, static_cast<THistogramMeasurement>(found.edges[bin + 1]));
      histogram.SetFrequency(bin, found.counts[bin]);
    }
  }
};
} // namespace itk

#endif
