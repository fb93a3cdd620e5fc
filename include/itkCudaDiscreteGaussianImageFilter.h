// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDiscreteGaussianImageFilter_h
#define itkCudaDiscreteGaussianImageFilter_h

#include "CudaImageFeatures/DiscreteGaussian.h"
#include "itkCudaFeatures/detail/Boundary.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkDiscreteGaussianImageFilter.h"

namespace itk
{
/** \class CudaDiscreteGaussianImageFilter
 * \brief DiscreteGaussianImageFilter on a GPU.
 *
 * Pixels may be scalars or vectors of fixed length. The output holds float, double or the input's type. A kernel
 * radius above 64 pixels, or a boundary condition of the user's own, runs on the CPU.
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

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override;
  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override;

private:
  using SeparableType = CudaFeatures::
    SeparableKernel<typename Superclass::InputComponent, typename Superclass::OutputComponent, Superclass::Dimension>;
  static_assert(std::is_aggregate_v<SeparableType>, "Instantiates the kernel, which checks the types.");

  [[nodiscard]] std::vector<std::vector<double>>
  GetTaps() const;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaDiscreteGaussianImageFilter.hxx"
#endif

#endif
