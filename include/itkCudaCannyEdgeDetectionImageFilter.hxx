// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaCannyEdgeDetectionImageFilter_hxx
#define itkCudaCannyEdgeDetectionImageFilter_hxx

#include "itkProgressAccumulator.h"

namespace itk
{
template <typename TInputImage, typename TOutputImage>
CudaCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::CudaCannyEdgeDetectionImageFilter()
{
  this->ProcessObject::SetOutput(StrengthOutput, TOutputImage::New());
}

template <typename TInputImage, typename TOutputImage>
void
CudaCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::GenerateDataOnGPU(
  const typename Superclass::GPUUpdate & update)
{
  const ParametersType parameters{ this->GetKernels().taps, m_LowerThreshold, m_UpperThreshold };
  CudaFeatures::detail::Run(update.executor, parameters, update.input, update.output, update.outputs[1]);
}

template <typename TInputImage, typename TOutputImage>
void
CudaCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::GenerateDataOnCPU()
{
  const auto input = TInputImage::New();
  const auto kernels = this->GetKernels();
  if (kernels.areITKs)
  {
    input->Graft(this->GetInput());
  }
  else
  {
    input->CopyInformation(this->GetInput());
    input->SetRequestedRegionToLargestPossibleRegion();
    kernels.ApplyOnCPU(*this->GetInput(), *input);
  }
  const auto canny = CPUFilterType::New();
  canny->SetInput(input);
  canny->SetVariance(kernels.areITKs ? m_Variance : ArrayType::Filled(0.0));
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
