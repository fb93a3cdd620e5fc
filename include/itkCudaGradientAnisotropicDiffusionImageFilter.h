// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGradientAnisotropicDiffusionImageFilter_h
#define itkCudaGradientAnisotropicDiffusionImageFilter_h

#include "itkCudaFeaturesDiffusionImageFilter.h"
#include "itkGradientAnisotropicDiffusionImageFilter.h"

namespace itk
{
/** \class CudaGradientAnisotropicDiffusionImageFilter
 * \brief GradientAnisotropicDiffusionImageFilter on a GPU.
 *
 * The input has scalar pixels, and the output float or double.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaGradientAnisotropicDiffusionImageFilter
  : public CudaFeaturesDiffusionImageFilter<GradientAnisotropicDiffusionImageFilter<TInputImage, TOutputImage>,
                                            GradientNDAnisotropicDiffusionFunction<TOutputImage>,
                                            CudaFeatures::AnisotropicDiffusionParameters::Kind::Gradient>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGradientAnisotropicDiffusionImageFilter);

  using Self = CudaGradientAnisotropicDiffusionImageFilter;
  using Superclass =
    CudaFeaturesDiffusionImageFilter<GradientAnisotropicDiffusionImageFilter<TInputImage, TOutputImage>,
                                     GradientNDAnisotropicDiffusionFunction<TOutputImage>,
                                     CudaFeatures::AnisotropicDiffusionParameters::Kind::Gradient>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGradientAnisotropicDiffusionImageFilter);

protected:
  CudaGradientAnisotropicDiffusionImageFilter() = default;
  ~CudaGradientAnisotropicDiffusionImageFilter() override = default;

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
