// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Components.h"
#include "core/components/Components.h"
#include "core/masks/Loops.cuh"
#include "core/masks/Masks.h"
#include "core/masks/Neighbors.h"

// A candidate is a pixel that no neighbour beats. Candidates that touch have one value, so their components lie within
// plateaus. Such a component is an extremum, unless its plateau goes on in a pixel that is no candidate.
namespace itk::CudaFeatures::detail
{
namespace
{
template <typename T>
struct PlateauTest : Neighbors<T>
{
  bool minima;
  bool propagatesNaN;
  /** ITK never marks the type's last finite value, unless the image is flat. */
  T worst;
  /** The first pass finds the candidates, and sets this flag if two pixels differ. */
  std::uint32_t * varies;
  /** The second pass is given them, and finds those whose plateau goes on. */
  const Word * candidates;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  Beats(T a, T b) const
  {
    return minima ? a < b : a > b;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsCandidate(int x, int y, int z) const
  {
    return (candidates[this->rows.WordOf(x, y, z)] >> x % WordBits & 1) != 0;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE bool
  operator()(const Place & place, int bit) const
  {
    const T own = *this->input.At(place, bit);
    if (candidates != nullptr)
    {
      return IsCandidate(place.x + bit, place.y, place.z) &&
             this->Any(place, bit, [&](T value, int x, int y, int z) { return value == own && !IsCandidate(x, y, z); });
    }
    if (own != *this->input.data && *varies == 0)
    {
      *varies = 1;
    }
    return (propagatesNaN || Beats(own, worst)) && !this->Any(place, bit, [&](T value, int, int, int) {
      return Beats(value, own) || (propagatesNaN && value != value);
    });
  }
};

struct Clear
{
  std::uint32_t * flag;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int) const
  {
    *flag = 0;
  }
};

struct MarkedWord
{
  const std::uint32_t * varies;
  bool                  flatIsExtremum;
  const Word *          extrema;
  /** These are marked too, unless this is null. */
  const Word * unordered;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int word, const Place &) const
  {
    if (*varies == 0)
    {
      return flatIsExtremum ? AllBits : 0;
    }
    return extrema[word] | (unordered != nullptr ? unordered[word] : 0);
  }
};

template <typename T>
Mask
FindExtrema(const Processor &                 processor,
            const RegionalExtremaParameters & parameters,
            const Volume &                    input,
            const Box &                       box)
{
  using Limits = std::numeric_limits<T>;
  const Array<std::uint32_t> varies(processor, 1);
  ForEach(processor, 1, Clear{ varies.Get() });
  PlateauTest<T> test{
    { { input, box }, RowsOf(box), parameters.fullyConnected }, parameters.minima, parameters.propagatesNaN,
    parameters.minima ? Limits::max() : Limits::lowest(),       varies.Get(),      nullptr
  };
  const Mask candidates = MaskOfPixels(processor, box, test);
  test.candidates = candidates.bits.words;
  Mask extrema = MaskOfPixels(processor, box, test);
  SelectComponents(processor, candidates, extrema, parameters.fullyConnected, false);

  Mask unordered{};
  if (IsReal<T> && !parameters.propagatesNaN)
  {
    const PixelSet ordered = parameters.minima ? PixelSet{ -HUGE_VAL, test.worst } : PixelSet{ test.worst, HUGE_VAL };
    unordered = FindValues(processor, input, box, ComplementOf(ordered));
  }
  SetWords(processor,
           extrema,
           MarkedWord{ varies.Get(), parameters.flatIsExtremum, extrema.bits.words, unordered.bits.words });
  return extrema;
}
} // namespace

void
Run(const Processor &                 processor,
    const RegionalExtremaParameters & parameters,
    const Volume &                    input,
    const Volume &                    output)
{
  RunWhole(processor, { input }, output, [&](const Processor & on, const auto & from, const Volume & to) {
    VisitStoredType(from[0].pixel.type, [&](auto zero) {
      const Mask extrema = FindExtrema<decltype(zero)>(on, parameters, from[0], to.box);
      Paint(on, { { extrema, parameters.foreground } }, parameters.background, nullptr, to);
    });
  });
}
} // namespace itk::CudaFeatures::detail
