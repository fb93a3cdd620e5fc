// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGradientMagnitudeRecursiveGaussianImageFilter_h
#define itkCudaGradientMagnitudeRecursiveGaussianImageFilter_h

#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkGradientMagnitudeRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaGradientMagnitudeRecursiveGaussianImageFilter
 * \brief GradientMagnitudeRecursiveGaussianImageFilter on a GPU.
 *
 * As in ITK, InPlace has no effect.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaGradientMagnitudeRecursiveGaussianImageFilter
  : public CudaFeaturesGaussianImageFilter<GradientMagnitudeRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGradientMagnitudeRecursiveGaussianImageFilter);

  using Self = CudaGradientMagnitudeRecursiveGaussianImageFilter;
  using Superclass =
    CudaFeaturesGaussianImageFilter<GradientMagnitudeRecursiveGaussianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGradientMagnitudeRecursiveGaussianImageFilter);

  [[nodiscard]] bool
  CanRunInPlace() const override
  {
    return false;
  }

protected:
  CudaGradientMagnitudeRecursiveGaussianImageFilter() = default;
  ~CudaGradientMagnitudeRecursiveGaussianImageFilter() override = default;

  [[nodiscard]] double
  GetLargestSigma(unsigned int) const override
  {
    return const_cast<Self *>(this)->GetSigma(); // ITK's getter is not const.
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunProgram(update,
                     CudaFeatures::GradientMagnitudeRecursiveGaussian(
                       this->GetGrid(), this->GetSigma(), this->GetNormalizeAcrossScale()));
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
