// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaZeroCrossingImageFilter_h
#define itkCudaZeroCrossingImageFilter_h

#include "CudaImageFeatures/ZeroCrossing.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkZeroCrossingImageFilter.h"

namespace itk
{
/** \class CudaZeroCrossingImageFilter
 * \brief ZeroCrossingImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaZeroCrossingImageFilter
  : public CudaFeaturesImageFilter<ZeroCrossingImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaZeroCrossingImageFilter);

  using Self = CudaZeroCrossingImageFilter;
  using Superclass = CudaFeaturesImageFilter<ZeroCrossingImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaZeroCrossingImageFilter);

protected:
  CudaZeroCrossingImageFilter() = default;
  ~CudaZeroCrossingImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    using Real = std::conditional_t<CudaFeatures::FitsFloat<typename Superclass::InputComponent> &&
                                      CudaFeatures::FitsFloat<typename Superclass::OutputComponent>,
                                    float,
                                    double>;
    this->RunStencil(update,
                     CudaFeatures::ZeroCrossingOperator<Real, Superclass::Dimension>(this->GetForegroundValue(),
                                                                                     this->GetBackgroundValue()));
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
