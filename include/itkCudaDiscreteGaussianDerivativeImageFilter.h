// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDiscreteGaussianDerivativeImageFilter_h
#define itkCudaDiscreteGaussianDerivativeImageFilter_h

#include "itkCudaFeatures/detail/DiscreteKernels.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkDiscreteGaussianDerivativeImageFilter.h"

namespace itk
{
/** \class CudaDiscreteGaussianDerivativeImageFilter
 * \brief DiscreteGaussianDerivativeImageFilter on a GPU.
 *
 * The output holds float, double or the input's type. A kernel radius above 64 pixels runs on the CPU. As in ITK, odd
 * orders have the wrong sign and nothing divides by the spacing; unlike ITK's, it streams at any order.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaDiscreteGaussianDerivativeImageFilter
  : public CudaFeaturesImageFilter<DiscreteGaussianDerivativeImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaDiscreteGaussianDerivativeImageFilter);

  using Self = CudaDiscreteGaussianDerivativeImageFilter;
  using Superclass = CudaFeaturesImageFilter<DiscreteGaussianDerivativeImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaDiscreteGaussianDerivativeImageFilter);

protected:
  CudaDiscreteGaussianDerivativeImageFilter() = default;
  ~CudaDiscreteGaussianDerivativeImageFilter() override = default;

  void
  GenerateInputRequestedRegion() override
  {
    if (const TInputImage * input = this->GetInput())
    {
      this->GetKernels().Request(*input, *this->GetOutput());
    }
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    SeparableType kernel{ this->GetKernels().taps };
    // Each pass differentiates the roundings of the one before, so on a steep ramp only ITK's own bits will do.
    kernel.bitExact = true;
    this->RunFilter(update, kernel);
  }

  void
  GenerateDataOnCPU() override
  {
    if (const auto kernels = this->GetKernels(); kernels.areITKs)
    {
      Superclass::GenerateDataOnCPU();
    }
    else
    {
      kernels.ApplyOnCPU(*this->GetInput(), *this->GetOutput());
    }
  }

private:
  using SeparableType = CudaFeatures::
    SeparableKernel<typename Superclass::InputComponent, typename Superclass::OutputComponent, Superclass::Dimension>;
  static_assert(std::is_aggregate_v<SeparableType>, "Instantiates the kernel, which checks the types.");
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);

  [[nodiscard]] CudaFeatures::detail::DiscreteKernels
  GetKernels() const
  {
    CudaFeatures::detail::DiscreteKernels kernels;
    const auto spacing = CudaFeatures::detail::SpacingOf(*this->GetInput(), this->GetUseImageSpacing());
    for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
    {
      kernels.AddDerivative(this->GetVariance()[axis] / (spacing[axis] * spacing[axis]),
                            this->GetMaximumError()[axis],
                            this->GetMaximumKernelWidth(),
                            this->GetOrder()[axis],
                            this->GetNormalizeAcrossScale());
    }
    return kernels;
  }
};
} // namespace itk

#endif
