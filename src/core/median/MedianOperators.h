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
/** The median of an odd number of sorted lists: `aside`, and the others from `merged` on. */
template <int VLists, typename T, unsigned int VLength>
ITK_CUDA_FEATURES_HOST_DEVICE T
MedianOfSorted([[maybe_unused]] const Vec<T, VLength> * merged, const Vec<T, VLength> & aside)
{
  if constexpr (VLists == 1)
  {
    return aside[VLength / 2];
  }
  else if constexpr (VLists == 3)
  {
    return MedianOf(Merge(merged[0], merged[1]), aside);
  }
  else
  {
    return MedianOf(Merge(Merge(merged[0], merged[1]), Merge(merged[2], merged[3])), aside);
  }
}

/** The medians of a run of boxes, each a slice further than the last. A box has 1, 3 or 5 slices of VLength pixels,
 * which `pixel(slice, i)` gives, counting from the middle of the first box. Each slice is sorted once, and then they
 * are merged as far as a median needs. */
template <int VSlices, unsigned int VLength, typename TPixel, int VRun, typename TPixelAt>
ITK_CUDA_FEATURES_HOST_DEVICE void
FindMedians(const TPixelAt & pixel, bool propagatesNaN, TPixel (&medians)[VRun])
{
  using Value = WorkingType<TPixel, float>;
  Vec<Vec<Value, VLength>, VRun + VSlices - 1> sorted{};
  // Minima and maxima pass over NaN. A sum of magnitudes does not, and runs on units that they leave idle.
  Vec<Value, VRun + VSlices - 1> magnitudes{};
  ITK_CUDA_FEATURES_UNROLL
  for (int last = 0; last < VRun + VSlices - 1; ++last)
  {
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < VLength; ++i)
    {
      sorted[last][i] = pixel(last - VSlices / 2, static_cast<int>(i));
      magnitudes[last] += std::fabs(sorted[last][i]);
    }
    sorted[last] = Sorted<!IsReal<TPixel>>(sorted[last]);
    if (const int k = last - (VSlices - 1); k >= 0)
    {
      // Two integers also share their merged slices. For reals, the result beside a NaN would then depend on the cut.
      const bool  setsFirstAside = !IsReal<TPixel> && k % 2 == 0;
      const Value median =
        MedianOfSorted<VSlices>(sorted.values + (setsFirstAside ? k + 1 : k), sorted[setsFirstAside ? k : last]);
      Value sum = magnitudes[k];
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 1; i < VSlices; ++i)
      {
        sum += magnitudes[k + i];
      }
      medians[k] = static_cast<TPixel>(IsReal<TPixel> && (propagatesNaN & std::isnan(sum)) ? sum : median);
    }
  }
}

/** The median of a small box with these radii. The pixels of a run share their sorted slices across the last axis. */
template <typename TPixel, int... VRadii>
struct FixedMedianOperator : StencilOperator<TPixel, TPixel, sizeof...(VRadii)>
{
  static constexpr int  Pixels = ((2 * VRadii + 1) * ...);
  static constexpr bool HasFixedOffsets = false;
  static constexpr bool FitsRegisters = Pixels * sizeof(TPixel) <= 27 * sizeof(float);
  static constexpr int  RunLength = sizeof(TPixel) <= 2 ? 8 : FitsRegisters ? 4 : 1;
  static constexpr int  ResidentTiles = FitsRegisters ? 4 : 2;

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return Vec<int, 3>{ { VRadii... } };
  }

  template <typename TNeighborhood, int VRun>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const TNeighborhood & at, TPixel (&run)[VRun]) const
  {
    constexpr int Radii[] = { VRadii... };
    constexpr int AlongX = Radii[0];
    constexpr int AlongY = Radii[1];
    constexpr int Slices = 2 * Radii[sizeof...(VRadii) - 1] + 1;
    const auto    pixel = [&](int slice, int i) {
      const int dx = i % (2 * AlongX + 1) - AlongX;
      return sizeof...(VRadii) == 2 ? at(dx, slice) : at(dx, i / (2 * AlongX + 1) - AlongY, slice);
    };
    FindMedians<Slices, Pixels / Slices>(pixel, propagatesNaN, run);
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TPixel
  operator()(const TNeighborhood & at) const
  {
    TPixel median[1];
    (*this)(at, median);
    return median[0];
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
    TPixel     median[1];
    FindMedians<2 * VShort + 1, 2 * VLong + 1>(pixel, propagatesNaN, median);
    return median[0];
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
