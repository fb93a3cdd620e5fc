// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaLaplacianRecursiveGaussianImageFilter_h
#define itkCudaLaplacianRecursiveGaussianImageFilter_h

#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkLaplacianRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaLaplacianRecursiveGaussianImageFilter
 * \brief LaplacianRecursiveGaussianImageFilter on a GPU.
 *
 * The input has scalar pixels.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaLaplacianRecursiveGaussianImageFilter
  : public CudaFeaturesGaussianImageFilter<LaplacianRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaLaplacianRecursiveGaussianImageFilter);

  using Self = CudaLaplacianRecursiveGaussianImageFilter;
  using Superclass = CudaFeaturesGaussianImageFilter<LaplacianRecursiveGaussianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaLaplacianRecursiveGaussianImageFilter);

protected:
  CudaLaplacianRecursiveGaussianImageFilter() = default;
  ~CudaLaplacianRecursiveGaussianImageFilter() override = default;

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
      CudaFeatures::LaplacianRecursiveGaussian(this->GetGrid(), this->GetSigma(), this->GetNormalizeAcrossScale()));
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
