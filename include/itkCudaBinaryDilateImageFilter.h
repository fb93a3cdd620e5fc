// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBinaryDilateImageFilter_h
#define itkCudaBinaryDilateImageFilter_h

#include "itkBinaryDilateImageFilter.h"
#include "itkCudaFeaturesBinaryMorphologyImageFilter.h"

namespace itk
{
/** \class CudaBinaryDilateImageFilter
 * \brief BinaryDilateImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryDilateImageFilter
  : public CudaFeaturesBinaryMorphologyImageFilter<BinaryDilateImageFilter<TInputImage, TOutputImage, TKernel>,
                                                   CudaFeatures::BinaryOperation::Dilate>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryDilateImageFilter);

  using Self = CudaBinaryDilateImageFilter;
  using Superclass =
    CudaFeaturesBinaryMorphologyImageFilter<BinaryDilateImageFilter<TInputImage, TOutputImage, TKernel>,
                                            CudaFeatures::BinaryOperation::Dilate>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryDilateImageFilter);

protected:
  CudaBinaryDilateImageFilter() = default;
  ~CudaBinaryDilateImageFilter() override = default;
};
} // namespace itk

#endif
