// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_Tallies_h
#define CudaImageFeatures_src_statistics_Tallies_h

#include "CudaImageFeatures/Statistics.h"
#include "core/statistics/Keys.h"
#include "core/statistics/Wide.h"

// A tally totals the pixels of a run, which have one label. Totals hold only sums and maxima of integers, so the order
// in which they are merged does not show, and zero bytes are their neutral value.
//
// Each thread has a copy of the tally. It calls Start with the label and its row of the table, Include with the value
// of each pixel if the tally ReadsValues, and then Finish.
namespace itk::CudaFeatures::detail
{
/** Many threads may add to one total at once. Each passes on the carries that it causes. */
template <int VWords>
ITK_CUDA_FEATURES_HOST_DEVICE void
Accumulate(Wide<VWords> & total, const Wide<VWords> & part)
{
#ifdef __CUDA_ARCH__
  std::uint64_t carried = 0;
  ITK_CUDA_FEATURES_UNROLL
  for (int i = 0; i < VWords; ++i)
  {
    carried = (carried >> part.WordBits) + part.words[i];
    if (const auto word = static_cast<std::uint32_t>(carried); word != 0)
    {
      carried += atomicAdd(total.words + i, word);
    }
  }
#else
  total = total + part;
#endif
}

template <typename T>
ITK_CUDA_FEATURES_HOST_DEVICE void
Raise(T & greatest, T value)
{
  // The maximum only grows, so a stale reading of it is safe.
  if (greatest < value)
  {
#ifdef __CUDA_ARCH__
    atomicMax(reinterpret_cast<std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned int> *>(&greatest),
              value);
#else
    greatest = value;
#endif
  }
}

/** Pixels that follow each other along y. */
struct PixelRun
{
  Vec<std::uint32_t, 3> start;
  std::uint32_t         length;
};

/** Counts all pixels or, if `onlyMatches`, those whose value is their label. */
struct CountTally
{
  using Total = Wide<2>;
  static constexpr bool ReadsValues = true;

  bool          onlyMatches = false;
  Key           label = 0;
  std::uint32_t matches = 0;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Start(Key ofRun, int)
  {
    label = ofRun;
    matches = 0;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Include(Key value)
  {
    matches += value == label ? 1 : 0;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Total
  Finish(const PixelRun & run) const
  {
    return Total::From(onlyMatches ? matches : run.length);
  }
};

struct Shape
{
  Wide<2>         count;
  Vec<Wide<2>, 3> indexSums;
  /** The bits of a minimum are inverted, which makes it a maximum. */
  Vec<std::uint32_t, 3> invertedFirst;
  Vec<std::uint32_t, 3> last;

  friend ITK_CUDA_FEATURES_HOST_DEVICE void
  Accumulate(Shape & total, const Shape & part)
  {
    Accumulate(total.count, part.count);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      Accumulate(total.indexSums[axis], part.indexSums[axis]);
      Raise(total.invertedFirst[axis], part.invertedFirst[axis]);
      Raise(total.last[axis], part.last[axis]);
    }
  }
};

struct ShapeTally
{
  using Total = Shape;
  static constexpr bool ReadsValues = false;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Start(Key, int)
  {}

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Include(Key)
  {}

