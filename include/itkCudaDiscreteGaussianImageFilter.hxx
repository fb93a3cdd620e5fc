// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDiscreteGaussianImageFilter_hxx
#define itkCudaDiscreteGaussianImageFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
CudaFeatures::detail::DiscreteKernels
CudaDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GetKernels() const
{
  CudaFeatures::detail::DiscreteKernels kernels;
  const auto                            variances = this->GetKernelVarianceArray();
  for (unsigned int axis = 0; axis < std::min(this->GetFilterDimensionality(), Superclass::Dimension); ++axis)
  {
    kernels.AddGaussian(variances[axis], this->GetMaximumError()[axis], this->GetMaximumKernelWidth());
  }
  if (kernels.taps.empty())
  {
    // With no axis to filter, the input is copied.
    kernels.taps = { { 1.0 } };
  }
  return kernels;
}

template <typename TInputImage, typename TOutputImage>
void
CudaDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  if (const TInputImage * input = this->GetInput())
  {
    this->GetKernels().Request(*input, *this->GetOutput());
  }
}

template <typename TInputImage, typename TOutputImage>
std::string
CudaDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GetReasonToRunOnCPU() const
{
  const auto laterBoundary = CudaFeatures::detail::RecognizeBoundary(this->GetRealBoundaryCondition());
  if (!CudaFeatures::detail::RecognizeBoundary(this->GetInputBoundaryCondition()) || !laterBoundary)
  {
    return "a discrete Gaussian has a boundary condition that the GPU does not know";
  }
  // ITK wraps around the part of an intermediate image that it happens to have computed.
  if (laterBoundary->kind == CudaFeatures::BoundaryKind::Periodic &&
      this->GetOutput()->GetRequestedRegion() != this->GetOutput()->GetLargestPossibleRegion())
  {
    return "a discrete Gaussian with a periodic boundary is asked for part of an image";
  }
  return {};
}

template <typename TInputImage, typename TOutputImage>
void
CudaDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GenerateDataOnGPU(
  const typename Superclass::GPUUpdate & update)
{
  this->RunFilter(update,
                  SeparableType{ this->GetKernels().taps,
                                 *CudaFeatures::detail::RecognizeBoundary(this->GetInputBoundaryCondition()),
                                 *CudaFeatures::detail::RecognizeBoundary(this->GetRealBoundaryCondition()) });
}

template <typename TInputImage, typename TOutputImage>
void
CudaDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GenerateDataOnCPU()
{
  if (const auto kernels = this->GetKernels(); kernels.areITKs)
  {
    Superclass::GenerateDataOnCPU();
  }
  else
  {
    kernels.ApplyOnCPU(
      *this->GetInput(), *this->GetOutput(), this->GetInputBoundaryCondition(), this->GetRealBoundaryCondition());
  }
}
} // namespace itk

#endif
