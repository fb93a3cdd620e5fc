// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaCannyEdgeDetectionImageFilter_hxx
#define itkCudaCannyEdgeDetectionImageFilter_hxx

#include "itkGaussianOperator.h"
#include "itkProgressAccumulator.h"

namespace itk
{
template <typename TInputImage, typename TOutputImage>
CudaCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::CudaCannyEdgeDetectionImageFilter()
{
  this->ProcessObject::SetOutput(StrengthOutput, TOutputImage::New());
}

template <typename TInputImage, typename TOutputImage>
auto
CudaCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::GetParameters() const -> ParametersType
{
  constexpr unsigned int DiscreteGaussianKernelWidth = 32;
  ParametersType         parameters{ {}, m_LowerThreshold, m_UpperThreshold };
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    const double                spacing = this->GetInput()->GetSpacing()[axis];
    GaussianOperator<double, 1> kernel;
    kernel.SetMaximumError(m_MaximumError[axis]);
    kernel.SetMaximumKernelWidth(DiscreteGaussianKernelWidth);
    kernel.SetVariance(m_Variance[axis] / (spacing * spacing));
    kernel.CreateDirectional();
    parameters.taps.emplace_back(kernel.Begin(), kernel.End());
  }
  return parameters;
}

template <typename TInputImage, typename TOutputImage>
void
CudaCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::GenerateDataOnGPU(
  const typename Superclass::GPUUpdate & update)
{
  const ParametersType      parameters = this->GetParameters();
  const std::size_t         scratchBytes = CudaFeatures::ScratchBytes(parameters, update.output.box.size);
  CudaFeatures::detail::Job job(update.inputs, update.outputs);
  job.canCut = {};
  job.scratchBytes = [scratchBytes](const CudaFeatures::Extent &) { return scratchBytes; };
  job.compute = [&](const CudaFeatures::detail::Piece & piece) {
    using Real = InputImagePixelType;
    CudaFeatures::LaunchCanny(parameters,
                              { static_cast<const Real *>(piece.inputs[0]), piece.region.size },
                              static_cast<Real *>(piece.outputs[0]),
                              static_cast<Real *>(piece.outputs[1]),
                              { piece.scratch, scratchBytes },
                              piece.stream);
  };
  update.executor.Run(job);
}

template <typename TInputImage, typename TOutputImage>
void
CudaCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::GenerateDataOnCPU()
{
  const auto input = TInputImage::New();
  input->Graft(this->GetInput());
  const auto canny = CPUFilterType::New();
  canny->SetInput(input);
  canny->SetVariance(m_Variance);
  canny->SetMaximumError(m_MaximumError);
  canny->SetUpperThreshold(m_UpperThreshold);
  canny->SetLowerThreshold(m_LowerThreshold);
  canny->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());
  const auto progress = ProgressAccumulator::New();
  progress->SetMiniPipelineFilter(this);
  progress->RegisterInternalFilter(canny, 1.0F);
  canny->GraftOutput(this->GetOutput());
  canny->Update();
  this->GraftOutput(canny->GetOutput());
  this->GraftOutput(StrengthOutput, canny->GetNonMaximumSuppressionImage());
}

template <typename TInputImage, typename TOutputImage>
void
CudaCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Variance: " << m_Variance << '\n';
  os << indent << "MaximumError: " << m_MaximumError << '\n';
  os << indent << "UpperThreshold: " << m_UpperThreshold << '\n';
  os << indent << "LowerThreshold: " << m_LowerThreshold << '\n';
}
} // namespace itk

#endif
