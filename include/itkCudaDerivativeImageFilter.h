// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDerivativeImageFilter_h
#define itkCudaDerivativeImageFilter_h

#include "CudaImageFeatures/Convolution.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkDerivativeImageFilter.h"
#include "itkDerivativeOperator.h"

namespace itk
{
/** \class CudaDerivativeImageFilter
 * \brief DerivativeImageFilter on a GPU.
 *
 * The output holds any signed type. As in ITK, the result is divided by the
 * spacing once, whatever the order. Orders above 128 run on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaDerivativeImageFilter
  : public CudaFeaturesImageFilter<DerivativeImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaDerivativeImageFilter);

  using Self = CudaDerivativeImageFilter;
  using Superclass = CudaFeaturesImageFilter<DerivativeImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaDerivativeImageFilter);

protected:
  CudaDerivativeImageFilter() = default;
  ~CudaDerivativeImageFilter() override = default;

  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    if (this->GetDirection() >= Superclass::Dimension)
    {
      itkExceptionMacro("The direction " << this->GetDirection() << " is not an axis of a " << Superclass::Dimension
                                         << "D image.");
    }
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    constexpr unsigned int HighestOrder = 2 * CudaFeatures::MaximumConvolutionRadius;
    return this->GetOrder() <= HighestOrder ? "" : "the order of a derivative is above " + std::to_string(HighestOrder);
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    const unsigned int axis = this->GetDirection();
    const double       spacing = CudaFeatures::detail::SpacingOf(*this->GetInput(), this->GetUseImageSpacing())[axis];
    CudaFeatures::detail::ValidateSpacing(spacing, axis);
    DerivativeOperator<double, 1> taps;
    taps.SetOrder(this->GetOrder());
    taps.CreateDirectional();
    taps.FlipAxes();
    taps.ScaleCoefficients(1.0 / spacing);
    OperatorType derivative(axis, std::vector<double>(taps.Begin(), taps.End()));
    derivative.bitExact = false;
    this->RunStencil(update, derivative);
  }

private:
  using Input = typename Superclass::InputComponent;
  using Output = typename Superclass::OutputComponent;
  /** An integer type other than the input's is cast from double. */
  using Computed = std::conditional_t<CudaFeatures::IsReal<Output> || std::is_same_v<Input, Output>, Output, double>;
  using OperatorType = CudaFeatures::ConvolutionOperator<Input, Computed, Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
