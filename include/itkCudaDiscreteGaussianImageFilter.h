// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDiscreteGaussianImageFilter_h
#define itkCudaDiscreteGaussianImageFilter_h

#include "itkCudaFeatures/detail/Boundary.h"
#include "itkCudaFeatures/detail/DiscreteKernels.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkDiscreteGaussianImageFilter.h"

namespace itk
{
/** \class CudaDiscreteGaussianImageFilter
 * \brief DiscreteGaussianImageFilter on a GPU.
 *
 * Pixels may be scalars or vectors of fixed length. The output holds float, double or the input's type. A kernel
 * radius above 64 pixels, or a boundary condition of the user's own, runs on the CPU. Where ITK's kernel overflows,
 * from a sigma of about 26.6 pixels, both the GPU and the CPU take the true one.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaDiscreteGaussianImageFilter
  : public CudaFeaturesImageFilter<DiscreteGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaDiscreteGaussianImageFilter);

  using Self = CudaDiscreteGaussianImageFilter;
  using Superclass = CudaFeaturesImageFilter<DiscreteGaussianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaDiscreteGaussianImageFilter);

protected:
  CudaDiscreteGaussianImageFilter() = default;
  ~CudaDiscreteGaussianImageFilter() override = default;

  void
  GenerateInputRequestedRegion() override;
  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override;
  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override;
  void
  GenerateDataOnCPU() override;

private:
  using SeparableType = CudaFeatures::
    SeparableKernel<typename Superclass::InputComponent, typename Superclass::OutputComponent, Superclass::Dimension>;
  static_assert(std::is_aggregate_v<SeparableType>, "Instantiates the kernel, which checks the types.");

  [[nodiscard]] CudaFeatures::detail::DiscreteKernels
  GetKernels() const;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaDiscreteGaussianImageFilter.hxx"
#endif

#endif
