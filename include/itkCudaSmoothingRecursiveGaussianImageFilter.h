// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaSmoothingRecursiveGaussianImageFilter_h
#define itkCudaSmoothingRecursiveGaussianImageFilter_h

#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkSmoothingRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaSmoothingRecursiveGaussianImageFilter
 * \brief SmoothingRecursiveGaussianImageFilter on a GPU.
 *
 * Pixels may be scalars or vectors, also in a VectorImage.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaSmoothingRecursiveGaussianImageFilter
  : public CudaFeaturesGaussianImageFilter<SmoothingRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaSmoothingRecursiveGaussianImageFilter);

  using Self = CudaSmoothingRecursiveGaussianImageFilter;
  using Superclass = CudaFeaturesGaussianImageFilter<SmoothingRecursiveGaussianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaSmoothingRecursiveGaussianImageFilter);

protected:
  CudaSmoothingRecursiveGaussianImageFilter() = default;
  ~CudaSmoothingRecursiveGaussianImageFilter() override = default;

  [[nodiscard]] double
  GetLargestSigma(unsigned int axis) const override
  {
    return this->GetSigmaArray()[axis];
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunProgram(
      update, CudaFeatures::SmoothingRecursiveGaussian(this->GetGrid(), Superclass::ToSigmas(this->GetSigmaArray())));
  }
};
} // namespace itk

#endif
