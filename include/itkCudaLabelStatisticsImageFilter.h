// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaLabelStatisticsImageFilter_h
#define itkCudaLabelStatisticsImageFilter_h

#include "CudaImageFeatures/Labels.h"
#include "itkCudaFeatures/detail/Histograms.h"
#include "itkCudaFeaturesImageSink.h"
#include "itkLabelStatisticsImageFilter.h"

#include <unordered_map>

namespace itk
{
/** \class CudaLabelStatisticsImageFilter
 * \brief Does the job of LabelStatisticsImageFilter on a GPU, with the same setters and getters.
 *
 * It does not derive from that class, whose results no subclass can set, and so the factory does not hand it out.
 * Labels are integers of up to 64 bits, and are listed in rising order. On a GPU the sums are exact until they are
 * rounded at the end, and histograms leave NaN out.
 *
 * For a label that the image lacks, the getters return what ITK's do: the limits of the pixels' type for the extremes,
 * and otherwise 0 or nothing.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TLabelImage>
class ITK_TEMPLATE_EXPORT CudaLabelStatisticsImageFilter : public CudaFeaturesImageSink<ImageSink<TInputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaLabelStatisticsImageFilter);

  using Self = CudaLabelStatisticsImageFilter;
  using Superclass = CudaFeaturesImageSink<ImageSink<TInputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaLabelStatisticsImageFilter);

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;

  using CPUFilterType = LabelStatisticsImageFilter<TInputImage, TLabelImage>;
  using RegionType = typename TInputImage::RegionType;
  using PixelType = typename TInputImage::PixelType;
  using LabelImageType = TLabelImage;
  using LabelPixelType = typename TLabelImage::PixelType;
  using RealType = double;
  using BoundingBoxType = std::vector<IndexValueType>;
  using HistogramType = CudaFeatures::detail::RealHistogram;
  using HistogramPointer = HistogramType::Pointer;
  using MapSizeType = IdentifierType;
  using ValidLabelValuesContainerType = std::vector<LabelPixelType>;

  itkSetInputMacro(LabelInput, TLabelImage);
  itkGetInputMacro(LabelInput, TLabelImage);

  /** ImageSink protects these two, and ITK's wrapping ignores a using-declaration. */
  void
  SetNumberOfStreamDivisions(unsigned int divisions) override
  {
    Superclass::SetNumberOfStreamDivisions(divisions);
  }
  [[nodiscard]] unsigned int
  GetNumberOfStreamDivisions() const override
  {
    return Superclass::GetNumberOfStreamDivisions();
  }

  /** Set/Get whether each label gets a histogram, which its median needs. Off by default. */
  itkSetMacro(UseHistograms, bool);
  itkGetConstMacro(UseHistograms, bool);
  itkBooleanMacro(UseHistograms);

  /** This turns the histograms on. By default they have 256 bins over the range of the pixels' type. */
  void
  SetHistogramParameters(int bins, RealType lowerBound, RealType upperBound)
  {
    this->SetIfChanged(m_Bins, bins);
    this->SetIfChanged(m_LowerBound, lowerBound);
    this->SetIfChanged(m_UpperBound, upperBound);
    this->UseHistogramsOn();
  }

  [[nodiscard]] const ValidLabelValuesContainerType &
  GetValidLabelValues() const
  {
    return m_Labels;
  }
  [[nodiscard]] MapSizeType
  GetNumberOfLabels() const
  {
    return m_Labels.size();
  }
  [[nodiscard]] MapSizeType
  GetNumberOfObjects() const
  {
    return m_Labels.size();
  }
  [[nodiscard]] bool
  HasLabel(LabelPixelType label) const
  {
    return this->GetCount(label) > 0;
  }

