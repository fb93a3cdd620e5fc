// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaStructureTensorImageFilter_hxx
#define itkCudaStructureTensorImageFilter_hxx

#include "itkGradientRecursiveGaussianImageFilter.h"
#include "itkProgressAccumulator.h"
#include "itkUnaryGeneratorImageFilter.h"

namespace itk
{
template <typename TInputImage, typename TOutputImage>
void
CudaStructureTensorImageFilter<TInputImage, TOutputImage>::GenerateDataOnCPU()
{
  constexpr unsigned int Axes = Superclass::Dimension;
  using Gradient = CovariantVector<float, Axes>;
  using Gradients = Image<Gradient, Axes>;
  const auto progress = ProgressAccumulator::New();
  progress->SetMiniPipelineFilter(this);
  const auto append = [&](const auto & filter, const auto * input) {
    filter->SetInput(input);
    filter->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());
    progress->RegisterInternalFilter(filter, 1.0F / (Axes + 2));
    return filter;
  };

  const auto input = TInputImage::New();
  input->Graft(this->GetInput());
  const auto gradient = append(GradientRecursiveGaussianImageFilter<TInputImage, Gradients>::New(), input.GetPointer());
  gradient->SetSigma(m_GradientSigma);
  gradient->SetNormalizeAcrossScale(m_NormalizeAcrossScale);
  gradient->SetUseImageDirection(m_UseImageDirection);
  gradient->ReleaseDataFlagOn();

  const auto products = append(UnaryGeneratorImageFilter<Gradients, TOutputImage>::New(), gradient->GetOutput());
  products->SetFunctor([](const Gradient & g) {
    typename TOutputImage::PixelType tensor;
    for (unsigned int row = 0; row < Axes; ++row)
    {
      for (unsigned int column = row; column < Axes; ++column)
      {
        tensor(row, column) = static_cast<typename Superclass::OutputComponent>(g[row]) * g[column];
      }
    }
    return tensor;
  });

  // The accumulator keeps the filters alive.
  TOutputImage * result = products->GetOutput();
  for (unsigned int axis = 0; axis < Axes; ++axis)
  {
    const auto smoothing = append(RecursiveGaussianImageFilter<TOutputImage>::New(), result);
    smoothing->SetSigma(m_IntegrationSigma);
    smoothing->SetDirection(axis);
    smoothing->InPlaceOn();
    result = smoothing->GetOutput();
  }
  result->Update();
  this->GraftOutput(result);
}

template <typename TInputImage, typename TOutputImage>
void
CudaStructureTensorImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "GradientSigma: " << m_GradientSigma << '\n';
  os << indent << "IntegrationSigma: " << m_IntegrationSigma << '\n';
  os << indent << "NormalizeAcrossScale: " << (m_NormalizeAcrossScale ? "On" : "Off") << '\n';
  os << indent << "UseImageDirection: " << (m_UseImageDirection ? "On" : "Off") << '\n';
}
} // namespace itk

#endif
