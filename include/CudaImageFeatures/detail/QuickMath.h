// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_QuickMath_h
#define CudaImageFeatures_detail_QuickMath_h

#include "CudaImageFeatures/Types.h"

#include <cmath>

// Functions that a GPU has one instruction for, good to 2 units in the last place. Subnormals count as 0.
namespace itk::CudaFeatures::detail
{
ITK_CUDA_FEATURES_HOST_DEVICE float
QuickInverse(float value)
{
#ifdef __CUDA_ARCH__
  float inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
  return inverse;
#else
  return 1 / value;
#endif
}

ITK_CUDA_FEATURES_HOST_DEVICE float
QuickInverseSqrt(float value)
{
#ifdef __CUDA_ARCH__
  float inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
  return inverse;
#else
  return 1 / std::sqrt(value);
#endif
}

/** The rounding of its argument adds |value| units in the last place. */
ITK_CUDA_FEATURES_HOST_DEVICE float
QuickExp(float value)
{
#ifdef __CUDA_ARCH__
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(value * 1.44269504F));
  return power;
#else
  return std::exp(value);
#endif
}
} // namespace itk::CudaFeatures::detail

#endif
