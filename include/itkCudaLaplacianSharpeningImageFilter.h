// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaLaplacianSharpeningImageFilter_h
#define itkCudaLaplacianSharpeningImageFilter_h

#include "CudaImageFeatures/Sharpening.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkLaplacianSharpeningImageFilter.h"

namespace itk
{
/** \class CudaLaplacianSharpeningImageFilter
 * \brief LaplacianSharpeningImageFilter on a GPU.
 *
 * A constant image, of which ITK makes NaN, stays as it is.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaLaplacianSharpeningImageFilter
  : public CudaFeaturesImageFilter<LaplacianSharpeningImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaLaplacianSharpeningImageFilter);

  using Self = CudaLaplacianSharpeningImageFilter;
  using Superclass = CudaFeaturesImageFilter<LaplacianSharpeningImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaLaplacianSharpeningImageFilter);

protected:
  CudaLaplacianSharpeningImageFilter() = default;
  ~CudaLaplacianSharpeningImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update,
                    CudaFeatures::LaplacianSharpeningParameters{
                      CudaFeatures::detail::GridOf(*this->GetInput(), this->GetUseImageSpacing()) });
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
