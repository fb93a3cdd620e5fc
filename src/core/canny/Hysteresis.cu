// SPDX-License-Identifier: Apache-2.0
#include "core/canny/Hysteresis.h"

#include "CudaImageFeatures/Canny.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/components/Components.h"
#include "core/masks/Loops.cuh"
#include "core/masks/Masks.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** A step of growth costs far less than the joins that it saves, where the mask is large enough to hide its launch. */
constexpr int GrowthSteps = 6;
constexpr int LeastWordsForGrowth = 1 << 18;

/** The followers that touch a reached pixel, and with `keepsReached` the reached ones too. */
struct Growth
{
  Bits followers;
  Bits reached;
  bool keepsReached;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int word, const Place & place) const
  {
    const Word   own = reached.words[word];
    const Word   waiting = followers.words[word] & ~own;
    Vec<Word, 3> around{};
    for (int dz = -1; dz <= 1 && waiting != 0; ++dz)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < 9; ++i)
      {
        around[i % 3] |= reached.At(place.x + (i % 3 - 1) * WordBits, place.y + i / 3 - 1, place.z + dz);
      }
    }
    const Word touched =
      Straddling(around[0], around[1], WordBits - 1) | around[1] | Straddling(around[1], around[2], 1);
    return (waiting & touched) | (keepsReached ? own : 0);
  }
};

struct Without
{
  Bits mask;
  Bits removed;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int word, const Place &) const
  {
    return mask.words[word] & ~removed.words[word];
  }
};
} // namespace

void
FollowEdges(const Processor & processor,
            double            leastFollower,
            double            leastSeed,
            const Volume &    strength,
            const Volume &    edges)
{
  const Mask followers = FindValues(processor, strength, edges.box, { std::fmin(leastFollower, leastSeed), HUGE_VAL });
  const Mask reached = FindValues(processor, strength, edges.box, { leastSeed, HUGE_VAL });
  // Most followers lie near a seed. Growth runs in place: a stale word only leaves more for the forest.
  const int steps = processor.executor != nullptr && reached.bits.Words() >= LeastWordsForGrowth ? GrowthSteps : 0;
  for (int step = 0; step < steps; ++step)
  {
    SetWords(processor, reached, Growth{ followers.bits, reached.bits, true });
  }
  const Mask rest = MaskOfWords(processor, edges.box, Growth{ followers.bits, reached.bits, false });
  SetWords(processor, followers, Without{ followers.bits, reached.bits });
  SelectComponents(processor, followers, rest, true, true);
  Paint(processor, { { reached, 1 }, { rest, 1 } }, 0, nullptr, edges);
}

double
LeastThatRoundsAbove(double threshold)
{
  const auto   below = RoundedDown<float>(threshold);
  const double halfway = (double{ below } + LeastAbove(below)) / 2;
  return static_cast<float>(halfway) > below ? halfway : LeastAbove(halfway);
}

std::size_t
HysteresisScratchBytes(const Extent & size)
{
  const Volume image = MeasuredArgument(size, { ScalarTypeOf<float> });
  return MeasureScratch([&](const Executor & executor) { FollowEdges(executor, 0, 0, image, image); });
}
} // namespace itk::CudaFeatures::detail
