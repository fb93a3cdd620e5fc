// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaVectorGradientAnisotropicDiffusionImageFilter_h
#define itkCudaVectorGradientAnisotropicDiffusionImageFilter_h

#include "itkCudaFeaturesDiffusionImageFilter.h"
#include "itkVectorGradientAnisotropicDiffusionImageFilter.h"

namespace itk
{
/** \class CudaVectorGradientAnisotropicDiffusionImageFilter
 * \brief VectorGradientAnisotropicDiffusionImageFilter on a GPU.
 *
 * Pixels are vectors of fixed length, of float or double in the output.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaVectorGradientAnisotropicDiffusionImageFilter
  : public CudaFeaturesDiffusionImageFilter<VectorGradientAnisotropicDiffusionImageFilter<TInputImage, TOutputImage>,
                                            VectorGradientNDAnisotropicDiffusionFunction<TOutputImage>,
                                            CudaFeatures::AnisotropicDiffusionParameters::Kind::VectorGradient>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaVectorGradientAnisotropicDiffusionImageFilter);

  using Self = CudaVectorGradientAnisotropicDiffusionImageFilter;
  using Superclass =
    CudaFeaturesDiffusionImageFilter<VectorGradientAnisotropicDiffusionImageFilter<TInputImage, TOutputImage>,
                                     VectorGradientNDAnisotropicDiffusionFunction<TOutputImage>,
                                     CudaFeatures::AnisotropicDiffusionParameters::Kind::VectorGradient>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaVectorGradientAnisotropicDiffusionImageFilter);

protected:
  CudaVectorGradientAnisotropicDiffusionImageFilter() = default;
  ~CudaVectorGradientAnisotropicDiffusionImageFilter() override = default;
};
} // namespace itk

#endif
