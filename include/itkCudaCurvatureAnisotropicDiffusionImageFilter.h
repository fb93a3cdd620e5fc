// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaCurvatureAnisotropicDiffusionImageFilter_h
#define itkCudaCurvatureAnisotropicDiffusionImageFilter_h

#include "itkCudaFeaturesDiffusionImageFilter.h"
#include "itkCurvatureAnisotropicDiffusionImageFilter.h"

namespace itk
{
/** \class CudaCurvatureAnisotropicDiffusionImageFilter
 * \brief CurvatureAnisotropicDiffusionImageFilter on a GPU.
 *
 * The input has scalar pixels, and the output float or double.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaCurvatureAnisotropicDiffusionImageFilter
  : public CudaFeaturesDiffusionImageFilter<CurvatureAnisotropicDiffusionImageFilter<TInputImage, TOutputImage>,
                                            CurvatureNDAnisotropicDiffusionFunction<TOutputImage>,
                                            CudaFeatures::AnisotropicDiffusionParameters::Kind::Curvature>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaCurvatureAnisotropicDiffusionImageFilter);

  using Self = CudaCurvatureAnisotropicDiffusionImageFilter;
  using Superclass =
    CudaFeaturesDiffusionImageFilter<CurvatureAnisotropicDiffusionImageFilter<TInputImage, TOutputImage>,
                                     CurvatureNDAnisotropicDiffusionFunction<TOutputImage>,
                                     CudaFeatures::AnisotropicDiffusionParameters::Kind::Curvature>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaCurvatureAnisotropicDiffusionImageFilter);

protected:
  CudaCurvatureAnisotropicDiffusionImageFilter() = default;
  ~CudaCurvatureAnisotropicDiffusionImageFilter() override = default;

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
