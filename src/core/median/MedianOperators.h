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
  /** The neighbourhood takes this many words, which must fit in a thread's registers. */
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
    // Minima and maxima pass over NaN. A sum of magnitudes does not, and runs on units that they leave idle.
    TReal      magnitudes = 0;
    const auto one = [&](int step) {
      const Vec<TReal, SliceLength> slice = SliceAt(at, step);
      magnitudes += SumOfMagnitudes(slice);
      return Sorted(slice);
    };
    const auto two = [&](int first) { return Merge(one(first), one(first + 1)); };
    TReal      median = 0;
    if constexpr (VRadius == 1)
    {
      median = MedianOf(two(-1), one(1));
    }
    else
    {
      const auto four = Merge(two(-2), two(0));
      median = MedianOf(four, one(2));
    }
    return propagatesNaN && std::isnan(magnitudes) ? magnitudes : median;
  }

  bool propagatesNaN = false;

private:
  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE static Vec<TReal, SliceLength>
  SliceAt(const TNeighborhood & at, int step)
  {
    Vec<TReal, SliceLength> slice{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < SliceLength; ++i)
    {
      const int dx = static_cast<int>(i % Width) - VRadius;
      slice[i] = VDimension == 2 ? at(dx, step) : at(dx, static_cast<int>(i / Width) - VRadius, step);
    }
    return slice;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE static TReal
  SumOfMagnitudes(const Vec<TReal, SliceLength> & slice)
  {
    TReal sum = std::fabs(slice[0]);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 1; i < SliceLength; ++i)
    {
      sum += std::fabs(slice[i]);
    }
    return sum;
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
    TReal     low = Infinity;
    TReal     high = -Infinity;
    TReal     magnitudes = 0;
    ForEachInBox(at, [&](TReal value) {
      low = std::fmin(low, value);
      high = std::fmax(high, value);
      magnitudes += std::fabs(value);
    });
    if (std::isnan(magnitudes) && (propagatesNaN || high < low))
    {
      *output = magnitudes;
      return;
    }
    const TReal center = at.Component(0, 0, 0);
    for (TReal pivot = center < high ? center : Between(low, high); low < high; pivot = Between(low, high))
    {
      int   atMost = 0;
      TReal greatestAtMost = -Infinity;
      TReal leastAbove = Infinity;
      ForEachInBox(at, [&](TReal value) {
        atMost += value <= pivot ? 1 : 0;
        greatestAtMost = value <= pivot ? std::fmax(greatestAtMost, value) : greatestAtMost;
        leastAbove = value <= pivot ? leastAbove : std::fmin(leastAbove, value);
      });
      low = atMost > rank ? low : leastAbove;
      high = atMost > rank ? greatestAtMost : high;
    }
    *output = low;
  }

  Vec<int, 3> radius;
  bool        propagatesNaN;

private:
  static constexpr auto Infinity = static_cast<TReal>(HUGE_VAL);

  template <typename TVisit>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  ForEachInBox(const DirectNeighborhood<TReal> & at, const TVisit & visit) const
  {
    for (int dz = -radius[2]; dz <= radius[2]; ++dz)
    {
      for (int dy = -radius[1]; dy <= radius[1]; ++dy)
      {
        const TReal * row = at.Row(dy, dz);
        for (int dx = -radius[0]; dx <= radius[0]; ++dx)
        {
          visit(row[at.Column(dx)]);
        }
      }
    }
  }

  /** Returns a value below `high`, half way in the order of all the type's values, so that outliers cost few passes. */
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
