// SPDX-License-Identifier: Apache-2.0
#include "core/components/Components.h"

#include "core/components/Forest.h"
#include "core/masks/Loops.cuh"
#include "core/masks/Masks.h"
#include "core/masks/RawPixels.h"

namespace itk::CudaFeatures::detail
{
namespace
{
// The two steps that count have one index more than there are words, which the sums turn into the total.

struct CountRuns
{
  Forest forest;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int word) const
  {
    const Bits & mask = forest.mask;
    forest.earlier[word] =
      word < mask.Words() ? CountBits(StartsOf(mask.words[word], forest.BitBefore(word, mask.PlaceOf(word)))) : 0;
  }
};

/** Plants each node as a tree of its own, or points it to its root. Only the device knows how many there are. */
struct VisitNodes
{
  Forest forest;
  Node   threads;
  bool   plants;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    for (Node node = index, end = forest.earlier[forest.mask.Words()]; node < end; node += threads)
    {
      plants ? void(forest.parents[node] = node) : forest.PointToRoot(node);
    }
  }
};

/** Joins the runs of a word with those in the row before, or with those in the slice before. */
struct JoinRuns
{
  Forest forest;
  bool   fullyConnected;
  bool   acrossSlices;

  /** Joins once for each stretch where the two rows touch, but not at the pixels that are `implied` by other joins. */
  ITK_CUDA_FEATURES_HOST_DEVICE void
  JoinRow(const WordRuns & own, int word, const Place & place, int y, int z, Word implied, Word impliedAtCorners) const
  {
    const int      otherWord = forest.mask.WordOf(place.x, y, z);
    const WordRuns other = forest.RunsOf(otherWord, place);
    const Word     contacts = own.bits & other.bits;
    ForEachBit(StartsOf(contacts, own.Continues() & other.Continues()) & ~implied,
               [&](int bit) { forest.Join(own.At(bit), other.At(bit)); });
    if (fullyConnected)
    {
      const Word alone = own.bits & ~other.bits & ~impliedAtCorners;
      const Word ends = ~(own.bits >> 1 | forest.BitAfter(word, place) << (WordBits - 1));
      const Word before = other.bits << 1 | forest.BitBefore(otherWord, place);
      const Word after = other.bits >> 1 | forest.BitAfter(otherWord, place) << (WordBits - 1);
      ForEachBit(alone & own.starts & before, [&](int bit) { forest.Join(own.At(bit), other.At(bit)); });
      // One join does for both corners where the row before theirs connects them.
      const Word bridged = before & forest.mask.At(place.x, y - 1, z);
      ForEachBit(alone & ends & after & ~bridged, [&](int bit) { forest.Join(own.At(bit), other.At(bit) + 1); });
    }
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int word) const
  {
    const Bits & mask = forest.mask;
    const Place  place = mask.PlaceOf(word);
    if (mask.words[word] == 0 || (acrossSlices ? place.z : place.y) == 0)
    {
      return;
    }
    const WordRuns own = forest.RunsOf(word, place);
    const auto     at = [&](int dy, int dz) { return mask.At(place.x, place.y + dy, place.z + dz); };
    const int      dz = acrossSlices ? -1 : 0;
    const int      sides = acrossSlices && fullyConnected ? 1 : 0;
    const int      middle = acrossSlices ? 0 : -1;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int dy = middle - sides; dy <= middle + sides; ++dy)
    {
      if (!mask.Holds(place.x, place.y + dy, place.z + dz))
      {
        continue;
      }
      Word implied = 0;
      Word impliedAtCorners = 0;
      if (acrossSlices && dy == 0)
      {
        // The two slices are joined one row earlier already.
        implied = at(-1, 0) & at(-1, -1);
      }
      else if (acrossSlices)
      {
        // A pixel in one of the two rows between touches both.
        const Word between = at(0, -1) | at(dy, 0);
        implied = between | between << 1 | between >> 1;
        impliedAtCorners = between;
      }
      JoinRow(own, word, place, place.y + dy, place.z + dz, implied, impliedAtCorners);
    }
  }
};

struct CountRoots
{
  Forest          forest;
  std::uint32_t * roots;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int word) const
  {
    std::uint32_t count = 0;
    const Node    end = forest.earlier[Min(word + 1, forest.mask.Words())];
    for (Node node = forest.earlier[word]; node < end; ++node)
    {
      count += forest.parents[node] == node;
    }
    roots[word] = count;
  }
};

