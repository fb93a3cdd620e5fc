// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaClampImageFilter_h
#define itkCudaClampImageFilter_h

#include "CudaImageFeatures/Intensity.h"
#include "itkClampImageFilter.h"
#include "itkCudaFeaturesImageFilter.h"

namespace itk
{
/** \class CudaClampImageFilter
 * \brief ClampImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaClampImageFilter
  : public CudaFeaturesImageFilter<ClampImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaClampImageFilter);

  using Self = CudaClampImageFilter;
  using Superclass = CudaFeaturesImageFilter<ClampImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaClampImageFilter);

  /** This makes the factory turn OnlyInChains on. */
  static constexpr bool IsQuickerThanTransfers = true;

protected:
  CudaClampImageFilter() = default;
  ~CudaClampImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update,
                    CudaFeatures::ClampParameters{ static_cast<double>(this->GetLowerBound()),
                                                   static_cast<double>(this->GetUpperBound()) });
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
