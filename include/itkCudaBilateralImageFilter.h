// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBilateralImageFilter_h
#define itkCudaBilateralImageFilter_h

#include "CudaImageFeatures/Bilateral.h"
#include "itkBilateralImageFilter.h"
#include "itkCudaFeaturesImageFilter.h"

namespace itk
{
/** \class CudaBilateralImageFilter
 * \brief BilateralImageFilter on a GPU.
 *
 * A radius above 1024 pixels, or more than 2^20 range samples, runs on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBilateralImageFilter
  : public CudaFeaturesImageFilter<BilateralImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBilateralImageFilter);

  using Self = CudaBilateralImageFilter;
  using Superclass = CudaFeaturesImageFilter<BilateralImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBilateralImageFilter);

protected:
  CudaBilateralImageFilter() = default;
  ~CudaBilateralImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    CudaFeatures::BilateralParameters parameters{ CudaFeatures::detail::GridOf(*this->GetInput()),
                                                  CudaFeatures::detail::PerAxis<double>(this->GetDomainSigma()),
                                                  this->GetRangeSigma(),
                                                  this->GetDomainMu() };
    if (!this->GetAutomaticKernelSize())
    {
      parameters.radius = CudaFeatures::detail::PerAxis<std::int64_t>(this->GetRadius());
    }
    parameters.rangeSamples = static_cast<std::int64_t>(this->GetNumberOfRangeGaussianSamples());
    this->RunFilter(update, parameters);
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
