// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_distance_Envelope_h
#define CudaImageFeatures_src_distance_Envelope_h

#include "core/masks/Bits.h"

#include <cmath>
#include <limits>

// Maurer's algorithm. Along each axis in turn, a pixel takes the least of g(site) + (site - pixel)^2 over the sites of
// its line, where g is the squared distance that the axes before have found. Every operation rounds as ITK's does.
namespace itk::CudaFeatures::detail
{
/** The g of a pixel that is no site, because nothing has been found for it yet. */
template <typename TReal>
inline constexpr TReal Unreached = std::numeric_limits<TReal>::max();

/** ITK rounds the position of a site in one way and that of a pixel in another. Exact distances count in pixels
 * instead, and scale their differences. */
template <typename TReal>
struct Axis
{
  int           length;
  TReal         unit;
  TReal         scale;
  const TReal * positions;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  PositionOfSite(int site) const
  {
    return static_cast<TReal>(site) * unit;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  SquaredGap(TReal from, TReal to) const
  {
    const TReal gap = (from - to) * scale;
    return gap * gap;
  }
};

/** A word of the target, with the nearest of its pixels in the row on either side, or -1. */
struct alignas(16) SiteWord
{
  Word bits;
  int  before;
  int  after;
};

/** The pass along x needs no envelope, so the pass along y works out its values as it reads them. */
template <typename TReal>
struct AlongRows
{
  const SiteWord * words;
  Rows             rows;
  Axis<TReal>      axis;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Point
  StartOf(int line) const
  {
    return { line % rows.size[0], 0, line / rows.size[0] };
  }

  static constexpr unsigned int Direction = 1;

  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const Point & start, int y) const
  {
    const int      x = start[0];
    const SiteWord word = words[rows.WordOf(x, y, start[2])];
    const Word     lower = word.bits & BitsUpTo(x % WordBits);
    const Word     upper = word.bits ^ lower;
    const int      first = x - x % WordBits;
    const auto     to = [&](int site) {
      return site < 0 ? Unreached<TReal> : axis.SquaredGap(axis.PositionOfSite(site), axis.positions[x]);
    };
    return Min(to(lower != 0 ? first + HighestBit(lower) : word.before),
               to(upper != 0 ? first + LowestBit(upper) : word.after));
  }
};

template <typename TReal>
struct WithinSlices
{
  Pixels<const TReal> squares;
  Rows                rows;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Point
  StartOf(int line) const
  {
    return { line % rows.size[0], line / rows.size[0], 0 };
  }

  static constexpr unsigned int Direction = 2;

  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const Point & start, int z) const
  {
    return *squares.At(start[0], start[1], z);
  }
};

/** The sites of one line that are still in the running, as a bit each. They are pushed in rising order. */
class SiteStack
{
public:
  /** The lines' words alternate in memory, so that a warp's accesses lie together. */
  ITK_CUDA_FEATURES_HOST_DEVICE
  SiteStack(Word * words, int stride)
    : m_Words(words)
    , m_Stride(stride)
  {}

  /** -1 stands for no site. */
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Push(int site)
  {
    if (site < 0)
    {
      return;
    }
    for (; m_Index < site / WordBits; ++m_Index)
    {
      Stored() = m_Word;
      m_Word = 0;
    }
    m_Word |= Word{ 1 } << site % WordBits;
    ++m_Count;
  }

  /** Takes the last site, or returns -1. */
  ITK_CUDA_FEATURES_HOST_DEVICE int
  Pop()
  {
    return Take(-1);
  }

