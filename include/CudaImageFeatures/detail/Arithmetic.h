// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Arithmetic_h
#define CudaImageFeatures_detail_Arithmetic_h

#include "CudaImageFeatures/detail/Validation.h"

#include <cmath>
#include <cstring>

namespace itk::CudaFeatures::detail
{
/** Operators compute in float where that keeps the tolerance, since doubles are slow on most GPUs. */
template <typename TInput, typename TOutput>
using WorkingType = std::conditional_t<FitsFloat<TInput> && std::is_same_v<TOutput, float>, float, double>;

/** a - b, rounded once, so that a large offset in the pixels costs no precision. */
template <typename TReal, typename TInput>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
Difference(TInput a, TInput b)
{
  if constexpr (sizeof(TInput) <= 2)
  {
    return static_cast<TReal>(int{ a } - int{ b });
  }
  else
  {
    return static_cast<TReal>(a) - static_cast<TReal>(b);
  }
}

/** The first derivative along `axis`, per pixel. */
template <typename TReal, typename TNeighborhood>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
CentralDifference(const TNeighborhood & at, unsigned int axis, int component = 0)
{
  const auto      next = at.Along(axis, 1, component);
  const auto      previous = at.Along(axis, -1, component);
  constexpr TReal Half = 0.5;
  // Halving first keeps a step between the largest values of opposite sign finite.
  if constexpr (IsReal<std::decay_t<decltype(next)>>)
  {
    return Half * static_cast<TReal>(next) - Half * static_cast<TReal>(previous);
  }
  else
  {
    return Half * Difference<TReal>(next, previous);
  }
}

/** The next pixel's component along `axis` minus the previous one's, optionally rounding each to float first. */
template <typename TReal, typename TNeighborhood>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
DifferenceAcross(const TNeighborhood & at, unsigned int axis, int component, bool roundToFloat)
{
  const auto next = at.Along(axis, 1, component);
  const auto previous = at.Along(axis, -1, component);
  if constexpr (!FitsFloat<std::decay_t<decltype(next)>>)
  {
    if (roundToFloat)
    {
      return Difference<TReal>(static_cast<float>(next), static_cast<float>(previous));
    }
  }
  return Difference<TReal>(next, previous);
}

/** A product that is never fused with the sum it feeds, for results that must match the CPU's to the bit. */
ITK_CUDA_FEATURES_HOST_DEVICE double
RoundedProduct(double a, double b)
{
#ifdef __CUDA_ARCH__
  return __dmul_rn(a, b);
#else
  return a * b;
#endif
}

template <typename TFloat, typename = std::enable_if_t<std::is_same_v<TFloat, float>>>
ITK_CUDA_FEATURES_HOST_DEVICE float
RoundedProduct(TFloat a, TFloat b)
{
#ifdef __CUDA_ARCH__
  return __fmul_rn(a, b);
#else
  return a * b;
#endif
}

/** The square root to within 2 units in the last place, in one instruction on a GPU. Subnormals count as 0. */
ITK_CUDA_FEATURES_HOST_DEVICE float
FastSqrt(float value)
{
#ifdef __CUDA_ARCH__
  float root;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
  return root;
#else
  return std::sqrt(value);
#endif
}

ITK_CUDA_FEATURES_HOST_DEVICE double
FastSqrt(double value)
{
  return std::sqrt(value);
}

/** This and the next two functions take a normal number, and are right to 2 units in the last place. */
ITK_CUDA_FEATURES_HOST_DEVICE float
FastInverseSqrt(float value)
{
#ifdef __CUDA_ARCH__
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
#else
  return 1 / std::sqrt(value);
#endif
}

ITK_CUDA_FEATURES_HOST_DEVICE float
FastInverse(float value)
{
#ifdef __CUDA_ARCH__
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
#else
  return 1 / value;
#endif
}

ITK_CUDA_FEATURES_HOST_DEVICE float
FastExp2(float value)
{
#ifdef __CUDA_ARCH__
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
#else
  return std::exp2(value);
#endif
}

ITK_CUDA_FEATURES_HOST_DEVICE double
FastInverseSqrt(double value)
{
  return 1 / std::sqrt(value);
}

ITK_CUDA_FEATURES_HOST_DEVICE double
FastInverse(double value)
{
  return 1 / value;
}

ITK_CUDA_FEATURES_HOST_DEVICE double
FastExp2(double value)
{
  return std::exp2(value);
}

inline constexpr double Log2OfE = 1.4426950408889634;

/** A signed integer that sorts as the value does, with -0 just below 0 and NaN beyond the infinities. */
template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE auto
SortKey(TReal value)
{
  std::conditional_t<sizeof(TReal) == 4, std::int32_t, std::int64_t> bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  using Bits = decltype(bits);
  return bits < 0 ? bits ^ static_cast<Bits>(~std::make_unsigned_t<Bits>{} >> 1) : bits;
}

ITK_CUDA_FEATURES_HOST_DEVICE double
InverseSqrt(double value)
{
#ifdef __CUDA_ARCH__
  return rsqrt(value);
#else
  return 1 / std::sqrt(value);
#endif
}

template <typename TReal, unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
Dot(const Vec<TReal, VLength> & a, const Vec<TReal, VLength> & b)
{
  TReal sum = a[0] * b[0];
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int i = 1; i < VLength; ++i)
  {
    sum += a[i] * b[i];
  }
  return sum;
}

template <typename TReal, unsigned int VDimension>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, VDimension>
                              Multiply(const Matrix<TReal, VDimension> & matrix, const Vec<TReal, VDimension> & vector)
{
  Vec<TReal, VDimension> product{};
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int row = 0; row < VDimension; ++row)
  {
    product[row] = Dot(matrix[row], vector);
  }
  return product;
}

template <typename TReal, unsigned int VDimension>
Vec<TReal, VDimension>
InverseSpacing(const Vec<double, VDimension> & spacing)
{
  Vec<TReal, VDimension> inverse{};
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    ValidateSpacing(spacing[axis], axis);
    inverse[axis] = static_cast<TReal>(1.0 / spacing[axis]);
  }
  return inverse;
}

template <typename TTo, typename TFrom, unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<TTo, VLength>
                              Cast(const Vec<TFrom, VLength> & vector)
{
  Vec<TTo, VLength> result{};
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int i = 0; i < VLength; ++i)
  {
    result[i] = static_cast<TTo>(vector[i]);
  }
  return result;
}

template <typename TTo, unsigned int VDimension>
Matrix<TTo, VDimension>
CastMatrix(const Matrix<double, VDimension> & matrix)
{
  Matrix<TTo, VDimension> result{};
  for (unsigned int row = 0; row < VDimension; ++row)
  {
    result[row] = Cast<TTo>(matrix[row]);
  }
  return result;
}
} // namespace itk::CudaFeatures::detail

#endif
