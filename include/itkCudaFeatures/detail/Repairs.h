// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Repairs_h
#define itkCudaFeatures_detail_Repairs_h

#include "itkImageRegionConstIterator.h"
#include "itkProgressAccumulator.h"

#include <cmath>

// For the few cases in which the code of a filter's parent fails, so that the CPU gives the GPU's result there too.
namespace itk::CudaFeatures::detail
{
/** ITK's own filter, whatever factory is registered. */
template <typename TFilter>
struct WithoutFactory : TFilter
{
  using Pointer = SmartPointer<WithoutFactory>;
  itkFactorylessNewMacro(WithoutFactory);
};

/** Runs `inner` on the whole input of `outer`, whose threads and progress it shares. */
template <typename TOuter, typename TInner>
void
UpdateInside(TOuter & outer, TInner & inner)
{
  const auto input = TOuter::InputImageType::New();
  input->Graft(outer.GetInput());
  const auto progress = ProgressAccumulator::New();
  progress->SetMiniPipelineFilter(&outer);
  progress->RegisterInternalFilter(&inner, 1);
  inner.SetInput(input);
  inner.SetNumberOfWorkUnits(outer.GetNumberOfWorkUnits());
  inner.Update();
}

/** Whether the pixels are so large or so small that the squares of their differences may leave the range of a float. */
template <typename TImage>
bool
HasExtremePixels(const TImage & image)
{
  double largest = 0;
  for (ImageRegionConstIterator<TImage> it(&image, image.GetBufferedRegion()); !it.IsAtEnd(); ++it)
  {
    const double magnitude = std::abs(it.Get());
    largest = magnitude > largest && std::isfinite(magnitude) ? magnitude : largest;
  }
  return largest > 0x1p50 || (largest > 0 && largest < 0x1p-30);
}
} // namespace itk::CudaFeatures::detail

#endif
