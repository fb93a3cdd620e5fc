// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_MedianOperators_h
#define CudaImageFeatures_src_MedianOperators_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Arithmetic.h"
#include "core/median/SortingNetwork.h"
#include "core/stencil/Direct.h"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
/** The median of 1, 3 or 5 slices of VLength pixels, which `pixel(slice, i)` gives. The slices count from the middle
 * one. Each is sorted, and then they are merged as far as the median needs, with the first or the last one set aside.
 */
template <typename TPixel, int VSlices, unsigned int VLength, typename TPixelAt>
ITK_CUDA_FEATURES_HOST_DEVICE TPixel
MedianOfSlices(const TPixelAt & pixel, bool propagatesNaN, bool setsFirstAside = false)
{
  using Value = WorkingType<TPixel, float>;
  // Minima and maxima pass over NaN. A sum of magnitudes does not, and runs on units that they leave idle.
  Value      magnitudes = 0;
  const auto one = [&](int step) {
    Vec<Value, VLength> slice{};
    Value               sum = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < VLength; ++i)
    {
      slice[i] = pixel(step, static_cast<int>(i));
      sum = i == 0 ? std::fabs(slice[i]) : sum + std::fabs(slice[i]);
    }
    magnitudes += sum;
    return Sorted<!IsReal<TPixel>>(slice);
  };
  constexpr int               Reach = VSlices / 2;
  [[maybe_unused]] const auto two = [&](int first) { return Merge(one(first), one(first + 1)); };
  [[maybe_unused]] const int  first = setsFirstAside ? 1 - Reach : -Reach;
  const auto                  aside = one(setsFirstAside ? -Reach : Reach);
  Value                       median = aside[VLength / 2];
  if constexpr (VSlices == 3)
  {
    median = MedianOf(two(first), aside);
  }
  else if constexpr (VSlices == 5)
  {
    median = MedianOf(Merge(two(first), two(first + 2)), aside);
  }
  return static_cast<TPixel>(IsReal<TPixel> && propagatesNaN && std::isnan(magnitudes) ? magnitudes : median);
}

/** The median of a small box with these radii. The pixels of a run share their sorted slices across the last axis. */
template <typename TPixel, int... VRadii>
struct FixedMedianOperator : StencilOperator<TPixel, TPixel, sizeof...(VRadii)>
{
  static constexpr int  Pixels = ((2 * VRadii + 1) * ...);
  static constexpr bool HasFixedOffsets = false;
  static constexpr bool FitsRegisters = Pixels * sizeof(TPixel) <= 128;
  static constexpr int  RunLength = sizeof(TPixel) <= 2 ? 8 : FitsRegisters ? 4 : 1;
  static constexpr int  ResidentTiles = FitsRegisters ? 4 : 2;

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return Vec<int, 3>{ { VRadii... } };
  }

  /** Two integers of a run also share their merged slices. For reals, the result beside a NaN would then depend on
   * where the run starts. */
  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TPixel
  operator()(const TNeighborhood & at, int placeInRun = 1) const
  {
    constexpr int Radii[] = { VRadii... };
    constexpr int AlongX = Radii[0];
    constexpr int AlongY = Radii[1];
    constexpr int Slices = 2 * Radii[sizeof...(VRadii) - 1] + 1;
    const auto    pixel = [&](int slice, int i) {
      const int dx = i % (2 * AlongX + 1) - AlongX;
      return sizeof...(VRadii) == 2 ? at(dx, slice) : at(dx, i / (2 * AlongX + 1) - AlongY, slice);
    };
    return MedianOfSlices<TPixel, Slices, Pixels / Slices>(
      pixel, propagatesNaN, !IsReal<TPixel> && placeInRun % 2 == 0);
  }

  bool propagatesNaN = false;
};

/** The median of a rectangle of 3 x 1 to 5 x 5 pixels along any two axes. A 2D image is a volume of one slice. */
template <typename TPixel>
struct FlatMedianOperator : StencilOperator<TPixel, TPixel, 3>
{
  static constexpr bool HasFixedOffsets = false;
  static constexpr int  RunLength = 1;
  static constexpr int  ResidentTiles = sizeof(TPixel) <= 4 ? 4 : 2;

  static bool
  Takes(const Vec<int, 3> & box)
  {
    return std::min({ box[0], box[1], box[2] }) == 0 && std::max({ box[0], box[1], box[2] }) <= 2;
  }

  FlatMedianOperator(const Vec<int, 3> & box, bool keepsNaN)
    : propagatesNaN(keepsNaN)
  {
    Vec<unsigned int, 3> order{ 0, 1, 2 };
    std::stable_sort(order.values, order.values + 3, [&box](auto a, auto b) { return box[a] > box[b]; });
    axes = { order[0], order[1] };
    radii = { box[order[0]], box[order[1]] };
  }

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    Vec<int, 3> radius{};
    radius[axes[0]] = radii[0];
    radius[axes[1]] = radii[1];
    return radius;
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TPixel
  operator()(const TNeighborhood & at) const
  {
    if (radii[0] == 2)
    {
      return radii[1] == 2 ? Of<2, 2>(at) : radii[1] == 1 ? Of<2, 1>(at) : Of<2, 0>(at);
    }
    return radii[1] == 1 ? Of<1, 1>(at) : Of<1, 0>(at);
  }

  /** The longer side comes first. */
  Vec<unsigned int, 2> axes{};
  Vec<int, 2>          radii{};
  bool                 propagatesNaN;

private:
  template <int VLong, int VShort, typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TPixel
  Of(const TNeighborhood & at) const
  {
    const auto pixel = [&](int slice, int i) { return Diagonal(at, axes[0], i - VLong, axes[1], slice); };
    return MedianOfSlices<TPixel, 2 * VShort + 1, 2 * VLong + 1>(pixel, propagatesNaN);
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
