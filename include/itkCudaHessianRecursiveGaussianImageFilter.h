// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaHessianRecursiveGaussianImageFilter_h
#define itkCudaHessianRecursiveGaussianImageFilter_h

#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkHessianRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaHessianRecursiveGaussianImageFilter
 * \brief HessianRecursiveGaussianImageFilter on a GPU.
 *
 * The output holds float or double tensors. As in ITK, they are in the axes of the grid, whatever the direction.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage,
          typename TOutputImage = typename TInputImage::template RebindImageType<
            SymmetricSecondRankTensor<typename NumericTraits<typename TInputImage::PixelType>::RealType,
                                      TInputImage::ImageDimension>>>
class ITK_TEMPLATE_EXPORT CudaHessianRecursiveGaussianImageFilter
  : public CudaFeaturesGaussianImageFilter<HessianRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaHessianRecursiveGaussianImageFilter);

  using Self = CudaHessianRecursiveGaussianImageFilter;
  using Superclass = CudaFeaturesGaussianImageFilter<HessianRecursiveGaussianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaHessianRecursiveGaussianImageFilter);

protected:
  CudaHessianRecursiveGaussianImageFilter() = default;
  ~CudaHessianRecursiveGaussianImageFilter() override = default;

  [[nodiscard]] double
  GetLargestSigma(unsigned int) const override
  {
    return this->GetSigma();
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunProgram(
      update,
      CudaFeatures::HessianRecursiveGaussian(this->GetGrid(), this->GetSigma(), this->GetNormalizeAcrossScale()));
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
  static_assert(CudaFeatures::RequireRealOutput<typename Superclass::OutputComponent>::Value);
};
} // namespace itk

#endif
