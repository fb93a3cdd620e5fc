// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaUnsharpMaskImageFilter_h
#define itkCudaUnsharpMaskImageFilter_h

#include "CudaImageFeatures/Sharpening.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkUnsharpMaskImageFilter.h"

namespace itk
{
/** \class CudaUnsharpMaskImageFilter
 * \brief UnsharpMaskImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage, typename TInternalPrecision = float>
class ITK_TEMPLATE_EXPORT CudaUnsharpMaskImageFilter
  : public CudaFeaturesImageFilter<UnsharpMaskImageFilter<TInputImage, TOutputImage, TInternalPrecision>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaUnsharpMaskImageFilter);

  using Self = CudaUnsharpMaskImageFilter;
  using Superclass = CudaFeaturesImageFilter<UnsharpMaskImageFilter<TInputImage, TOutputImage, TInternalPrecision>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaUnsharpMaskImageFilter);

protected:
  CudaUnsharpMaskImageFilter() = default;
  ~CudaUnsharpMaskImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update,
                    CudaFeatures::UnsharpMaskParameters{ CudaFeatures::detail::GridOf(*this->GetInput()),
                                                         CudaFeatures::detail::PerAxis<double>(this->GetSigmas()),
                                                         this->GetAmount(),
                                                         this->GetThreshold(),
                                                         this->GetClamp() });
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
