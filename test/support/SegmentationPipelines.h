// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_SegmentationPipelines_h
#define CudaImageFeatures_test_SegmentationPipelines_h

#include "itkBinaryErodeImageFilter.h"
#include "itkBinaryFillholeImageFilter.h"
#include "itkBinaryMorphologicalClosingImageFilter.h"
#include "itkConnectedComponentImageFilter.h"
#include "itkFlatStructuringElement.h"
#include "itkGrayscaleDilateImageFilter.h"
#include "itkOtsuThresholdImageFilter.h"
#include "itkSignedMaurerDistanceMapImageFilter.h"
#include "support/Pipelines.h"

// Programs in plain ITK that make masks and labels.
namespace pipelines
{
using Kernel = itk::FlatStructuringElement<3>;
using Labels = itk::Image<std::uint16_t, 3>;

template <typename TFilter>
typename TFilter::Pointer
ByBall(const typename TFilter::InputImageType * input, unsigned int radius)
{
  auto filter = After<TFilter>(input);
  filter->SetKernel(Kernel::Ball(Kernel::RadiusType::Filled(radius)));
  return filter;
}

inline auto
BrightPart(const Shorts * input)
{
  auto otsu = After<itk::OtsuThresholdImageFilter<Shorts, Bytes>>(input);
  otsu->SetInsideValue(0);
  otsu->SetOutsideValue(255);
  return otsu;
}

inline Floats::Pointer
DistanceToSkin(const Shorts * input)
{
  const auto otsu = BrightPart(input);
  const auto closing = ByBall<itk::BinaryMorphologicalClosingImageFilter<Bytes, Bytes, Kernel>>(otsu->GetOutput(), 8);
  const auto fill = After<itk::BinaryFillholeImageFilter<Bytes>>(closing->GetOutput());
  return ResultOf(After<itk::SignedMaurerDistanceMapImageFilter<Bytes, Floats>>(fill->GetOutput()));
}

inline Bytes::Pointer
FirstParts(const Shorts * input)
{
  const auto otsu = BrightPart(input);
  const auto erode = ByBall<itk::BinaryErodeImageFilter<Bytes, Bytes, Kernel>>(otsu->GetOutput(), 2);
  const auto label = After<itk::ConnectedComponentImageFilter<Bytes, Labels>>(erode->GetOutput());
  const auto threshold = After<itk::BinaryThresholdImageFilter<Labels, Bytes>>(label->GetOutput());
  threshold->SetLowerThreshold(1);
  threshold->SetUpperThreshold(20);
  return ResultOf(threshold);
}

inline Shorts::Pointer
Brightened(const Shorts * input)
{
  return ResultOf(ByBall<itk::GrayscaleDilateImageFilter<Shorts, Shorts, Kernel>>(input, 3));
}
} // namespace pipelines

#endif
