// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Neighborhood_h
#define itkCudaFeatures_detail_Neighborhood_h

#include "CudaImageFeatures/detail/HostStencil.h"
#include "CudaImageFeatures/detail/Validation.h"
#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkImageToImageFilter.h"

// For stencil filters that have no parent in ITK to request their input or to run on the CPU.
namespace itk::CudaFeatures::detail
{
template <unsigned int VDimension>
void
PadRequestedRegion(const ImageBase<VDimension> * image, int radius)
{
  if (image == nullptr)
  {
    return;
  }
  auto region = image->GetRequestedRegion();
  region.PadByRadius(radius);
  // Where nothing overlaps the region stays as it is, and the pipeline reports it.
  region.Crop(image->GetLargestPossibleRegion());
  const_cast<ImageBase<VDimension> *>(image)->SetRequestedRegion(region);
}

/** Fills the filter's output, which is allocated, on ITK's threads. */
template <typename TInputImage, typename TOutputImage, typename TOperator>
void
ApplyWithThreads(ImageToImageFilter<TInputImage, TOutputImage> & filter,
                 const TOperator &                               stencil,
                 const Boundary<typename TOperator::InputType> & boundary)
{
  const TInputImage & input = *filter.GetInput();
  TOutputImage &      output = *filter.GetOutput();
  const auto &        region = output.GetRequestedRegion();
  if (region.GetNumberOfPixels() == 0)
  {
    return;
  }
  const Box                                            inputBox = BoxOf(input.GetBufferedRegion());
  const ImageView<const typename TOperator::InputType> view{ reinterpret_cast<const typename TOperator::InputType *>(
                                                               input.GetBufferPointer()),
                                                             inputBox.size,
                                                             static_cast<int>(input.GetNumberOfComponentsPerPixel()) };
  ValidateInputHolds(view.data, inputBox, BoxOf(region));
  auto *    pixels = reinterpret_cast<typename TOperator::OutputType *>(output.GetBufferPointer());
  const Box outputBox = BoxOf(output.GetBufferedRegion()).RelativeTo(inputBox.start);
  filter.GetMultiThreader()->SetNumberOfWorkUnits(filter.GetNumberOfWorkUnits());
  filter.GetMultiThreader()->template ParallelizeImageRegion<TOutputImage::ImageDimension>(
    region,
    [&](const typename TOutputImage::RegionType & part) {
      ApplyOnHost(stencil, view, boundary, pixels, outputBox, BoxOf(part).RelativeTo(inputBox.start));
    },
    &filter);
}
} // namespace itk::CudaFeatures::detail

#endif
