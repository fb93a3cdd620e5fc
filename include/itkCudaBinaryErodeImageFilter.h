// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBinaryErodeImageFilter_h
#define itkCudaBinaryErodeImageFilter_h

#include "itkBinaryErodeImageFilter.h"
#include "itkCudaFeaturesBinaryMorphologyImageFilter.h"

namespace itk
{
/** \class CudaBinaryErodeImageFilter
 * \brief BinaryErodeImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryErodeImageFilter
  : public CudaFeaturesBinaryMorphologyImageFilter<BinaryErodeImageFilter<TInputImage, TOutputImage, TKernel>,
                                                   CudaFeatures::BinaryOperation::Erode>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryErodeImageFilter);

  using Self = CudaBinaryErodeImageFilter;
  using Superclass = CudaFeaturesBinaryMorphologyImageFilter<BinaryErodeImageFilter<TInputImage, TOutputImage, TKernel>,
                                                             CudaFeatures::BinaryOperation::Erode>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryErodeImageFilter);

protected:
  CudaBinaryErodeImageFilter() = default;
  ~CudaBinaryErodeImageFilter() override = default;
};
} // namespace itk

#endif
