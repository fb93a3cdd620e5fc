// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDiscreteGaussianImageFilter_hxx
#define itkCudaDiscreteGaussianImageFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
std::vector<std::vector<double>>
CudaDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GetTaps() const
{
  std::vector<std::vector<double>> taps;
  for (unsigned int axis = 0; axis < std::min(this->GetFilterDimensionality(), Superclass::Dimension); ++axis)
  {
    typename Superclass::KernelType kernel;
    this->GenerateKernel(axis, kernel);
    taps.emplace_back(kernel.Begin(), kernel.End());
  }
  // With no axis to filter, the input is copied.
  return taps.empty() ? std::vector<std::vector<double>>{ { 1.0 } } : taps;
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
  const auto taps = this->GetTaps();
  for (unsigned int axis = 0; axis < taps.size(); ++axis)
  {
    using Widest =
      std::conditional_t<(sizeof(typename Superclass::InputComponent) > sizeof(typename Superclass::OutputComponent)),
                         typename Superclass::InputComponent,
                         typename Superclass::OutputComponent>;
    using Convolution = CudaFeatures::ConvolutionOperator<Widest, Widest, Superclass::Dimension>;
    if (taps[axis].size() > Convolution::MostTaps ||
        !CudaFeatures::FitsCurrentDevice(Convolution(axis, taps[axis]),
                                         static_cast<int>(this->GetInput()->GetNumberOfComponentsPerPixel())))
    {
      return "the radius of a discrete Gaussian is above " + std::to_string(CudaFeatures::MaximumConvolutionRadius) +
             " pixels, or too large for the GPU's shared memory";
    }
  }
  return {};
}

template <typename TInputImage, typename TOutputImage>
void
CudaDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GenerateDataOnGPU(
  const typename Superclass::GPUUpdate & update)
{
  const SeparableType       kernel{ this->GetTaps(),
                              *CudaFeatures::detail::RecognizeBoundary(this->GetInputBoundaryCondition()),
                              *CudaFeatures::detail::RecognizeBoundary(this->GetRealBoundaryCondition()) };
  const auto                components = static_cast<int>(this->GetInput()->GetNumberOfComponentsPerPixel());
  CudaFeatures::detail::Job job;
  job.region = update.output.box;
  job.inputs = { update.input };
  job.outputs = { update.output };
  for (unsigned int axis = 0; axis < kernel.taps.size(); ++axis)
  {
    job.radius[axis] = static_cast<std::int64_t>(kernel.taps[axis].size() / 2);
    job.periodic[axis] = (axis + 1 == kernel.taps.size() ? kernel.inputBoundary.kind : kernel.laterBoundary.kind) ==
                         CudaFeatures::BoundaryKind::Periodic;
  }
  job.scratchBytes = [&](const CudaFeatures::Extent & size) {
    return CudaFeatures::ScratchBytes(kernel, size, components);
  };
  job.compute = [&](const CudaFeatures::detail::Piece & piece) {
    CudaFeatures::LaunchSeparable(
      kernel,
      { static_cast<const typename Superclass::InputComponent *>(piece.inputs[0]), piece.inputBox.size, components },
      static_cast<typename Superclass::OutputComponent *>(piece.outputs[0]),
      { piece.scratch, job.scratchBytes(piece.inputBox.size) },
      piece.stream,
      piece.region.RelativeTo(piece.inputBox.start));
  };
  update.executor.Run(job);
}
} // namespace itk

#endif