  [[nodiscard]] static ITK_CUDA_FEATURES_HOST_DEVICE Total
  Finish(const PixelRun & run)
  {
    Shape shape{};
    shape.count = Wide<2>::From(run.length);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      shape.invertedFirst[axis] = ~run.start[axis];
      shape.last[axis] = run.start[axis] + (axis == 1 ? run.length - 1 : 0);
      shape.indexSums[axis] = Wide<2>::From((std::uint64_t{ run.start[axis] } + shape.last[axis]) * run.length / 2);
    }
    return shape;
  }
};

/** The extremes of some keys, as KeyCoding::Ordered gives them. */
struct KeyRange
{
  std::uint64_t invertedLeast;
  std::uint64_t greatest;
  std::uint32_t hasLeftOut;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsEmpty() const
  {
    return ~invertedLeast > greatest;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vec<Key, 2>
                                              Keys(const KeyCoding & coding) const
  {
    return { coding.KeyOfOrdered(~invertedLeast), coding.KeyOfOrdered(greatest) };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vec<double, 2>
                                              Values(const KeyCoding & coding) const
  {
    const Vec<Key, 2> keys = Keys(coding);
    return IsEmpty() ? Vec<double, 2>{ HUGE_VAL, -HUGE_VAL }
                     : Vec<double, 2>{ coding.ValueOf(keys[0]), coding.ValueOf(keys[1]) };
  }

  friend ITK_CUDA_FEATURES_HOST_DEVICE void
  Accumulate(KeyRange & total, const KeyRange & part)
  {
    Raise(total.invertedLeast, part.invertedLeast);
    Raise(total.greatest, part.greatest);
    Raise(total.hasLeftOut, part.hasLeftOut);
  }
};

/** Leaves NaN out, and the infinities too if `onlyFinite`. */
struct RangeTally
{
  using Total = KeyRange;
  static constexpr bool ReadsValues = true;

  explicit RangeTally(ScalarType type, bool onlyFinite = false)
    : coding(type)
    , mostMagnitude(coding.infinity - (onlyFinite && IsRealType(type) ? 1 : 0))
  {}

  KeyCoding coding;
  Key       mostMagnitude;
  KeyRange  range{};

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Start(Key, int)
  {
    range = {};
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Include(Key value)
  {
    if (KeyCoding::Magnitude(value) > mostMagnitude)
    {
      range.hasLeftOut = 1;
      return;
    }
    range.invertedLeast = Max(range.invertedLeast, ~coding.Ordered(value));
    range.greatest = Max(range.greatest, coding.Ordered(value));
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Total
  Finish(const PixelRun &) const
  {
    return range;
  }
};

/** Measures the values of a range in whole steps. For integers a step is 1. */
class FixedPoint
{
public:
  FixedPoint() = default;

  ITK_CUDA_FEATURES_HOST_DEVICE
  FixedPoint(const KeyCoding & coding, const KeyRange & range)
    : m_FractionBits(coding.fractionBits)
  {
    const Vec<Key, 2> ends = range.Keys(coding);
    m_TopExponent = ExponentOf(Max(KeyCoding::Magnitude(ends[0]), KeyCoding::Magnitude(ends[1])));
    m_Least = StepsOf(ends[0]);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              Least() const
  {
    return m_Least;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::uint64_t
                                              AboveLeast(Key value) const
  {
    return static_cast<std::uint64_t>(StepsOf(value)) - static_cast<std::uint64_t>(m_Least);
  }

  /** A step is 2 to this power. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  StepExponent(const KeyCoding & coding) const
  {
    const int bias = ExponentOf(coding.infinity) / 2;
    return m_FractionBits == 0 ? 0 : m_TopExponent - bias - TopBit;
  }

private:
  /** The leading bit of the greatest magnitude goes here. */
  static constexpr int TopBit = 62;

  /** Subnormal numbers have the exponent of the least normal one. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  ExponentOf(Key magnitude) const
  {
    return Max(static_cast<int>(magnitude >> m_FractionBits), 1);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              StepsOf(Key value) const
  {
    if (m_FractionBits == 0)
    {
      return value;
    }
    const Key  magnitude = KeyCoding::Magnitude(value);
    const int  exponent = ExponentOf(magnitude);
    const Key  significand = magnitude - (Key{ exponent - 1 } << m_FractionBits);
    const auto shift = Min<unsigned int>(m_TopExponent - exponent, TopBit + 1);
    const Key  steps = significand << (TopBit - m_FractionBits) >> shift;
    return value < 0 ? -steps : steps;
  }

  int          m_FractionBits = 0;
  int          m_TopExponent = 0;
  std::int64_t m_Least = 0;
};

/** The sums of FixedPoint::AboveLeast, and of its squares. */
struct PowerSums
{
  Wide<4> values;
  Wide<6> squares;

  friend ITK_CUDA_FEATURES_HOST_DEVICE void
  Accumulate(PowerSums & total, const PowerSums & part)
  {
    Accumulate(total.values, part.values);
    Accumulate(total.squares, part.squares);
  }
};

/** Needs the range of each row, from an earlier pass. */
struct SumTally
{
  using Total = PowerSums;
  static constexpr bool ReadsValues = true;

  KeyCoding        coding;
  const KeyRange * ranges;
  FixedPoint       fixedPoint{};
  PowerSums        sums{};

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Start(Key, int row)
  {
    fixedPoint = FixedPoint(coding, ranges[row]);
    sums = {};
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Include(Key value)
  {
    const auto steps = Wide<4>::From(fixedPoint.AboveLeast(value));
    sums.values = sums.values + steps;
    sums.squares = sums.squares + (steps * steps).Widened<6>();
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Total
  Finish(const PixelRun &) const
  {
    return sums;
  }
};

/** Without `sums`, the result has none either. */
ITK_CUDA_FEATURES_HOST_DEVICE PixelStatistics
StatisticsOf(const KeyCoding & coding, std::uint64_t count, const KeyRange & range, const PowerSums * sums)
{
  const Vec<double, 2> ends = range.Values(coding);
  const Vec<Key, 2>    integers = coding.fractionBits == 0 && !range.IsEmpty() ? range.Keys(coding) : Vec<Key, 2>{};
  PixelStatistics      result{ count, ends[0], ends[1], integers[0], integers[1], 0, 0, 0, range.hasLeftOut != 0 };
  if (sums == nullptr)
  {
    return result;
  }
  if (result.hasNaN || std::isinf(ends[0]) || std::isinf(ends[1]))
  {
    result.sum = result.hasNaN ? NAN : ends[0] + ends[1];
    result.sumOfSquares = result.hasNaN ? NAN : HUGE_VAL;
    result.squaredDeviations = NAN;
    return result;
  }
  constexpr int    Words = 8;
  const FixedPoint fixedPoint(coding, range);
  const int        step = fixedPoint.StepExponent(coding);
  const auto       n = Wide<Words>::From(count);
  const auto       least = Wide<Words>::From(fixedPoint.Least(), coding.isSigned && fixedPoint.Least() < 0);
  const auto       above = sums->values.Widened<Words>();
  const auto       squaresAbove = sums->squares.Widened<Words>();
  const auto       sum = above + n * least;
  result.sum = std::ldexp(sum.Rounded(), step);
  result.sumOfSquares = std::ldexp((squaresAbove + least * (above + sum)).Rounded(), 2 * step);
  result.squaredDeviations =
    std::ldexp((n * squaresAbove + -(above * above)).Rounded() / static_cast<double>(count), 2 * step);
  return result;
}
} // namespace itk::CudaFeatures::detail

#endif
