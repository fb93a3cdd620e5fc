// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Selection_h
#define CudaImageFeatures_src_Selection_h

#include "CudaImageFeatures/detail/Arithmetic.h"

// A radix selection of several quantiles at once. Each pass counts the next digit of the pixels whose keys start as
// that of a quantile does, in a row of bins for each quantile. Each Make... gives one entry of a table.
namespace itk::CudaFeatures::detail
{
/** Unsigned keys that sort as the values do. */
template <typename TReal>
struct Keys
{
  using Key = std::make_unsigned_t<decltype(SortKey(TReal{}))>;
  static constexpr int Bits = 8 * sizeof(Key);
  static constexpr Key Sign = Key{ 1 } << (Bits - 1);

  static ITK_CUDA_FEATURES_HOST_DEVICE Key
  Of(TReal value)
  {
    return static_cast<Key>(SortKey(value)) ^ Sign;
  }

  static ITK_CUDA_FEATURES_HOST_DEVICE TReal
  ValueOf(Key key)
  {
    const Key bits = key < Sign ? ~key : key ^ Sign;
    TReal     value = 0;
    std::memcpy(&value, &bits, sizeof(value));
    return value;
  }
};

/** Evenly spaced quantiles: (1 + step i) / parts of the way through the pixels above the background. */
struct Ranks
{
  int points;
  int step;
  int parts;
  /** Whether the background's median comes before them. */
  bool withBackground;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Count() const
  {
    return points + (withBackground ? 1 : 0);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::uint64_t
                                              At(int index, std::uint64_t background, std::uint64_t all) const
  {
    const int point = withBackground ? index - 1 : index;
    return point < 0 ? background / 2 : Min(background + (1 + step * point) * (all - background) / parts, all - 1);
  }
};

/** What is known of one quantile. */
struct Candidate
{
  /** Its key starts with these bits. */
  std::uint64_t prefix;
  /** Its place among the pixels that have the prefix. */
  std::uint64_t rank;
};

/** One pass. Its call operator gives the bin of a pixel. */
template <typename TReal>
struct DigitCounter
{
  using Real = TReal;
  using Key = typename Keys<TReal>::Key;

  /** The first pass has no candidates yet. Its first row of bins is the background, and its second all the rest. */
  const Candidate * candidates;
  int               count;
  /** The highest value of the background, or null if there is none. */
  const TReal * background;
  /** The digit has `bits` bits, with `shift` more below it. */
  int bits;
  int shift;

  /** Candidates with one prefix share the row of the first. This is -1 if none has the prefix. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  RowOf(Key prefix) const
  {
    const auto prefixAt = [this](int row) { return static_cast<Key>(candidates[row].prefix); };
    int        row = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int left = count; left > 1; left -= left / 2)
    {
      row += prefixAt(row + left / 2 - 1) < prefix ? left / 2 : 0;
    }
    return prefixAt(row) == prefix ? row : -1;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE int
  operator()(TReal value) const
  {
    const Key key = Keys<TReal>::Of(value) >> shift;
    const int row = candidates != nullptr ? RowOf(key >> bits) : background != nullptr && value <= *background ? 0 : 1;
    return row < 0 || !std::isfinite(value) ? -1 : (row << bits) + static_cast<int>(key & ((1U << bits) - 1));
  }
};

/** Adds the digit that a pass has counted. With no pixels all digits are the highest, which makes a NaN. */
template <typename TReal>
struct MakeCandidate
{
  DigitCounter<TReal>   pass;
  const std::uint64_t * counts;
  Ranks                 ranks;

  ITK_CUDA_FEATURES_HOST_DEVICE Candidate
  operator()(int index) const
  {
    const int             digits = 1 << pass.bits;
    const bool            isFirst = pass.candidates == nullptr;
    Candidate             known = isFirst ? Candidate{ 0, FirstRank(index) } : pass.candidates[index];
    const std::uint64_t * row = counts + (isFirst ? 0 : digits * pass.RowOf(known.prefix));
    int                   digit = 0;
    for (; digit < digits - 1; ++digit)
    {
      const std::uint64_t pixels = row[digit] + (isFirst ? row[digits + digit] : 0);
      if (known.rank < pixels)
      {
        break;
      }
      known.rank -= pixels;
    }
    return { known.prefix << pass.bits | digit, known.rank };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::uint64_t
                                              FirstRank(int index) const
  {
    const int     digits = 1 << pass.bits;
    std::uint64_t background = 0;
    std::uint64_t rest = 0;
    for (int digit = 0; digit < digits; ++digit)
    {
      background += counts[digit];
      rest += counts[digits + digit];
    }
    return ranks.At(index, background, background + rest);
  }
};

template <typename TReal>
struct MakeQuantile
{
  const Candidate * candidates;

  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(int index) const
  {
    return Keys<TReal>::ValueOf(candidates[index].prefix);
  }
};
} // namespace itk::CudaFeatures::detail

#endif
