// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Lines_h
#define CudaImageFeatures_src_Lines_h

#include "CudaImageFeatures/detail/StencilPlan.h"
#include "core/gaussian/Segment.h"
#include "core/gaussian/Tuning.h"

// How the lines of a pass lie in memory, and how they are shared out among blocks.
namespace itk::CudaFeatures::detail
{
/** Divides any value below 2^31 with one multiplication. */
struct Divisor
{
  unsigned int divisor = 1;
  unsigned int multiplier = 1;
  unsigned int shift = 0;

  Divisor() = default;

  explicit Divisor(unsigned int value)
    : divisor(value)
  {
    while ((1U << shift) < divisor)
    {
      ++shift;
    }
    multiplier = static_cast<unsigned int>((std::uint64_t{ (1U << shift) - divisor } << 32) / divisor + 1);
  }

  /** The quotient and the remainder. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vec<int, 2>
                                              Divide(unsigned int value) const
  {
    const unsigned int quotient =
      (static_cast<unsigned int>(std::uint64_t{ value } * multiplier >> 32) + value) >> shift;
    return { static_cast<int>(quotient), static_cast<int>(value - quotient * divisor) };
  }
};

/** The elements between the samples of a line, and between groups of lines. */
struct Steps
{
  int          sample;
  std::int64_t group;
};

/** The lines along one axis. They come in groups that start side by side: a pixel's components for x, else a row. */
struct Lines
{
  int     count;
  Divisor byGroup;
  /** The lines of a group that exist. The others are padding, which keeps each group aligned. */
  int columns;
  int length;
  /** A line has `spans` of `segments` each. Past its end it repeats its last sample, which is ITK's boundary. */
  int spans;
  int segments;
};

/** Spans and segments depend on the length alone, so that cutting a volume changes no bit. */
CudaImageFeatures_EXPORT Lines
LinesAlong(unsigned int axis, const Extent & size, int components, bool padsGroups = false);

/** Returns the steps in a buffer of this size. */
CudaImageFeatures_EXPORT Steps
StepsAlong(unsigned int axis, const Extent & size, int components);

/** What a span of a long line hands to the others. */
template <typename TReal>
struct Carry
{
  /** The forward and the backward state first hold what leaves the span by itself, and later what enters it. */
  Vec<State<TReal>, 2> states;
  /** These are the levels of the span's first and last segment. */
  Vec<TReal, 2> levels;
  /** The last value that it is fed. That may depend on the next span, which a pass in place overwrites. */
  TReal last;
};

inline std::size_t
CarryBytes(const Lines & lines, std::size_t fields)
{
  return lines.spans == 1 ? 0 : fields * lines.count * lines.spans * sizeof(Carry<double>);
}

/** The part of a block's shared memory through which its segments exchange states. A track is a line of a field. */
struct RelayShape
{
  int tracks;
  int segments;

  /** The pitch is odd, so that neither neighbouring tracks nor neighbouring segments share a bank. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Pitch() const
  {
    return tracks | 1;
  }

  /** Each slot has two states and a level. Each track has a spare one at either end. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Slots() const
  {
    return Pitch() * (segments + 2);
  }
};

/** Where a sample of a field lies in the tile of a block that goes along rows. The gaps spread segments over banks. */
ITK_CUDA_FEATURES_HOST_DEVICE constexpr int
CellOf(unsigned int sample)
{
  return static_cast<int>(sample + sample / WarpSize * 4);
}

/** The cells between the fields of that tile. The gap spreads the fields of a pixel over banks. */
ITK_CUDA_FEATURES_HOST_DEVICE constexpr int
FieldPitch(int threadsOfField)
{
  return CellOf(threadsOfField * SegmentLength) + 12;
}

/** A segment's first element and its line's last, counted from the start of the tile's first group. */
struct alignas(8) Reach
{
  int first;
  int last;
};

/** A block takes one span of `lines` lines, and each thread one or more of its segments. */
struct TileShape
{
  int lines;
  /** Where a block has several fields, each has whole warps. */
  int threadsOfField;
  int sharedBytes;
};

/** Shapes the tile of a block that takes one field and goes across its lines. */
CudaImageFeatures_EXPORT TileShape
ColumnTile(const Lines & lines, const GaussianTuning::Policy & policy);

/** Shapes the tile of a block that takes all the fields and goes along x. */
CudaImageFeatures_EXPORT TileShape
RowTile(const Lines & lines, int fields, const GaussianTuning::Policy & policy);
} // namespace itk::CudaFeatures::detail

#endif
