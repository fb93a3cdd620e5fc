// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBinaryThresholdImageFilter_h
#define itkCudaBinaryThresholdImageFilter_h

#include "CudaImageFeatures/Intensity.h"
#include "itkBinaryThresholdImageFilter.h"
#include "itkCudaFeaturesImageFilter.h"

namespace itk
{
/** \class CudaBinaryThresholdImageFilter
 * \brief BinaryThresholdImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryThresholdImageFilter
  : public CudaFeaturesImageFilter<BinaryThresholdImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryThresholdImageFilter);

  using Self = CudaBinaryThresholdImageFilter;
  using Superclass = CudaFeaturesImageFilter<BinaryThresholdImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryThresholdImageFilter);

  /** This makes the factory turn OnlyInChains on. */
  static constexpr bool IsQuickerThanTransfers = true;

protected:
  CudaBinaryThresholdImageFilter() = default;
  ~CudaBinaryThresholdImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update,
                    CudaFeatures::BinaryThresholdParameters{ static_cast<double>(this->GetLowerThreshold()),
                                                             static_cast<double>(this->GetUpperThreshold()),
                                                             static_cast<double>(this->GetInsideValue()),
                                                             static_cast<double>(this->GetOutsideValue()) });
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
