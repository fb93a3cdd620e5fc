// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaResampleImageFilter_hxx
#define itkCudaResampleImageFilter_hxx

#include "itkCudaFeatures/detail/Interpolators.h"
#include "itkCudaFeatures/detail/Transforms.h"
#include "itkNearestNeighborExtrapolateImageFunction.h"

namespace itk
{
template <typename TInputImage,
          typename TOutputImage,
          typename TInterpolatorPrecisionType,
          typename TTransformPrecisionType>
void
CudaResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>::
  GenerateInputRequestedRegion()
{
  using namespace CudaFeatures::detail;
  if (ReadsWholeImage(Describe(this->GetInterpolator())))
  {
    const_cast<TInputImage *>(this->GetInput())->SetRequestedRegionToLargestPossibleRegion();
  }
  else
  {
    Superclass::GenerateInputRequestedRegion();
  }
}

template <typename TInputImage,
          typename TOutputImage,
          typename TInterpolatorPrecisionType,
          typename TTransformPrecisionType>
std::string
CudaResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>::
  GetReasonToRunOnCPU() const
{
  using namespace CudaFeatures::detail;
  using Extrapolator = NearestNeighborExtrapolateImageFunction<TInputImage, TInterpolatorPrecisionType>;
  const auto interpolation = Describe(this->GetInterpolator());
  if (!interpolation)
  {
    return std::string("the kernels lack this ") + this->GetInterpolator()->GetNameOfClass();
  }
  if (this->GetExtrapolator() != nullptr && !IsExactly<Extrapolator>(this->GetExtrapolator()))
  {
    return "the extrapolator is not the nearest-neighbour one";
  }
  if (!std::is_same_v<TInterpolatorPrecisionType, TTransformPrecisionType>)
  {
    return "the transform and the interpolator differ in precision";
  }
  const auto & whole = this->GetInput()->GetLargestPossibleRegion();
  if (IsGaussian(*interpolation) && whole.GetIndex() != typename TInputImage::IndexType{})
  {
    return "ITK's Gaussian interpolators misplace their weights in an image that does not start at index 0";
  }
  return whole.GetNumberOfPixels() == 0 ? "the input is empty" : Describe(*this->GetTransform()).refusal;
}

template <typename TInputImage,
          typename TOutputImage,
          typename TInterpolatorPrecisionType,
          typename TTransformPrecisionType>
void
CudaResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>::
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update)
{
  Superclass::RunFilter(update, this->GetResampleParameters());
  // The interpolator then lets go of the input, as after ITK's own run.
  this->AfterThreadedGenerateData();
}

template <typename TInputImage,
          typename TOutputImage,
          typename TInterpolatorPrecisionType,
          typename TTransformPrecisionType>
CudaFeatures::ResampleParameters
CudaResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>::
  GetResampleParameters() const
{
  using namespace CudaFeatures::detail;
  using Components = DefaultConvertPixelTraits<typename TOutputImage::PixelType>;
  const DescribedTransform         transform = Describe(*this->GetTransform());
  CudaFeatures::ResampleParameters parameters{ PlacedGridOf(*this->GetInput()),
                                               PlacedGridOf(*this->GetOutput()),
                                               transform.chain,
                                               Describe(this->GetInterpolator()).value() };
  const auto &                     padding = this->GetDefaultPixelValue();
  for (unsigned int i = 0; i < Components::GetNumberOfComponents(padding); ++i)
  {
    parameters.padding.resize(i + 1);
    parameters.padding[i] = static_cast<double>(Components::GetNthComponent(i, padding));
  }
  parameters.extrapolates = this->GetExtrapolator() != nullptr;
  parameters.wholeOutput = BoxOf(this->GetOutput()->GetLargestPossibleRegion());
  if (!transform.roundsAlike)
  {
    parameters.locate = [this](const CudaFeatures::Extent & index) { return this->Locate(index); };
  }
  return parameters;
}

template <typename TInputImage,
          typename TOutputImage,
          typename TInterpolatorPrecisionType,
          typename TTransformPrecisionType>
CudaFeatures::Vec<double, 3>
CudaResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>::Locate(
  const CudaFeatures::Extent & outputIndex) const
{
  typename TOutputImage::IndexType index;
  std::copy_n(outputIndex.values, TOutputImage::ImageDimension, index.begin());
  const auto point = this->GetOutput()->template TransformIndexToPhysicalPoint<double>(index);
  return CudaFeatures::detail::PerAxis<double>(
    this->GetInput()->template TransformPhysicalPointToContinuousIndex<TInterpolatorPrecisionType>(
      this->GetTransform()->TransformPoint(point)));
}
} // namespace itk

#endif
