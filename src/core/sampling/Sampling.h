// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Sampling_h
#define CudaImageFeatures_src_Sampling_h

#include "CudaImageFeatures/detail/Arithmetic.h"

// Reading an image between its pixels. A position is a whole index and a small fraction, and a value is the nearest
// pixel and a small change, so that floats lose nothing to a large image or to a large offset in its values.
namespace itk::CudaFeatures::detail
{
/** This limits sizes and positions, in pixels, so that no index overflows an int or the fixed point of GridMap. */
inline constexpr int FarthestIndex = 1 << 24;
/** This limit lets the step from a pixel to any of its neighbours fit an int. */
inline constexpr std::int64_t MostComponentsOfASlice = 1 << 30;

template <unsigned int VDimension>
using PixelIndex = Vec<int, VDimension>;

template <unsigned int VDimension, typename T>
PixelIndex<VDimension>
ToPixelIndex(const Vec<T, 3> & values)
{
  PixelIndex<VDimension> index{};
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    index[axis] = static_cast<int>(values[axis]);
  }
  return index;
}

template <unsigned int VDimension>
ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                              OffsetOf(const PixelIndex<VDimension> & index, const PixelIndex<VDimension> & size)
{
  const std::int64_t inSlice = VDimension == 2 ? index[0] : index[0] + size[0] * index[1];
  const int          slicePitch = VDimension == 2 ? size[0] : size[0] * size[1];
  return inSlice + std::int64_t{ slicePitch } * index[VDimension - 1];
}

template <unsigned int VDimension>
ITK_CUDA_FEATURES_HOST_DEVICE int
PitchOf(unsigned int axis, const PixelIndex<VDimension> & size)
{
  return axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1];
}

/** A continuous index. */
template <typename TReal, unsigned int VDimension>
struct Position
{
  /** Halves round up, as in ITK. */
  PixelIndex<VDimension> nearest;
  Vec<TReal, VDimension> fraction;

  /** A step that is too long or not a number ends far outside any image. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Position
  Moved(const Vec<TReal, VDimension> & step, TReal times = 1) const
  {
    constexpr TReal Far = 4 * FarthestIndex;
    Position        moved{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const TReal distance = std::fmin(std::fmax(fraction[axis] + times * step[axis], -Far), Far);
      const TReal whole = std::floor(distance + TReal{ 0.5 });
      moved.nearest[axis] = nearest[axis] + static_cast<int>(whole);
      moved.fraction[axis] = distance - whole;
    }
    return moved;
  }
};

/** Maps a pixel of one image and a physical displacement to a position in another image. */
template <typename TReal, unsigned int VDimension>
struct GridMap
{
  /** A float is too short for an index and a double is slow on most GPUs, so floats go with fixed point. */
  static constexpr bool         IsFixedPoint = std::is_same_v<TReal, float>;
  static constexpr int          FractionBits = 38;
  static constexpr std::int64_t One = std::int64_t{ 1 } << FractionBits;
  /** The grain is as fine as a float's fraction. A point that ought to lie on a pixel, such as 3 x 1/3, then does. */
  static constexpr std::int64_t Grain = One >> 25;
  using Coordinate = std::conditional_t<IsFixedPoint, std::int64_t, double>;

  /** Whether pixels fall on pixels, `shift` further on. The two members after that are then not needed. */
  bool                           isShift;
  PixelIndex<VDimension>         shift;
  Matrix<Coordinate, VDimension> perIndex;
  Vec<Coordinate, VDimension>    first;
  Matrix<TReal, VDimension>      perDisplacement;

  ITK_CUDA_FEATURES_HOST_DEVICE Position<TReal, VDimension>
                                operator()(const PixelIndex<VDimension> & index) const
  {
    Position<TReal, VDimension> position{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      position.nearest[axis] = index[axis] + shift[axis];
    }
    if (isShift)
    {
      return position;
    }
    return InRow(RowOf(index), index[0]);
  }

