// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_MedianOperators_h
#define CudaImageFeatures_src_MedianOperators_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Arithmetic.h"
#include "core/median/SortingNetwork.h"
#include "core/stencil/Direct.h"

namespace itk::CudaFeatures::detail
{
/** The median of a cube of radius 1 or 2. Each slice across the last axis is sorted, and the pixels of a run share
 * those; then the slices are merged as far as the median needs. */
template <typename TReal, int VRadius, unsigned int VDimension>
struct SmallMedianOperator : StencilOperator<TReal, TReal, VDimension>
{
  static constexpr unsigned int Width = 2 * VRadius + 1;
  static constexpr unsigned int SliceLength = VDimension == 2 ? Width : Width * Width;
  /** Of the neighbourhood, which must fit in a thread's registers. */
  static constexpr std::size_t Words = Width * SliceLength * sizeof(TReal) / 4;
  static constexpr bool        Fits = Words <= 128;

  static constexpr bool HasFixedOffsets = false;
  static constexpr int  RunLength = Words <= 32 ? 4 : 1;
  static constexpr int  ResidentTiles = Words <= 32 ? 4 : 2;

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { VRadius, VRadius, VDimension == 3 ? VRadius : 0 };
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const TNeighborhood & at) const
  {
    const auto two = [&](int first) { return Merge(SortedSlice(at, first), SortedSlice(at, first + 1)); };
    if constexpr (VRadius == 1)
    {
      return MedianOf(two(-1), SortedSlice(at, 1));
    }
    else
    {
      const auto four = Merge(two(-2), two(0));
      return MedianOf(four, SortedSlice(at, 2));
    }
  }

private:
  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE static Vec<TReal, SliceLength>
  SortedSlice(const TNeighborhood & at, int step)
  {
    Vec<TReal, SliceLength> slice{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < SliceLength; ++i)
    {
      const int dx = static_cast<int>(i % Width) - VRadius;
      slice[i] = VDimension == 2 ? at(dx, step) : at(dx, static_cast<int>(i / Width) - VRadius, step);
    }
    return Sorted(slice);
  }
};

/** The median of any box, as a direct operator. Each pass over the box halves a range that holds the median, and then
 * shrinks it to the values that are there, so it takes about as many passes as the count of pixels has bits. */
template <typename TReal>
struct BoxMedianOperator
{
  using InputType = TReal;
  using OutputType = TReal;

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return radius;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const DirectNeighborhood<TReal> & at, TReal * output) const
  {
    const int rank = (2 * radius[0] + 1) * (2 * radius[1] + 1) * (2 * radius[2] + 1) / 2;
    TReal     pivot = at.Component(0, 0, 0);
    TReal     low = -Infinity;
    TReal     high = Infinity;
    // Bounded, since NaN breaks the counts.
    for (unsigned int pass = 0; low < high && pass < 8 * sizeof(TReal) + 2; ++pass)
    {
      const Partition parts = Divide(at, pivot);
      if (parts.atMost > rank)
      {
        low = std::fmax(low, parts.least);
        high = parts.greatestAtMost;
      }
      else
      {
        low = parts.leastAbove;
        high = std::fmin(high, parts.greatest);
      }
      pivot = Between(low, high);
    }
    *output = low;
  }

  Vec<int, 3> radius;

private:
  static constexpr auto Infinity = static_cast<TReal>(HUGE_VAL);

  struct Partition
  {
    int   atMost = 0;
    TReal least = Infinity;
    TReal greatestAtMost = -Infinity;
    TReal leastAbove = Infinity;
    TReal greatest = -Infinity;
  };

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Partition
  Divide(const DirectNeighborhood<TReal> & at, TReal pivot) const
  {
    Partition parts;
    for (int dz = -radius[2]; dz <= radius[2]; ++dz)
    {
      for (int dy = -radius[1]; dy <= radius[1]; ++dy)
      {
        const TReal * row = at.Row(dy, dz);
        for (int dx = -radius[0]; dx <= radius[0]; ++dx)
        {
          const TReal value = row[at.Column(dx)];
          parts.least = std::fmin(parts.least, value);
          parts.greatest = std::fmax(parts.greatest, value);
          parts.atMost += value <= pivot ? 1 : 0;
          parts.greatestAtMost = value <= pivot ? std::fmax(parts.greatestAtMost, value) : parts.greatestAtMost;
          parts.leastAbove = value <= pivot ? parts.leastAbove : std::fmin(parts.leastAbove, value);
        }
      }
    }
    return parts;
  }

  /** Half way in the order of all values of the type, so that outliers cost few passes; below `high`. */
  ITK_CUDA_FEATURES_HOST_DEVICE static TReal
  Between(TReal low, TReal high)
  {
    const auto a = SortKey(low);
    const auto b = SortKey(high);
    TReal      middle = 0;
    const auto key = (a & b) + ((a ^ b) >> 1);
    // The keys' mapping is its own inverse.
    std::memcpy(&middle, &key, sizeof(middle));
    const auto bits = SortKey(middle);
    std::memcpy(&middle, &bits, sizeof(middle));
    return middle < high ? middle : low;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