/** A forest in which every node points to its root, with its memory. */
class GrownForest : public Forest
{
public:
  GrownForest(const Processor & processor, const Mask & of, bool fullyConnected)
    : Forest{ of.bits, nullptr, nullptr }
    , m_Earlier(processor, mask.Words() + 1)
    , m_Parents(processor, CheckedCount(PixelCount({ DivideUp(mask.size[0], 2), mask.size[1], mask.size[2] }), "runs"))
  {
    earlier = m_Earlier.Get();
    parents = m_Parents.Get();
    const int       words = mask.Words();
    const Processor joiner = OneThreadOnHost(processor);
    // Earlier nodes should come first, since they shorten the paths of later ones.
    const Node threads = processor.executor != nullptr ? Min(words, MaskTuning::ThreadsOfADevice) : 1;
    ForEach(processor, words + 1, CountRuns{ *this });
    SumThoseBefore(processor, earlier, words + 1);
    ForEach(processor, threads, VisitNodes{ *this, threads, true });
    ForEach(joiner, words, JoinRuns{ *this, fullyConnected, false });
    if (mask.size[2] > 1)
    {
      ForEach(processor, threads, VisitNodes{ *this, threads, false });
      ForEach(joiner, words, JoinRuns{ *this, fullyConnected, true });
    }
    ForEach(processor, threads, VisitNodes{ *this, threads, false });
  }

private:
  Array<Node> m_Earlier;
  Array<Node> m_Parents;
};

struct MarkSeeded
{
  Forest       forest;
  const Word * seeds;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int word) const
  {
    const WordRuns runs = forest.RunsOf(word, forest.mask.PlaceOf(word));
    ForEachBit(StartsOf(runs.bits & seeds[word]), [&](int bit) {
      // Threads that mark one root all write the same value.
      if (const Node root = forest.AtRootOf(runs.At(bit)); (root & Forest::Flag) == 0)
      {
        forest.parents[root] = root | Forest::Flag;
      }
    });
  }
};

struct SelectedWord
{
  Forest forest;
  bool   keepsSeeded;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int word, const Place & place) const
  {
    const WordRuns runs = forest.RunsOf(word, place);
    Word           kept = 0;
    ForEachBit(StartsOf(runs.bits), [&](int bit) {
      const bool isSeeded = (forest.AtRootOf(runs.At(bit)) & Forest::Flag) != 0;
      kept |= Word{ isSeeded == keepsSeeded } << bit;
    });
    // Adding a run's first bit carries through the run and clears it.
    return runs.bits & ~(runs.bits + kept);
  }
};

struct NumberRoots
{
  Forest                forest;
  const std::uint32_t * earlierRoots;
  std::uint32_t *       count;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int word) const
  {
    std::uint32_t number = earlierRoots[word];
    for (Node node = forest.earlier[word], end = earlierRoots[word + 1]; number < end; ++node)
    {
      if (forest.parents[node] == node)
      {
        forest.parents[node] = number++ | Forest::Flag;
      }
    }
    if (word == 0)
    {
      *count = earlierRoots[forest.mask.Words()];
    }
  }
};

template <typename TRaw>
struct Labels
{
  Forest forest;
  TRaw   background;
  /** The numbers from this one on grow by 1. */
  std::uint32_t skipped;

  ITK_CUDA_FEATURES_HOST_DEVICE WordRuns
  Prepare(int word, const Place & place) const
  {
    return forest.RunsOf(word, place);
  }

  ITK_CUDA_FEATURES_HOST_DEVICE TRaw
  operator()(const WordRuns runs, int bit) const
  {
    const bool          isInside = (runs.bits >> bit & 1) != 0;
    const Node          parent = isInside ? forest.parents[runs.At(bit)] : Forest::Flag;
    const std::uint32_t number = ((parent & Forest::Flag) != 0 ? parent : forest.parents[parent]) & ~Forest::Flag;
    return isInside ? static_cast<TRaw>(number + (number >= skipped)) : background;
  }
};
} // namespace

void
SelectComponents(const Processor & processor,
                 const Mask &      mask,
                 const Mask &      seeds,
                 bool              fullyConnected,
                 bool              keepsSeeded)
{
  const GrownForest forest(processor, mask, fullyConnected);
  ForEach(OneThreadOnHost(processor), mask.bits.Words(), MarkSeeded{ forest, seeds.bits.words });
  SetWords(processor, seeds, SelectedWord{ forest, keepsSeeded });
}

void
NumberComponents(const Processor &  processor,
                 const Mask &       mask,
                 bool               fullyConnected,
                 const PixelValue & background,
                 const Volume &     output,
                 std::uint32_t *    count)
{
  const int                  words = mask.bits.Words();
  const Array<std::uint32_t> roots(processor, words + 1);
  const GrownForest          forest(processor, mask, fullyConnected);
  ForEach(processor, words + 1, CountRoots{ forest, roots.Get() });
  SumThoseBefore(processor, roots.Get(), words + 1);
  ForEach(processor, words, NumberRoots{ forest, roots.Get(), count });
  const auto real = background.As<double>();
  const auto skipped = real >= 0 && real < Forest::Flag ? background.As<std::uint32_t>() : Forest::Flag;
  VisitRawType(output.pixel.type, [&](auto zero) {
    using Raw = decltype(zero);
    WritePixels<Raw>(processor, output, Labels<Raw>{ forest, RawPixel<Raw>(background, output.pixel.type), skipped });
  });
}
} // namespace itk::CudaFeatures::detail
