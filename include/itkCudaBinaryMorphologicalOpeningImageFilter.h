// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBinaryMorphologicalOpeningImageFilter_h
#define itkCudaBinaryMorphologicalOpeningImageFilter_h

#include "itkBinaryMorphologicalOpeningImageFilter.h"
#include "itkCudaFeaturesBinaryMorphologyImageFilter.h"

namespace itk
{
/** \class CudaBinaryMorphologicalOpeningImageFilter
 * \brief BinaryMorphologicalOpeningImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaBinaryMorphologicalOpeningImageFilter
  : public CudaFeaturesBinaryMorphologyImageFilter<
      BinaryMorphologicalOpeningImageFilter<TInputImage, TOutputImage, TKernel>,
      CudaFeatures::BinaryOperation::Open>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryMorphologicalOpeningImageFilter);

  using Self = CudaBinaryMorphologicalOpeningImageFilter;
  using Superclass =
    CudaFeaturesBinaryMorphologyImageFilter<BinaryMorphologicalOpeningImageFilter<TInputImage, TOutputImage, TKernel>,
                                            CudaFeatures::BinaryOperation::Open>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryMorphologicalOpeningImageFilter);

protected:
  CudaBinaryMorphologicalOpeningImageFilter() = default;
  ~CudaBinaryMorphologicalOpeningImageFilter() override = default;
};
} // namespace itk

#endif
