// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBinaryMorphologicalClosingImageFilter_h
#define itkCudaBinaryMorphologicalClosingImageFilter_h

#include "itkBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaFeaturesBinaryMorphologyImageFilter.h"

namespace itk
{
/** \class CudaBinaryMorphologicalClosingImageFilter
 * \brief BinaryMorphologicalClosingImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryMorphologicalClosingImageFilter
  : public CudaFeaturesBinaryMorphologyImageFilter<
      BinaryMorphologicalClosingImageFilter<TInputImage, TOutputImage, TKernel>,
      CudaFeatures::BinaryOperation::Close>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryMorphologicalClosingImageFilter);

  using Self = CudaBinaryMorphologicalClosingImageFilter;
  using Superclass =
    CudaFeaturesBinaryMorphologyImageFilter<BinaryMorphologicalClosingImageFilter<TInputImage, TOutputImage, TKernel>,
                                            CudaFeatures::BinaryOperation::Close>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryMorphologicalClosingImageFilter);

protected:
  CudaBinaryMorphologicalClosingImageFilter() = default;
  ~CudaBinaryMorphologicalClosingImageFilter() override = default;
};
} // namespace itk

#endif
