// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaRecursiveGaussianImageFilter_h
#define itkCudaRecursiveGaussianImageFilter_h

#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaRecursiveGaussianImageFilter
 * \brief RecursiveGaussianImageFilter on a GPU.
 *
 * Pixels may be scalars, vectors or tensors, also in a VectorImage. As in ITK, derivatives are per pixel.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaRecursiveGaussianImageFilter
  : public CudaFeaturesGaussianImageFilter<RecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaRecursiveGaussianImageFilter);

  using Self = CudaRecursiveGaussianImageFilter;
  using Superclass = CudaFeaturesGaussianImageFilter<RecursiveGaussianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaRecursiveGaussianImageFilter);

protected:
  CudaRecursiveGaussianImageFilter() = default;
  ~CudaRecursiveGaussianImageFilter() override = default;

  [[nodiscard]] double
  GetLargestSigma(unsigned int axis) const override
  {
    return axis == this->GetDirection() ? this->GetSigma() : 0;
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunProgram(update,
                     CudaFeatures::RecursiveGaussian(this->GetGrid(),
                                                     this->GetSigma(),
                                                     this->GetDirection(),
                                                     static_cast<int>(this->GetOrder()),
                                                     this->GetNormalizeAcrossScale()));
  }
};
} // namespace itk

#endif
