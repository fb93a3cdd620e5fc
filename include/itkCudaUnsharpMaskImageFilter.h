// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaUnsharpMaskImageFilter_h
#define itkCudaUnsharpMaskImageFilter_h

#include "CudaImageFeatures/RecursiveGaussian.h"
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
    const CudaFeatures::UnsharpMaskParameters parameters{ CudaFeatures::detail::GridOf(*this->GetInput()),
                                                          CudaFeatures::detail::PerAxis<double>(this->GetSigmas()),
                                                          this->GetAmount(),
                                                          this->GetThreshold(),
                                                          this->GetClamp() };
    // ITK refuses a sigma of 0 and short lines, both of which the core takes.
    CudaFeatures::detail::ValidateLinesForITK(
      CudaFeatures::SmoothingRecursiveGaussian(parameters.grid, parameters.sigma),
      parameters.grid,
      update.input.box.size);
    this->RunFilter(update, parameters);
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
