// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Extremes_h
#define CudaImageFeatures_src_Extremes_h

#include "CudaImageFeatures/Geometry.h"

#include <cmath>

namespace itk::CudaFeatures::detail
{
/** The least and the greatest of some values, NaN left out. */
template <typename TReal>
struct Extremes
{
  TReal least = static_cast<TReal>(HUGE_VAL);
  TReal greatest = static_cast<TReal>(-HUGE_VAL);

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Include(TReal value)
  {
    least = std::fmin(least, value);
    greatest = std::fmax(greatest, value);
  }

  friend ITK_CUDA_FEATURES_HOST_DEVICE Extremes
  operator+(const Extremes & a, const Extremes & b)
  {
    return { std::fmin(a.least, b.least), std::fmax(a.greatest, b.greatest) };
  }
};
} // namespace itk::CudaFeatures::detail

#endif
