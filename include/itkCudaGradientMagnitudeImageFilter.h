// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGradientMagnitudeImageFilter_h
#define itkCudaGradientMagnitudeImageFilter_h

#include "CudaImageFeatures/Gradient.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkGradientMagnitudeImageFilter.h"

namespace itk
{
/** \class CudaGradientMagnitudeImageFilter
 * \brief GradientMagnitudeImageFilter on a GPU.
 *
 * The output holds float, double or the input's type.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaGradientMagnitudeImageFilter
  : public CudaFeaturesImageFilter<GradientMagnitudeImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGradientMagnitudeImageFilter);

  using Self = CudaGradientMagnitudeImageFilter;
  using Superclass = CudaFeaturesImageFilter<GradientMagnitudeImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGradientMagnitudeImageFilter);

protected:
  CudaGradientMagnitudeImageFilter() = default;
  ~CudaGradientMagnitudeImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunStencil(update,
                     OperatorType(CudaFeatures::detail::SpacingOf(*this->GetInput(), this->GetUseImageSpacing())));
  }

private:
  using OperatorType = CudaFeatures::GradientMagnitudeOperator<typename Superclass::InputComponent,
                                                               typename Superclass::OutputComponent,
                                                               Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