  /** Ends the pushes and pops, so that Next can go through the sites from the first on. */
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Rewind()
  {
    Stored() = m_Word;
    m_Index = -1;
    m_Word = 0;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE int
  Next()
  {
    return Take(1);
  }

private:
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Word &
  Stored() const
  {
    return m_Words[std::int64_t{ m_Index } * m_Stride];
  }

  ITK_CUDA_FEATURES_HOST_DEVICE int
  Take(int step)
  {
    if (m_Count == 0)
    {
      return -1;
    }
    --m_Count;
    while (m_Word == 0)
    {
      m_Index += step;
      m_Word = Stored();
    }
    const int bit = step < 0 ? HighestBit(m_Word) : LowestBit(m_Word);
    m_Word ^= Word{ 1 } << bit;
    return m_Index * WordBits + bit;
  }

  Word * m_Words;
  int    m_Stride;
  Word   m_Word = 0;
  int    m_Index = 0;
  int    m_Count = 0;
};

/** What the last pass makes of a squared distance. */
template <typename TReal>
struct Finish
{
  bool takesRoot = false;
  /** The result is negative where this mask differs from `insideIsPositive`, unless the mask has no words. */
  Bits inside{};
  bool insideIsPositive = false;
  bool reachesInfinity = false;

  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(TReal square, const Point & pixel) const
  {
    if (square == Unreached<TReal> && (reachesInfinity || !takesRoot))
    {
      if (!reachesInfinity)
      {
        return square;
      }
      square = static_cast<TReal>(HUGE_VAL);
    }
    const TReal magnitude = takesRoot ? std::sqrt(square) : square;
    if (inside.words == nullptr)
    {
      return magnitude;
    }
    const bool isInside = (inside.words[inside.WordOf(pixel[0], pixel[1], pixel[2])] >> pixel[0] % WordBits & 1) != 0;
    return isInside == insideIsPositive ? magnitude : -magnitude;
  }
};

/** One pass, with a thread for each line. A stack of values would cost more traffic than reading a site's g again. */
template <typename TReal, typename TSource>
struct EnvelopePass
{
  TSource       source;
  Axis<TReal>   axis;
  Word *        stacks;
  int           lines;
  Pixels<TReal> output;
  Finish<TReal> finish;

  struct Site
  {
    int   index = -1;
    TReal position = 0;
    TReal g = Unreached<TReal>;
  };

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Site
  SiteAt(const Point & start, int index) const
  {
    return index < 0 ? Site{} : Site{ index, axis.PositionOfSite(index), source(start, index) };
  }

  /** Whether no pixel is nearer to the middle site than to both others. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsHidden(const Site & first, const Site & middle, const Site & last) const
  {
    const TReal a = (middle.position - first.position) * axis.scale;
    const TReal b = (last.position - middle.position) * axis.scale;
    const TReal c = (last.position - first.position) * axis.scale;
    return c * middle.g - b * first.g - a * last.g - a * b * c > 0;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  FindSites(const Point & start, SiteStack & stack) const
  {
    // The last two sites are held here, and not in the stack.
    Site under;
    Site top;
    Site ahead = SiteAt(start, 0);
    for (int i = 0; i < axis.length; ++i)
    {
      const Site site = ahead;
      ahead = SiteAt(start, Min(i + 1, axis.length - 1));
      if (site.g == Unreached<TReal>)
      {
        continue;
      }
      while (under.index >= 0 && IsHidden(under, top, site))
      {
        top = under;
        under = SiteAt(start, stack.Pop());
      }
      stack.Push(under.index);
      under = top;
      top = site;
    }
    stack.Push(under.index);
    stack.Push(top.index);
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int line) const
  {
    const Point start = source.StartOf(line);
    SiteStack   stack(stacks + line, lines);
    FindSites(start, stack);
    stack.Rewind();
    Site  nearest = SiteAt(start, stack.Next());
    Site  next = SiteAt(start, stack.Next());
    Site  ahead = SiteAt(start, stack.Next());
    Point pixel = start;
    for (int & i = pixel[TSource::Direction]; i < axis.length; ++i)
    {
      const TReal position = axis.positions[i];
      TReal       least = nearest.index < 0 ? nearest.g : nearest.g + axis.SquaredGap(nearest.position, position);
      while (next.index >= 0)
      {
        const TReal square = next.g + axis.SquaredGap(next.position, position);
        if (least <= square)
        {
          break;
        }
        least = square;
        nearest = next;
        next = ahead;
        ahead = SiteAt(start, stack.Next());
      }
      *output.At(pixel[0], pixel[1], pixel[2]) = finish(least, pixel);
    }
  }
};
} // namespace itk::CudaFeatures::detail

#endif
