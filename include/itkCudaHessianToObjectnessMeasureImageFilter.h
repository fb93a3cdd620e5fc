// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaHessianToObjectnessMeasureImageFilter_h
#define itkCudaHessianToObjectnessMeasureImageFilter_h

#include "itkCudaFeaturesImageFilter.h"
#include "itkCudaFeatures/detail/Measures.h"

namespace itk
{
/** \class CudaHessianToObjectnessMeasureImageFilter
 * \brief HessianToObjectnessMeasureImageFilter on a GPU.
 *
 * The input holds float or double tensors, and the output float or double.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaHessianToObjectnessMeasureImageFilter
  : public CudaFeaturesImageFilter<HessianToObjectnessMeasureImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaHessianToObjectnessMeasureImageFilter);

  using Self = CudaHessianToObjectnessMeasureImageFilter;
  using Superclass = CudaFeaturesImageFilter<HessianToObjectnessMeasureImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaHessianToObjectnessMeasureImageFilter);

protected:
  CudaHessianToObjectnessMeasureImageFilter() = default;
  ~CudaHessianToObjectnessMeasureImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunStencil(update, OperatorType(CudaFeatures::detail::MeasureOf(*this)));
  }

private:
  using OperatorType = CudaFeatures::HessianMeasureOperator<typename Superclass::InputComponent,
                                                            typename Superclass::OutputComponent,
                                                            Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
  static_assert(TInputImage::PixelType::Dimension == Superclass::Dimension,
                "CudaImageFeatures supports tensors of the image's dimension.");
};
} // namespace itk

#endif