  /** The part of the coordinates that all pixels in the row of `index` share. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vec<Coordinate, VDimension>
                                              RowOf(PixelIndex<VDimension> index) const
  {
    index[0] = 0;
    Vec<Coordinate, VDimension> row{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      row[axis] = first[axis] + Dot(perIndex[axis], Cast<Coordinate>(index));
      if constexpr (IsFixedPoint)
      {
        row[axis] += One / 2 + Grain / 2;
      }
    }
    return row;
  }

  /** `column` is not negative. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Position<TReal, VDimension>
                                              InRow(const Vec<Coordinate, VDimension> & row, int column) const
  {
    Position<TReal, VDimension> position{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const Coordinate coordinate = row[axis] + perIndex[axis][0] * static_cast<unsigned int>(column);
      if constexpr (IsFixedPoint)
      {
        position.nearest[axis] = static_cast<int>(coordinate >> FractionBits);
        // The 32 bits below the point, less the half that was added, are the distance from the nearest whole number.
        const auto bits = static_cast<std::uint32_t>((coordinate & -Grain) >> (FractionBits - 32));
        position.fraction[axis] = static_cast<float>(static_cast<std::int32_t>(bits ^ 0x80000000U)) * 0x1p-32F;
      }
      else
      {
        const double whole = std::floor(coordinate + 0.5);
        position.nearest[axis] = static_cast<int>(whole);
        position.fraction[axis] = coordinate - whole;
      }
    }
    return position;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE Position<TReal, VDimension>
  operator()(const PixelIndex<VDimension> & index, const Vec<TReal, VDimension> & displacement) const
  {
    return (*this)(index).Moved(Multiply(perDisplacement, displacement));
  }
};

/** An interpolated value, which is the sum of the two. */
template <typename TReal>
struct Sample
{
  TReal nearest;
  TReal change;
};

/** The pixels that a linear interpolation blends. Corner 0 is the nearest, and each bit of a corner is a step. */
template <typename TReal, unsigned int VDimension>
struct Cell
{
  const TReal *          nearest;
  PixelIndex<VDimension> steps;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  OffsetOf(int corner) const
  {
    return (corner & 1) * steps[0] + (corner >> 1 & 1) * steps[1] + (corner >> 2) * steps[VDimension - 1];
  }
};

/** With this, a Sampler's number of components is a run-time value. */
inline constexpr int AnyComponents = 0;

/** An image with VComponents adjacent components. It repeats its edge, so that no position reads outside it. */
template <typename TReal, unsigned int VDimension, int VComponents = 1>
struct Sampler
{
  const TReal *          pixels;
  PixelIndex<VDimension> size;
  int                    components = VComponents;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  Contains(const Position<TReal, VDimension> & position) const
  {
    bool inside = true;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      inside &= static_cast<unsigned int>(position.nearest[axis]) < static_cast<unsigned int>(size[axis]);
    }
    return inside;
  }

  /** The position is one that the image Contains. A neighbour with no weight is left out, so it may hold anything. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Cell<TReal, VDimension>
                                              CellAt(const Position<TReal, VDimension> & position) const
  {
    const int              stride = VComponents == AnyComponents ? components : VComponents;
    PixelIndex<VDimension> steps{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const int nearest = position.nearest[axis];
      const int pitch = PitchOf(axis, size) * stride;
      steps[axis] = position.fraction[axis] > 0 && nearest < size[axis] - 1 ? pitch
                    : position.fraction[axis] < 0 && nearest > 0            ? -pitch
                                                                            : 0;
    }
    return { pixels + OffsetOf(position.nearest, size) * stride, steps };
  }

  /** Interpolates linearly at any position. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Sample<TReal>
                                              Interpolate(Position<TReal, VDimension> position, int component = 0) const
  {
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const int inside = Clamp(position.nearest[axis], 0, size[axis] - 1);
      position.fraction[axis] = inside == position.nearest[axis] ? position.fraction[axis] : 0;
      position.nearest[axis] = inside;
    }
    return InterpolateInside(position, component);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Sample<TReal>
  InterpolateInside(const Position<TReal, VDimension> & position, int component = 0) const
  {
    constexpr int Corners = 1 << VDimension;
    const auto    cell = CellAt(position);
    const TReal * nearest = cell.nearest;
    TReal         changes[Corners]{};
    int           offset = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (int corner = 1; corner < Corners; ++corner)
    {
      offset = cell.OffsetOf(corner);
      changes[corner] = (nearest + offset)[component] - nearest[component];
    }
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (int pair = 0; pair < Corners >> (axis + 1); ++pair)
      {
        changes[pair] =
          changes[2 * pair] + (changes[2 * pair + 1] - changes[2 * pair]) * std::fabs(position.fraction[axis]);
      }
    }
    // Right on an infinite pixel, the differences are not numbers.
    return { nearest[component], offset == 0 ? 0 : changes[0] };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, VComponents>
                                              InterpolateVector(const Position<TReal, VDimension> & position) const
  {
    Vec<TReal, VComponents> vector{};
    ITK_CUDA_FEATURES_UNROLL
    for (int component = 0; component < VComponents; ++component)
    {
      const Sample<TReal> sample = Interpolate(position, component);
      vector[component] = sample.nearest + sample.change;
    }
    return vector;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
