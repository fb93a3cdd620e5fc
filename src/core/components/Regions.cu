// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Components.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/components/Components.h"
#include "core/masks/Loops.cuh"
#include "core/masks/Masks.h"

#include <algorithm>

// The filters that are a mask's components and little more.
namespace itk::CudaFeatures::detail
{
namespace
{
struct CommonWord
{
  const Word * first;
  const Word * second;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int word, const Place &) const
  {
    return first[word] & second[word];
  }
};

struct OtherWord
{
  const Word * words;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int word, const Place &) const
  {
    return ~words[word];
  }
};

/** The border along the first `axes`, which is nothing for 0. */
struct BorderWord
{
  Point        size;
  unsigned int axes;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int, const Place & place) const
  {
    if (axes == 0)
    {
      return 0;
    }
    if (place.y == 0 || place.y == size[1] - 1 || (axes == 3 && (place.z == 0 || place.z == size[2] - 1)))
    {
      return AllBits;
    }
    return Word{ place.x == 0 } | Word{ place.x + place.count == size[0] } << (place.count - 1);
  }
};

/** Seeds travel as a kernel's arguments, since an upload could not be captured in a graph. */
struct SetSeeds
{
  static constexpr int Most = 256;

  Bits  mask;
  int   count;
  Point seeds[Most];

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int) const
  {
    for (int i = 0; i < count; ++i)
    {
      mask.words[mask.WordOf(seeds[i][0], seeds[i][1], seeds[i][2])] |= Word{ 1 } << seeds[i][0] % WordBits;
    }
  }
};

Mask
MaskOfSeeds(const Processor & processor, const Box & box, const std::vector<Point> & seeds)
{
  Mask mask = MaskOfWords(processor, box, BorderWord{});
  for (std::size_t first = 0; first < seeds.size(); first += SetSeeds::Most)
  {
    SetSeeds step{ mask.bits, static_cast<int>(Min<std::size_t>(seeds.size() - first, SetSeeds::Most)), {} };
    std::copy_n(seeds.begin() + first, step.count, step.seeds);
    ForEach(processor, 1, step);
  }
  return mask;
}
} // namespace

void
Run(const Processor &                    processor,
    const ConnectedComponentParameters & parameters,
    const Volume &                       input,
    const Volume &                       output,
    const Volume &                       mask,
    const Volume &                       count)
{
  if (IsRealType(output.pixel.type))
  {
    throw Error("The labels of components need an output of integers.");
  }
  const Array<std::uint32_t> found(processor, 1);
  const auto                 inputs = mask.data != nullptr ? std::vector{ input, mask } : std::vector{ input };
  RunWhole(processor, inputs, output, [&](const Processor & on, const auto & from, const Volume & to) {
    const Mask inside = FindValues(on, from[0], to.box, parameters.inside);
    if (from.size() > 1)
    {
      const Mask allowed = FindValues(on, from[1], to.box, parameters.insideMask);
      SetWords(on, inside, CommonWord{ inside.bits.words, allowed.bits.words });
    }
    NumberComponents(on, inside, parameters.fullyConnected, parameters.background, to, found.Get());
  });
  if (count.data != nullptr)
  {
    CopyOut(processor, found.Get(), sizeof(std::uint32_t), count.data, count.residence);
  }
}

void
Run(const Processor & processor, const FillHolesParameters & parameters, const Volume & input, const Volume & output)
{
  ValidateGrid({ parameters.dimension }, output);
  const MaskValues & values = parameters.values;
  RunWhole(processor, { input }, output, [&](const Processor & on, const auto & from, const Volume & to) {
    const Mask rest = FindValues(on, from[0], to.box, ComplementOf(values.inside));
    const Mask outside = MaskOfWords(on, to.box, BorderWord{ rest.bits.size, parameters.dimension });
    SelectComponents(on, rest, outside, parameters.fullyConnected, true);
    const Mask filled = MaskOfWords(on, to.box, OtherWord{ outside.bits.words });
    Paint(on, { { filled, values.foreground } }, values, from[0], to);
  });
}

void
Run(const Processor &                    processor,
    const ConnectedThresholdParameters & parameters,
    const Volume &                       input,
    const Volume &                       output)
{
  std::vector<Point> seeds;
  for (const Extent & seed : parameters.seeds)
  {
    if (const Box pixel{ seed, { 1, 1, 1 } }; output.box.Contains(pixel))
    {
      seeds.push_back(Cast<int>(pixel.RelativeTo(output.box.start).start));
    }
  }
  const MaskValues & values = parameters.values;
  RunWhole(processor, { input }, output, [&](const Processor & on, const auto & from, const Volume & to) {
    const Mask inside = FindValues(on, from[0], to.box, values.inside);
    const Mask reached = MaskOfSeeds(on, to.box, seeds);
    SelectComponents(on, inside, reached, parameters.fullyConnected, true);
    Paint(on, { { reached, values.foreground }, { inside, values.background } }, values, from[0], to);
  });
}
} // namespace itk::CudaFeatures::detail
