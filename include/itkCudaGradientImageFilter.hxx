// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGradientImageFilter_hxx
#define itkCudaGradientImageFilter_hxx

#include "itkDerivativeOperator.h"
#include "itkNeighborhoodAlgorithm.h"

namespace itk
{
template <typename TInputImage, typename TOperatorValueType, typename TOutputValueType, typename TOutputImageType>
CudaGradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType, TOutputImageType>::CudaGradientImageFilter()
{
  this->OverrideBoundaryCondition(new ZeroFluxNeumannBoundaryCondition<TInputImage>());
}

template <typename TInputImage, typename TOperatorValueType, typename TOutputValueType, typename TOutputImageType>
void
CudaGradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType, TOutputImageType>::OverrideBoundaryCondition(
  ImageBoundaryCondition<TInputImage> * boundaryCondition)
{
  if (boundaryCondition == nullptr)
  {
    itkExceptionMacro("The boundary condition is null.");
  }
  if constexpr (ParentShowsCondition)
  {
    this->SetBoundaryCondition(std::unique_ptr<ImageBoundaryCondition<TInputImage>>(boundaryCondition));
  }
  else
  {
    const std::shared_ptr<ImageBoundaryCondition<TInputImage>> condition(boundaryCondition);
    Superclass::OverrideBoundaryCondition(new CudaFeatures::detail::WatchedBoundaryCondition<TInputImage>(condition));
    m_KnownBoundaryCondition = condition;
    this->Modified();
  }
}

template <typename TInputImage, typename TOperatorValueType, typename TOutputValueType, typename TOutputImageType>
auto
CudaGradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType, TOutputImageType>::GetKernelBoundary() const
  -> std::optional<CudaFeatures::Boundary<typename Superclass::InputComponent>>
{
  if constexpr (ParentShowsCondition)
  {
    return CudaFeatures::detail::RecognizeBoundary(this->GetBoundaryCondition());
  }
  else
  {
    return CudaFeatures::detail::RecognizeBoundary(m_KnownBoundaryCondition.lock().get());
  }
}

template <typename TInputImage, typename TOperatorValueType, typename TOutputValueType, typename TOutputImageType>
void
CudaGradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType, TOutputImageType>::GenerateDataOnGPU(
  const typename Superclass::GPUUpdate & update)
{
  const auto   spacing = CudaFeatures::detail::SpacingOf(*this->GetInput(), this->GetUseImageSpacing());
  OperatorType gradient(spacing, CudaFeatures::detail::DirectionOf(*this->GetOutput(), this->GetUseImageDirection()));
  for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
  {
    // ITK's own operator gives the weights, so that they are rounded to TOperatorValueType. Its first tap is half our
    // weight.
    DerivativeOperator<TOperatorValueType, 1> taps;
    taps.CreateDirectional();
    taps.ScaleCoefficients(1.0 / spacing[axis]);
    gradient.weights[axis] = 2 * static_cast<TOutputValueType>(taps[0]);
  }
  const auto boundary = this->GetKernelBoundary();
  this->RunStencil(update, gradient, boundary.value_or(CudaFeatures::Boundary<typename Superclass::InputComponent>{}));
  if (!boundary)
  {
    this->GenerateBorderOnCPU();
  }
}

template <typename TInputImage, typename TOperatorValueType, typename TOutputValueType, typename TOutputImageType>
void
CudaGradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType, TOutputImageType>::GenerateBorderOnCPU()
{
  using RegionType = typename TOutputImageType::RegionType;
  // Brings the pixels of an itk::CudaImage to the host before the threads start.
  static_cast<void>(this->GetInput()->GetBufferPointer());
  static_cast<void>(this->GetOutput()->GetBufferPointer());
  this->BeforeThreadedGenerateData();
  const auto faces = NeighborhoodAlgorithm::ImageBoundaryFacesCalculator<TInputImage>::Compute(
    *this->GetInput(), this->GetOutput()->GetRequestedRegion(), RegionType::SizeType::Filled(1));
  for (const RegionType & face : faces.GetBoundaryFaces())
  {
    if (face.GetNumberOfPixels() > 0)
    {
      this->GetMultiThreader()->template ParallelizeImageRegion<Superclass::Dimension>(
        face, [this](const RegionType & part) { this->DynamicThreadedGenerateData(part); }, nullptr);
    }
  }
  this->AfterThreadedGenerateData();
}
} // namespace itk

#endif
