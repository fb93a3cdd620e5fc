// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_masks_Bits_h
#define CudaImageFeatures_src_masks_Bits_h

#include "CudaImageFeatures/detail/Arithmetic.h"
#include "CudaImageFeatures/detail/Volume.h"

#include <bitset>

// A mask has one bit for each pixel, so that one instruction works on 32 of them. Each row starts a new word, with its
// first pixel in the lowest bit. The bits past a row's end are 0.
namespace itk::CudaFeatures::detail
{
using Word = std::uint32_t;
using Point = Vec<int, 3>;

inline constexpr int  WordBits = 32;
inline constexpr Word AllBits = ~Word{};

ITK_CUDA_FEATURES_HOST_DEVICE int
CountBits(Word word)
{
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return static_cast<int>(std::bitset<WordBits>(word).count());
#endif
}

/** The bits from 0 to `last`. */
ITK_CUDA_FEATURES_HOST_DEVICE Word
BitsUpTo(int last)
{
  return AllBits >> (WordBits - 1 - last);
}

// These two need a word that is not 0.

ITK_CUDA_FEATURES_HOST_DEVICE int
LowestBit(Word word)
{
#ifdef __CUDA_ARCH__
  return __ffs(word) - 1;
#else
  return CountBits(~word & (word - 1));
#endif
}

ITK_CUDA_FEATURES_HOST_DEVICE int
HighestBit(Word word)
{
#ifdef __CUDA_ARCH__
  return WordBits - 1 - __clz(word);
#else
  for (int shift = 1; shift < WordBits; shift *= 2)
  {
    word |= word >> shift;
  }
  return CountBits(word) - 1;
#endif
}

template <typename TVisit>
ITK_CUDA_FEATURES_HOST_DEVICE void
ForEachBit(Word bits, const TVisit & visit)
{
  for (; bits != 0; bits &= bits - 1)
  {
    visit(LowestBit(bits));
  }
}

/** The word that starts `shift` bits into `low` and goes on in `high`. The shift is from 0 to 32. */
ITK_CUDA_FEATURES_HOST_DEVICE Word
Straddling(Word low, Word high, int shift)
{
  return static_cast<Word>((std::uint64_t{ high } << WordBits | low) >> shift);
}

/** The pixels of one word: `count` of them, from (x, y, z) on. These count from the start of the mask's box. */
struct alignas(16) Place
{
  int x;
  int y;
  int z;
  int count;
};

/** How the pixels of a box fall into words. */
struct Rows
{
  Point size;
  int   rowWords;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Words() const
  {
    return rowWords * size[1] * size[2];
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Place
  PlaceOf(int word) const
  {
    const int row = word / rowWords;
    const int x = (word - row * rowWords) * WordBits;
    const int z = row / size[1];
    return { x, row - z * size[1], z, Min(size[0] - x, int{ WordBits }) };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  WordOf(int x, int y, int z) const
  {
    return (z * size[1] + y) * rowWords + x / WordBits;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  Holds(int x, int y, int z) const
  {
    return x >= 0 && x < size[0] && y >= 0 && y < size[1] && z >= 0 && z < size[2];
  }
};

/** A mask as kernels see it. */
struct Bits : Rows
{
  Word * words;

  /** The pixels from `x` on, which is a multiple of 32. Those beyond the mask get the bits of `beyond`. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Word
  At(int x, int y, int z, Word beyond = 0) const
  {
    if (!Holds(x, y, z))
    {
      return beyond;
    }
    return words[WordOf(x, y, z)] | (beyond & ~BitsUpTo(Min(size[0] - x, int{ WordBits }) - 1));
  }
};

/** A mask as it looks from another box, whose words need not line up with its own. */
struct MaskView
{
  Bits  bits;
  Point shift;
  Word  beyond;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(const Place & place) const
  {
    const int  bit = shift[0] & (WordBits - 1);
    const int  x = place.x + shift[0] - bit;
    const int  y = place.y + shift[1];
    const int  z = place.z + shift[2];
    const Word low = bits.At(x, y, z, beyond);
    return bit == 0 ? low : Straddling(low, bits.At(x + WordBits, y, z, beyond), bit);
  }
};

/** A mask with its memory. Its box is in the coordinates of the volumes. */
struct Mask
{
  Bits                  bits;
  Box                   box;
  std::shared_ptr<void> owner;

  [[nodiscard]] MaskView
  SeenFrom(const Box & other, bool beyondIsInside = false) const
  {
    return { bits, Cast<int>(other.RelativeTo(box.start).start), beyondIsInside ? AllBits : 0 };
  }
};

/** The pixels of a volume, counted from the start of a box that it holds. */
template <typename T>
struct Pixels
{
  Pixels(const Volume & volume, const Box & box)
    : row(volume.box.size[0])
    , slice(row * volume.box.size[1])
  {
    const Extent start = box.RelativeTo(volume.box.start).start;
    data = static_cast<T *>(volume.data) + start[0] + start[1] * row + start[2] * slice;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              OffsetOf(int x, int y, int z) const
  {
    return z * slice + y * row + x;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE T *
  At(int x, int y, int z) const
  {
    return data + OffsetOf(x, y, z);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE T *
  At(const Place & place, int bit) const
  {
    return At(place.x + bit, place.y, place.z);
  }

  std::int64_t row;
  std::int64_t slice;
  T *          data;
};
} // namespace itk::CudaFeatures::detail

#endif
