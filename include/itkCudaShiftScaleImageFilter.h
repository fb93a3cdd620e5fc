// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaShiftScaleImageFilter_h
#define itkCudaShiftScaleImageFilter_h

#include "CudaImageFeatures/Intensity.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkShiftScaleImageFilter.h"

namespace itk
{
/** \class CudaShiftScaleImageFilter
 * \brief ShiftScaleImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaShiftScaleImageFilter
  : public CudaFeaturesImageFilter<ShiftScaleImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaShiftScaleImageFilter);

  using Self = CudaShiftScaleImageFilter;
  using Superclass = CudaFeaturesImageFilter<ShiftScaleImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaShiftScaleImageFilter);

  /** This makes the factory turn OnlyInChains on. */
  static constexpr bool IsQuickerThanTransfers = true;

  // The parent keeps its own counts private.
  [[nodiscard]] SizeValueType
  GetUnderflowCount() const override
  {
    return this->GetRanOnGPU() ? m_Counts.underflows : Superclass::GetUnderflowCount();
  }
  [[nodiscard]] SizeValueType
  GetOverflowCount() const override
  {
    return this->GetRanOnGPU() ? m_Counts.overflows : Superclass::GetOverflowCount();
  }

protected:
  CudaShiftScaleImageFilter() = default;
  ~CudaShiftScaleImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    CudaFeatures::detail::Run(update.executor,
                              CudaFeatures::ShiftScaleParameters{ this->GetShift(), this->GetScale() },
                              update.input,
                              update.output,
                              &m_Counts);
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);

  CudaFeatures::detail::SaturationCounts m_Counts{};
};
} // namespace itk

#endif
