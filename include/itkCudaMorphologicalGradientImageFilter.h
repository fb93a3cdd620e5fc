// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMorphologicalGradientImageFilter_h
#define itkCudaMorphologicalGradientImageFilter_h

#include "itkCudaFeaturesGreyMorphologyImageFilter.h"
#include "itkMorphologicalGradientImageFilter.h"

namespace itk
{
/** \class CudaMorphologicalGradientImageFilter
 * \brief MorphologicalGradientImageFilter on a GPU.
 *
 * The GPU has one algorithm, whichever SetAlgorithm() names. A polygon runs on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaMorphologicalGradientImageFilter
  : public CudaFeaturesGreyMorphologyImageFilter<MorphologicalGradientImageFilter<TInputImage, TOutputImage, TKernel>,
                                                 CudaFeatures::GreyOperation::Gradient>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaMorphologicalGradientImageFilter);

  using Self = CudaMorphologicalGradientImageFilter;
  using Superclass =
    CudaFeaturesGreyMorphologyImageFilter<MorphologicalGradientImageFilter<TInputImage, TOutputImage, TKernel>,
                                          CudaFeatures::GreyOperation::Gradient>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMorphologicalGradientImageFilter);

protected:
  CudaMorphologicalGradientImageFilter() = default;
  ~CudaMorphologicalGradientImageFilter() override = default;
};
} // namespace itk

#endif
