// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaRescaleIntensityImageFilter_h
#define itkCudaRescaleIntensityImageFilter_h

#include "CudaImageFeatures/Intensity.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkRescaleIntensityImageFilter.h"

namespace itk
{
/** \class CudaRescaleIntensityImageFilter
 * \brief RescaleIntensityImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaRescaleIntensityImageFilter
  : public CudaFeaturesImageFilter<RescaleIntensityImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaRescaleIntensityImageFilter);

  using Self = CudaRescaleIntensityImageFilter;
  using Superclass = CudaFeaturesImageFilter<RescaleIntensityImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaRescaleIntensityImageFilter);

  using typename Superclass::InputPixelType;

  // The parent keeps its own results private.
  [[nodiscard]] const double &
  GetScale() const override
  {
    return this->GetRanOnGPU() ? m_Findings.scale : Superclass::GetScale();
  }
  [[nodiscard]] const double &
  GetShift() const override
  {
    return this->GetRanOnGPU() ? m_Findings.shift : Superclass::GetShift();
  }
  [[nodiscard]] const InputPixelType &
  GetInputMinimum() const override
  {
    return this->GetRanOnGPU() ? m_FoundMinimum : Superclass::GetInputMinimum();
  }
  [[nodiscard]] const InputPixelType &
  GetInputMaximum() const override
  {
    return this->GetRanOnGPU() ? m_FoundMaximum : Superclass::GetInputMaximum();
  }

protected:
  CudaRescaleIntensityImageFilter() = default;
  ~CudaRescaleIntensityImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    CudaFeatures::detail::Run(update.executor,
                              CudaFeatures::RescaleIntensityParameters{ static_cast<double>(this->GetOutputMinimum()),
                                                                        static_cast<double>(this->GetOutputMaximum()) },
                              update.input,
                              update.output,
                              &m_Findings);
    m_FoundMinimum = static_cast<InputPixelType>(m_Findings.inputMinimum);
    m_FoundMaximum = static_cast<InputPixelType>(m_Findings.inputMaximum);
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);

  CudaFeatures::detail::RescaleFindings m_Findings{};
  InputPixelType                        m_FoundMinimum{};
  InputPixelType                        m_FoundMaximum{};
};
} // namespace itk

#endif
