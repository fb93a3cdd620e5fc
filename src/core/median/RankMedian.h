// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_RankMedian_h
#define CudaImageFeatures_src_RankMedian_h

#include "CudaImageFeatures/detail/Executor.h"

#include <optional>

// The median of a box that is too large for a sorting network. A block sorts the cells of its tile once, halo included.
// For each coordinate along each axis, a row of bits then says which of the sorted cells a box that starts there spans.
// A pixel's box is the intersection of three such rows, and its median is the middle bit of that.
namespace itk::CudaFeatures::detail
{
/** Each side is a power of two, so that a cell's number holds its coordinates as fields of bits. */
struct RankTile
{
  static constexpr int CellsOfAThread = 16;
  static constexpr int SmallBits = 11;
  static constexpr int LargeBits = 12;
  /** A thread finds this many pixels along y together, and reads this many words of a row at once. */
  static constexpr int RunLength = 4;
  static constexpr int WordsOfALoad = 4;

  Vec<int, 3> bits;
  Vec<int, 3> radius;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Size(unsigned int axis) const
  {
    return 1 << bits[axis];
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Outputs(unsigned int axis) const
  {
    return Size(axis) - 2 * radius[axis];
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Coordinate(unsigned int cell, unsigned int axis) const
  {
    return static_cast<int>(cell >> ((axis > 0 ? bits[0] : 0) + (axis > 1 ? bits[1] : 0))) & (Size(axis) - 1);
  }

  /** The rows of bits come axis by axis. For axis 3, this is the number of them all. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  FirstRow(unsigned int axis) const
  {
    return (axis > 0 ? Size(0) : 0) + (axis > 1 ? Size(1) : 0) + (axis > 2 ? Size(2) : 0);
  }

  /** The words from one row to the next. The gap spreads the rows over the banks. */
  static constexpr int
  Pitch(int cells)
  {
    return cells / 32 + WordsOfALoad;
  }

  [[nodiscard]] int
  Cells() const
  {
    return Size(0) * Size(1) * Size(2);
  }

  /** So many tiles cover a region of this size. */
  [[nodiscard]] std::int64_t
  CountIn(const Extent & size) const
  {
    const auto along = [&](unsigned int axis) { return DivideUp<std::int64_t>(size[axis], Outputs(axis)); };
    return along(0) * along(1) * along(2);
  }

  /** The shared memory of the rows, and of the sorted cells' numbers. */
  [[nodiscard]] int
  TableBytes() const
  {
    return FirstRow(3) * Pitch(Cells()) * 4 + Cells() * 2;
  }
};

/** The quickest tile for a region of this size. Whether there is one depends on the radius alone. */
CudaImageFeatures_EXPORT std::optional<RankTile>
                         ChooseRankTile(const Vec<int, 3> & radius, const Extent & size);

/** There is no job for a box that no tile holds. */
std::optional<Job>
RankMedianJob(const Vec<int, 3> & radius, bool propagatesNaN, const Volume & input, const Volume & output);
} // namespace itk::CudaFeatures::detail

#endif
