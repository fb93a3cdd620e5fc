// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Exponents_h
#define CudaImageFeatures_detail_Exponents_h

#include "CudaImageFeatures/detail/Arithmetic.h"

#include <cstring>

// Squares of floats overflow above 1e19 and vanish below 1e-19. These take a power of two out first and put it back
// afterwards, which is exact, and they run no double instruction where they can avoid one.
namespace itk::CudaFeatures::detail
{
template <typename TTo, typename TFrom>
ITK_CUDA_FEATURES_HOST_DEVICE TTo
BitCast(TFrom from)
{
  static_assert(sizeof(TTo) == sizeof(TFrom));
  TTo to;
  memcpy(&to, &from, sizeof(to));
  return to;
}

/** Says where the bits of a real keep its exponent. */
template <typename TReal>
struct RealFormat
{
  using Bits = std::conditional_t<std::is_same_v<TReal, float>, std::uint32_t, std::uint64_t>;
  static constexpr int FractionBits = std::is_same_v<TReal, float> ? 23 : 52;
  static constexpr int Bias = std::is_same_v<TReal, float> ? 127 : 1023;
};

/** Returns -Bias for zero and subnormals, and Bias + 1 for what is not finite. */
template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE int
ExponentOf(TReal value)
{
  using Format = RealFormat<TReal>;
  return static_cast<int>(BitCast<typename Format::Bits>(value) >> Format::FractionBits & (2 * Format::Bias + 1)) -
         Format::Bias;
}

/** The exponent must be that of a normal number. */
template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
PowerOfTwo(int exponent)
{
  using Format = RealFormat<TReal>;
  return BitCast<TReal>(static_cast<typename Format::Bits>(exponent + Format::Bias) << Format::FractionBits);
}

/** value / 2^exponent as a float, in integer arithmetic. What would be subnormal becomes zero. */
ITK_CUDA_FEATURES_HOST_DEVICE float
Narrowed(double value, int exponent = 0)
{
  const auto          bits = BitCast<std::uint64_t>(value);
  const int           own = ExponentOf(value);
  const int           field = own - exponent + RealFormat<float>::Bias;
  const std::uint32_t fraction = static_cast<std::uint32_t>(bits >> 28) & 0xFFFFFFU; // One more bit, to round by.
  const std::uint32_t infinity = 0x7F800000U;
  const std::uint32_t magnitude = own > RealFormat<double>::Bias                   ? infinity | fraction >> 1
                                  : own == -RealFormat<double>::Bias || field <= 0 ? 0
                                  : field >= 0xFF                                  ? infinity
                                                  : (static_cast<std::uint32_t>(field) << 23) + (fraction + 1) / 2;
  return BitCast<float>(magnitude | (static_cast<std::uint32_t>(bits >> 32) & 0x80000000U));
}

ITK_CUDA_FEATURES_HOST_DEVICE float
Narrowed(float value, int exponent)
{
  return value * PowerOfTwo<float>(-exponent);
}

/** The exponent that brings the largest of the values near 1, kept where both it and its negative are normal. */
template <typename TReal, unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE int
CommonExponent(const Vec<TReal, VLength> & values)
{
  constexpr int Most = RealFormat<TReal>::Bias - 1;
  int           exponent = -Most;
  if constexpr (std::is_same_v<TReal, float>)
  {
    float largest = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < VLength; ++i)
    {
      largest = std::fmax(largest, std::fabs(values[i]));
    }
    exponent = Max(exponent, ExponentOf(largest));
  }
  else
  {
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < VLength; ++i)
    {
      exponent = Max(exponent, ExponentOf(values[i]));
    }
  }
  return Min(exponent, +Most);
}

template <typename TReal, unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<float, VLength>
                              Narrowed(const Vec<TReal, VLength> & values, int exponent)
{
  Vec<float, VLength> result{};
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int i = 0; i < VLength; ++i)
  {
    result[i] = Narrowed(values[i], exponent);
  }
  return result;
}

/** value x 2^exponent. For a float the exponent may be anything, and for a double any CommonExponent. */
template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
TimesPowerOfTwo(float value, int exponent)
{
  if constexpr (std::is_same_v<TReal, float>)
  {
    constexpr int Most = 2 * (RealFormat<float>::Bias - 1);
    const int     whole = Max(-Most, Min(exponent, +Most));
    return value * PowerOfTwo<float>(whole >> 1) * PowerOfTwo<float>(whole - (whole >> 1));
  }
  else
  {
    return value * PowerOfTwo<double>(exponent);
  }
}

/** The Euclidean norm, over the whole range of a float. */
template <unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE float
ScaledNorm(const Vec<float, VLength> & vector)
{
  if (const float square = Dot(vector, vector); square > 1e-30F && square < 1e38F)
  {
    return FastSqrt(square);
  }
  const int                 exponent = CommonExponent(vector);
  const Vec<float, VLength> scaled = Narrowed(vector, exponent);
  return FastSqrt(Dot(scaled, scaled)) * PowerOfTwo<float>(exponent);
}
} // namespace itk::CudaFeatures::detail

#endif
