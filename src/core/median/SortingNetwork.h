// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_SortingNetwork_h
#define CudaImageFeatures_src_SortingNetwork_h

#include "CudaImageFeatures/Geometry.h"

#include <cmath>

// Batcher's odd-even merge, unrolled into minima and maxima of registers. The compiler drops those that a caller's
// result does not depend on.
namespace itk::CudaFeatures::detail
{
/** `VLength` values, from `VFirst` on and `VStep` apart. */
template <unsigned int VLength, unsigned int VFirst, unsigned int VStep, typename T, unsigned int VWhole>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<T, VLength>
                              Slice(const Vec<T, VWhole> & values)
{
  Vec<T, VLength> part{};
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int i = 0; i < VLength; ++i)
  {
    part[i] = values[VFirst + i * VStep];
  }
  return part;
}

/** VAreWhole says that the values are whole numbers whose sums are exact. The greater then comes from two additions,
 * which a GPU runs beside its minima. That pays where both results are needed. */
template <bool VAreWhole, typename T>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<T, 2>
                              InOrder(T a, T b)
{
  const T lesser = std::fmin(a, b);
  return { lesser, VAreWhole ? a + b - lesser : std::fmax(a, b) };
}

template <bool VAreWhole = false, typename T, unsigned int VFirst, unsigned int VSecond>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<T, VFirst + VSecond>
                              Merge(const Vec<T, VFirst> & a, const Vec<T, VSecond> & b)
{
  if constexpr (VFirst < VSecond)
  {
    return Merge<VAreWhole>(b, a);
  }
  else if constexpr (VFirst == 1)
  {
    return InOrder<VAreWhole>(a[0], b[0]);
  }
  else
  {
    constexpr unsigned int Evens = (VFirst + 1) / 2 + (VSecond + 1) / 2;
    constexpr unsigned int Odds = VFirst + VSecond - Evens;
    const Vec<T, Evens> evens = Merge<VAreWhole>(Slice<(VFirst + 1) / 2, 0, 2>(a), Slice<(VSecond + 1) / 2, 0, 2>(b));
    Vec<T, Odds>        odds{};
    if constexpr (VSecond == 1)
    {
      odds = Slice<Odds, 1, 2>(a);
    }
    else
    {
      odds = Merge<VAreWhole>(Slice<VFirst / 2, 1, 2>(a), Slice<VSecond / 2, 1, 2>(b));
    }
    Vec<T, VFirst + VSecond> merged{ evens[0] };
    merged[VFirst + VSecond - 1] = Evens > Odds ? evens[Evens - 1] : odds[Odds - 1];
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < Min(Odds, Evens - 1); ++i)
    {
      const Vec<T, 2> pair = InOrder<VAreWhole>(odds[i], evens[i + 1]);
      merged[2 * i + 1] = pair[0];
      merged[2 * i + 2] = pair[1];
    }
    return merged;
  }
}

template <bool VAreWhole = false, typename T, unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE Vec<T, VLength>
                              Sorted(const Vec<T, VLength> & values)
{
  if constexpr (VLength == 1)
  {
    return values;
  }
  else
  {
    constexpr unsigned int Half = VLength / 2;
    return Merge<VAreWhole>(Sorted<VAreWhole>(Slice<Half, 0, 1>(values)),
                            Sorted<VAreWhole>(Slice<VLength - Half, Half, 1>(values)));
  }
}

/** The median of two sorted lists together, of which `many` holds more than half. */
template <typename T, unsigned int VMany, unsigned int VFew>
ITK_CUDA_FEATURES_HOST_DEVICE T
MedianOf(const Vec<T, VMany> & many, const Vec<T, VFew> & few)
{
  // The least, over all ways to take the lower half from the fronts of both, of the greatest value taken.
  constexpr unsigned int Rank = (VMany + VFew) / 2;
  T                      median = many[Rank];
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int i = 0; i < VFew; ++i)
  {
    median = std::fmin(median, std::fmax(few[i], many[Rank - 1 - i]));
  }
  return median;
}
} // namespace itk::CudaFeatures::detail

#endif
