// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_Wide_h
#define CudaImageFeatures_src_statistics_Wide_h

#include "CudaImageFeatures/Types.h"

namespace itk::CudaFeatures::detail
{
/** An integer in two's complement, from the lowest word on. Words have 32 bits, since shared memory adds no wider ones
 * in one step. */
template <int VWords>
struct Wide
{
  static constexpr unsigned int WordBits = 32;

  std::uint32_t words[VWords];

  [[nodiscard]] static ITK_CUDA_FEATURES_HOST_DEVICE Wide
  From(std::uint64_t value, bool isNegative = false)
  {
    Wide result{ { static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> WordBits) } };
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 2; i < VWords; ++i)
    {
      result.words[i] = isNegative ? ~0U : 0U;
    }
    return result;
  }

  /** Extends a number that is not negative. */
  template <int VMore>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Wide<VMore>
                                              Widened() const
  {
    Wide<VMore> result{};
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < VWords; ++i)
    {
      result.words[i] = words[i];
    }
    return result;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::uint64_t
                                              Low() const
  {
    return std::uint64_t{ words[1] } << WordBits | words[0];
  }

  /** This is exact if a double holds the number. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Rounded() const
  {
    double value = static_cast<std::int32_t>(words[VWords - 1]);
    ITK_CUDA_FEATURES_UNROLL
    for (int i = VWords - 2; i >= 0; --i)
    {
      value = value * 0x1p32 + words[i];
    }
    return value;
  }

  friend ITK_CUDA_FEATURES_HOST_DEVICE Wide
  operator+(Wide a, const Wide & b)
  {
    std::uint64_t carried = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < VWords; ++i)
    {
      carried = (carried >> WordBits) + a.words[i] + b.words[i];
      a.words[i] = static_cast<std::uint32_t>(carried);
    }
    return a;
  }

  friend ITK_CUDA_FEATURES_HOST_DEVICE Wide
  operator-(Wide a)
  {
    ITK_CUDA_FEATURES_UNROLL
    for (std::uint32_t & word : a.words)
    {
      word = ~word;
    }
    return a + From(1);
  }

  friend ITK_CUDA_FEATURES_HOST_DEVICE Wide
  operator*(const Wide & a, const Wide & b)
  {
    Wide product{};
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < VWords; ++i)
    {
      std::uint64_t carried = 0;
      ITK_CUDA_FEATURES_UNROLL
      for (int j = 0; j < VWords - i; ++j)
      {
        carried = (carried >> WordBits) + product.words[i + j] + std::uint64_t{ a.words[i] } * b.words[j];
        product.words[i + j] = static_cast<std::uint32_t>(carried);
      }
    }
    return product;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