  [[nodiscard]] MapSizeType
  GetCount(LabelPixelType label) const
  {
    return this->RowOf(label).pixels.count;
  }
  [[nodiscard]] RealType
  GetSum(LabelPixelType label) const
  {
    return this->RowOf(label).pixels.sum;
  }
  [[nodiscard]] RealType
  GetMean(LabelPixelType label) const
  {
    return this->HasLabel(label) ? this->RowOf(label).pixels.Mean() : 0;
  }
  [[nodiscard]] RealType
  GetMinimum(LabelPixelType label) const
  {
    return this->HasLabel(label) ? std::min(this->RowOf(label).pixels.minimum, NumericTraits<RealType>::max())
                                 : static_cast<RealType>(NumericTraits<PixelType>::max());
  }
  [[nodiscard]] RealType
  GetMaximum(LabelPixelType label) const
  {
    return this->HasLabel(label)
             ? std::max(this->RowOf(label).pixels.maximum, NumericTraits<RealType>::NonpositiveMin())
             : static_cast<RealType>(NumericTraits<PixelType>::NonpositiveMin());
  }

  /** This is 0 for a single pixel. */
  [[nodiscard]] RealType
  GetVariance(LabelPixelType label) const
  {
    return this->GetCount(label) > 1 ? this->RowOf(label).pixels.Variance() : 0;
  }

  /** As in ITK, this is 0 where the variance is NaN. */
  [[nodiscard]] RealType
  GetSigma(LabelPixelType label) const
  {
    return std::sqrt(std::fmax(this->GetVariance(label), 0.0));
  }

  /** The least and the greatest index along x, then along y, and so on. */
  [[nodiscard]] BoundingBoxType
  GetBoundingBox(LabelPixelType label) const;

  [[nodiscard]] RegionType
  GetRegion(LabelPixelType label) const;

  /** This is null without histograms. */
  [[nodiscard]] HistogramPointer
  GetHistogram(LabelPixelType label) const
  {
    const auto found = m_Histograms.find(label);
    return found != m_Histograms.end() ? found->second : nullptr;
  }

  /** The centre of the bin that holds the median, or 0 without histograms. */
  [[nodiscard]] RealType
  GetMedian(LabelPixelType label) const;

protected:
  CudaLabelStatisticsImageFilter() { Self::AddRequiredInputName("LabelInput"); }
  ~CudaLabelStatisticsImageFilter() override = default;

  [[nodiscard]] typename Superclass::Images
  GetImages() const override
  {
    auto images = Superclass::GetImages();
    images.AddInput(CudaFeatures::detail::AccessTo(this->GetLabelInput()));
    return images;
  }

  void
  BeforeStreamedGenerateData() override;

  void
  AddRegionOnGPU(const CudaFeatures::detail::Executor & executor,
                 const typename Superclass::Volumes &   inputs,
                 const CudaFeatures::Box &              region) override;

  void
  GenerateDataOnCPU() override;

  /** ITK's own filter does the work on the CPU. */
  void
  ThreadedStreamedGenerateData(const RegionType &) final
  {}

  void
  AfterStreamedGenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  static_assert(std::is_integral_v<LabelPixelType>, "This CudaImageFeatures filter supports labels that are integers.");

  using Row = CudaFeatures::LabelRow;

  static bool
  HasLowerLabel(const Row & a, const Row & b)
  {
    return static_cast<LabelPixelType>(a.label) < static_cast<LabelPixelType>(b.label);
  }

  /** Returns a row of no pixels for a label that the image lacks. */
  [[nodiscard]] const Row &
  RowOf(LabelPixelType label) const;

  /** Takes sorted rows whose indices count from the start of the current region. */
  void
  AddRows(std::vector<Row> rows);

  void
  AddToHistogram(LabelPixelType label, const std::uint64_t * counts);

  bool     m_UseHistograms = false;
  int      m_Bins = 256;
  RealType m_LowerBound = static_cast<RealType>(NumericTraits<PixelType>::NonpositiveMin());
  RealType m_UpperBound = static_cast<RealType>(NumericTraits<PixelType>::max());

  /** The rows' indices count from here. */
  typename TInputImage::IndexType                      m_Start{};
  std::vector<Row>                                     m_Rows;
  ValidLabelValuesContainerType                        m_Labels;
  std::unordered_map<LabelPixelType, HistogramPointer> m_Histograms;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaLabelStatisticsImageFilter.hxx"
#endif

#endif
