// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Extremes_h
#define itkCudaFeatures_detail_Extremes_h

#include "CudaImageFeatures/Statistics.h"

#include <algorithm>
#include <limits>

namespace itk::CudaFeatures::detail
{
/** Extremes in the pixels' own type. They start from its finite limits, as ITK's do. */
template <typename TPixel>
struct PixelExtremes
{
  TPixel least = std::numeric_limits<TPixel>::max();
  TPixel greatest = std::numeric_limits<TPixel>::lowest();

  void
  Include(const PixelStatistics & found)
  {
    constexpr bool IsInteger = std::is_integral_v<TPixel>;
    least = std::min(least, IsInteger ? static_cast<TPixel>(found.integerMinimum) : static_cast<TPixel>(found.minimum));
    greatest =
      std::max(greatest, IsInteger ? static_cast<TPixel>(found.integerMaximum) : static_cast<TPixel>(found.maximum));
  }
};
} // namespace itk::CudaFeatures::detail

#endif
