// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGrayscaleErodeImageFilter_h
#define itkCudaGrayscaleErodeImageFilter_h

#include "itkCudaFeaturesGreyMorphologyImageFilter.h"
#include "itkGrayscaleErodeImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleErodeImageFilter
 * \brief GrayscaleErodeImageFilter on a GPU.
 *
 * The GPU has one algorithm, whichever SetAlgorithm() names. A polygon runs on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleErodeImageFilter
  : public CudaFeaturesGreyMorphologyImageFilter<GrayscaleErodeImageFilter<TInputImage, TOutputImage, TKernel>,
                                                 CudaFeatures::GreyOperation::Erode>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGrayscaleErodeImageFilter);

  using Self = CudaGrayscaleErodeImageFilter;
  using Superclass =
    CudaFeaturesGreyMorphologyImageFilter<GrayscaleErodeImageFilter<TInputImage, TOutputImage, TKernel>,
                                          CudaFeatures::GreyOperation::Erode>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGrayscaleErodeImageFilter);

protected:
  CudaGrayscaleErodeImageFilter() = default;
  ~CudaGrayscaleErodeImageFilter() override = default;
};
} // namespace itk

#endif
