// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_FloatPair_h
#define CudaImageFeatures_detail_FloatPair_h

#include "CudaImageFeatures/detail/Arithmetic.h"

// Sums and products of floats that keep their rounding errors (Dekker 1971, Knuth's TwoSum), for results that ITK
// computes in double and that must come out the same. On most GPUs ten operations in float cost less than one in
// double.
namespace itk::CudaFeatures::detail
{
/** The sum of the two, where `low` is far smaller. */
struct FloatPair
{
  float high;
  float low;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  Rounded() const
  {
    // An infinite sum has NaN for its error.
    return std::isfinite(high) ? high + low : high;
  }
};

inline FloatPair
Split(double value)
{
  const auto high = static_cast<float>(value);
  return { high, std::isfinite(high) ? static_cast<float>(value - high) : 0 };
}

ITK_CUDA_FEATURES_HOST_DEVICE FloatPair
ExactSum(float a, float b)
{
  const float sum = a + b;
  const float fromB = sum - a;
  return { sum, (a - (sum - fromB)) + (b - fromB) };
}

ITK_CUDA_FEATURES_HOST_DEVICE FloatPair
ExactProduct(float a, float b)
{
  const float product = RoundedProduct(a, b);
  return { product, std::fma(a, b, -product) };
}

ITK_CUDA_FEATURES_HOST_DEVICE FloatPair
operator+(const FloatPair & a, float b)
{
  const FloatPair sum = ExactSum(a.high, b);
  return { sum.high, sum.low + a.low };
}

ITK_CUDA_FEATURES_HOST_DEVICE FloatPair
operator+(const FloatPair & a, const FloatPair & b)
{
  const FloatPair sum = a + b.high;
  return { sum.high, sum.low + b.low };
}

ITK_CUDA_FEATURES_HOST_DEVICE FloatPair
operator*(const FloatPair & a, float b)
{
  const FloatPair product = ExactProduct(a.high, b);
  return { product.high, std::fma(a.low, b, product.low) };
}

ITK_CUDA_FEATURES_HOST_DEVICE FloatPair
operator*(const FloatPair & a, const FloatPair & b)
{
  const FloatPair product = a * b.high;
  return { product.high, std::fma(a.high, b.low, product.low) };
}

/** Whether all that lies within `error` of `value` rounds to the same float. */
ITK_CUDA_FEATURES_HOST_DEVICE bool
RoundsAlike(const FloatPair & value, float error)
{
  return value.high + (value.low - error) == value.high + (value.low + error);
}

/** previous - 2 center + next, to within a rounding of the result, however much of it cancels. */
ITK_CUDA_FEATURES_HOST_DEVICE float
SecondDifference(float previous, float center, float next)
{
  // The sum is taken in halves, so that a plateau at the end of the range stays finite.
  const FloatPair mean = ExactSum(0.5F * previous, 0.5F * next);
  return 2 * FloatPair{ mean.high - center, mean.low }.Rounded();
}

ITK_CUDA_FEATURES_HOST_DEVICE double
SecondDifference(double previous, double center, double next)
{
  return previous - 2 * center + next;
}
} // namespace itk::CudaFeatures::detail

#endif
