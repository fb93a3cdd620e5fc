// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaLaplacianSharpeningImageFilter_h
#define itkCudaLaplacianSharpeningImageFilter_h

#include "CudaImageFeatures/Sharpening.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkImageRegionConstIterator.h"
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

  void
  GenerateDataOnCPU() override
  {
    Superclass::GenerateDataOnCPU();
    // ITK divides by the range, which is 0 for a constant image.
    ImageRegionConstIterator<TInputImage> it(this->GetInput(), this->GetInput()->GetRequestedRegion());
    if (it.IsAtEnd())
    {
      return;
    }
    const typename TInputImage::PixelType first = it.Get();
    while (!it.IsAtEnd() && Math::ExactlyEquals(it.Get(), first))
    {
      ++it;
    }
    if (it.IsAtEnd())
    {
      this->GetOutput()->FillBuffer(static_cast<typename TOutputImage::PixelType>(first));
    }
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
