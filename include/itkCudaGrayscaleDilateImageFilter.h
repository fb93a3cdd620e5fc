// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGrayscaleDilateImageFilter_h
#define itkCudaGrayscaleDilateImageFilter_h

#include "itkCudaFeaturesGreyMorphologyImageFilter.h"
#include "itkGrayscaleDilateImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleDilateImageFilter
 * \brief GrayscaleDilateImageFilter on a GPU.
 *
 * The GPU has one algorithm, whichever SetAlgorithm() names. A polygon runs on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleDilateImageFilter
  : public CudaFeaturesGreyMorphologyImageFilter<GrayscaleDilateImageFilter<TInputImage, TOutputImage, TKernel>,
                                                 CudaFeatures::GreyOperation::Dilate>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGrayscaleDilateImageFilter);

  using Self = CudaGrayscaleDilateImageFilter;
  using Superclass =
    CudaFeaturesGreyMorphologyImageFilter<GrayscaleDilateImageFilter<TInputImage, TOutputImage, TKernel>,
                                          CudaFeatures::GreyOperation::Dilate>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGrayscaleDilateImageFilter);

protected:
  CudaGrayscaleDilateImageFilter() = default;
  ~CudaGrayscaleDilateImageFilter() override = default;
};
} // namespace itk

#endif
