// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMinimumMaximumImageFilter_h
#define itkCudaMinimumMaximumImageFilter_h

#include "itkCudaFeatures/detail/Extremes.h"
#include "itkCudaFeaturesImageSink.h"
#include "itkMinimumMaximumImageFilter.h"

namespace itk
{
/** \class CudaMinimumMaximumImageFilter
 * \brief MinimumMaximumImageFilter on a GPU.
 *
 * It leaves NaN out, whereas ITK's result depends on where the NaN lies.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT CudaMinimumMaximumImageFilter
  : public CudaFeaturesImageSink<MinimumMaximumImageFilter<TInputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaMinimumMaximumImageFilter);

  using Self = CudaMinimumMaximumImageFilter;
  using Superclass = CudaFeaturesImageSink<MinimumMaximumImageFilter<TInputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMinimumMaximumImageFilter);

  static constexpr bool IsQuickerThanTransfers = true;

protected:
  CudaMinimumMaximumImageFilter() = default;
  ~CudaMinimumMaximumImageFilter() override = default;

  void
  BeforeStreamedGenerateData() override
  {
    Superclass::BeforeStreamedGenerateData();
    m_Extremes = {};
  }

  void
  AddRegionOnGPU(const CudaFeatures::detail::Executor & executor,
                 const typename Superclass::Volumes &   inputs,
                 const CudaFeatures::Box &              region) override
  {
    m_Extremes.Include(FindStatistics(executor, { true }, inputs.front(), region));
  }

  void
  AfterStreamedGenerateData() override
  {
    Superclass::AfterStreamedGenerateData();
    this->SetMinimum(std::min(this->GetMinimum(), m_Extremes.least));
    this->SetMaximum(std::max(this->GetMaximum(), m_Extremes.greatest));
  }

private:
  CudaFeatures::detail::PixelExtremes<typename TInputImage::PixelType> m_Extremes;
};
} // namespace itk

#endif
