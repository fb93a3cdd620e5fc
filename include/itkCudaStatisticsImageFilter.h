// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaStatisticsImageFilter_h
#define itkCudaStatisticsImageFilter_h

#include "itkCudaFeatures/detail/Extremes.h"
#include "itkCudaFeaturesImageSink.h"
#include "itkStatisticsImageFilter.h"

namespace itk
{
/** \class CudaStatisticsImageFilter
 * \brief StatisticsImageFilter on a GPU.
 *
 * The sums are exact until they are rounded at the end. So where ITK's variance suffers from an offset in the pixels,
 * this one does not.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT CudaStatisticsImageFilter : public CudaFeaturesImageSink<StatisticsImageFilter<TInputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaStatisticsImageFilter);

  using Self = CudaStatisticsImageFilter;
  using Superclass = CudaFeaturesImageSink<StatisticsImageFilter<TInputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaStatisticsImageFilter);

protected:
  CudaStatisticsImageFilter() = default;
  ~CudaStatisticsImageFilter() override = default;

  void
  BeforeStreamedGenerateData() override
  {
    Superclass::BeforeStreamedGenerateData();
    m_Found = {};
    m_Extremes = {};
  }

  void
  AddRegionOnGPU(const CudaFeatures::detail::Executor & executor,
                 const typename Superclass::Volumes &   inputs,
                 const CudaFeatures::Box &              region) override
  {
    const CudaFeatures::PixelStatistics found = FindStatistics(executor, {}, inputs.front(), region);
    CudaFeatures::detail::Merge(m_Found, found);
    m_Extremes.Include(found);
  }

  void
  AfterStreamedGenerateData() override
  {
    Superclass::AfterStreamedGenerateData();
    if (m_Found.count == 0)
    {
      return;
    }
    CudaFeatures::PixelStatistics onCPU;
    onCPU.count = this->GetInput()->GetLargestPossibleRegion().GetNumberOfPixels() - m_Found.count;
    if (onCPU.count > 0)
    {
      onCPU.sum = this->GetSum();
      onCPU.sumOfSquares = this->GetSumOfSquares();
      onCPU.squaredDeviations = onCPU.sumOfSquares - onCPU.sum * onCPU.Mean();
      CudaFeatures::detail::Merge(m_Found, onCPU);
    }
    this->SetMinimum(std::min(this->GetMinimum(), m_Extremes.least));
    this->SetMaximum(std::max(this->GetMaximum(), m_Extremes.greatest));
    this->SetSum(m_Found.sum);
    this->SetSumOfSquares(m_Found.sumOfSquares);
    this->SetMean(m_Found.Mean());
    this->SetVariance(m_Found.Variance());
    this->SetSigma(std::sqrt(m_Found.Variance()));
  }

private:
  CudaFeatures::PixelStatistics                                        m_Found;
  CudaFeatures::detail::PixelExtremes<typename TInputImage::PixelType> m_Extremes;
};
} // namespace itk

#endif
