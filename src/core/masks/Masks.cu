// SPDX-License-Identifier: Apache-2.0
#include "core/masks/Masks.h"

#include "core/masks/Loops.cuh"
#include "core/masks/RawPixels.h"

#include <cub/block/block_scan.cuh>

#include <numeric>

namespace itk::CudaFeatures::detail
{
namespace
{
/** Integers are compared by their raw distance from the lower end, which needs no sign. */
template <typename T>
struct IsInSet
{
  static constexpr int WordsInFlight = MaskTuning::WordsInFlight;

  Pixels<const T> input;
  T               lower;
  T               upper;
  bool            isComplement;
  bool            rangeHoldsNaN = false;

  ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                Prepare(int, const Place & place) const
  {
    return input.OffsetOf(place.x, place.y, place.z);
  }

  ITK_CUDA_FEATURES_HOST_DEVICE bool
  operator()(std::int64_t offset, int bit) const
  {
    const T value = input.data[offset + bit];
    if constexpr (IsReal<T>)
    {
      return (value == value ? lower <= value && value <= upper : rangeHoldsNaN) != isComplement;
    }
    else
    {
      return (static_cast<T>(value - lower) <= static_cast<T>(upper - lower)) != isComplement;
    }
  }
};

struct ContourWord
{
  Bits         mask;
  bool         fullyConnected;
  unsigned int borderAxes;

  ITK_CUDA_FEATURES_HOST_DEVICE Word
  operator()(int word, const Place & place) const
  {
    const Word own = mask.words[word];
    const Word beyond = borderAxes == 0 ? AllBits : 0;
    const int  depth = borderAxes == 2 ? 0 : 1;
    Word       surrounded = own;
    for (int dz = -depth; dz <= depth && surrounded != 0; ++dz)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (int dy = -1; dy <= 1; ++dy)
      {
        const auto at = [&](int dx) { return mask.At(place.x + dx * WordBits, place.y + dy, place.z + dz, beyond); };
        const int  steps = dy * dy + dz * dz;
        if (fullyConnected || steps == 0)
        {
          const Word middle = at(0);
          surrounded &= Straddling(at(-1), middle, WordBits - 1) & middle & Straddling(middle, at(1), 1);
        }
        else if (steps == 1)
        {
          surrounded &= at(0);
        }
      }
    }
    return own & ~surrounded;
  }
};

constexpr int MostLayers = 3;

template <typename TRaw>
struct Painter
{
  /** The two bits of a pixel number its layer from 1. */
  struct alignas(16) Choice
  {
    Word         low;
    Word         high;
    std::int64_t offsetInBase;
  };

  Vec<MaskView, MostLayers> masks;
  Vec<TRaw, MostLayers>     values;
  TRaw                      rest;
  bool                      hasBase;
  Pixels<const TRaw>        base;

  ITK_CUDA_FEATURES_HOST_DEVICE Choice
  Prepare(int, const Place & place) const
  {
    const Word first = masks[0](place);
    const Word second = masks[1](place) & ~first;
    const Word third = masks[2](place) & ~first & ~second;
    return { first | third, second | third, base.OffsetOf(place.x, place.y, place.z) };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE TRaw
  operator()(const Choice choice, int bit) const
  {
    const TRaw below = hasBase ? base.data[choice.offsetInBase + bit] : rest;
    const bool low = (choice.low >> bit & 1) != 0;
    const bool high = (choice.high >> bit & 1) != 0;
    return high ? (low ? values[2] : values[1]) : (low ? values[0] : below);
  }
};

constexpr int SumsOfABlock = StepThreads * MaskTuning::SumsOfAThread;

/** Sums within each block, and gives the block's total. */
__global__ void
__launch_bounds__(StepThreads) SumWithinBlocksKernel(std::uint32_t * values, int count, std::uint32_t * totals)
{
  using Scan = cub::BlockScan<std::uint32_t, StepThreads>;
  __shared__ Scan::TempStorage storage;
  const int                    first = ThreadIndex() * MaskTuning::SumsOfAThread;
  std::uint32_t                own[MaskTuning::SumsOfAThread];
#pragma unroll
  for (int i = 0; i < MaskTuning::SumsOfAThread; ++i)
  {
    own[i] = first + i < count ? values[first + i] : 0;
  }
  std::uint32_t total = 0;
  Scan(storage).ExclusiveSum(own, own, total);
#pragma unroll
  for (int i = 0; i < MaskTuning::SumsOfAThread; ++i)
  {
    if (first + i < count)
    {
      values[first + i] = own[i];
    }
  }
  if (threadIdx.x == 0)
  {
    totals[blockIdx.x] = total;
  }
}

struct AddEarlierBlocks
{
  std::uint32_t *       values;
  const std::uint32_t * earlier;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    values[index] += earlier[index / SumsOfABlock];
  }
};
} // namespace

Mask
FindValues(const Processor & processor, const Volume & input, const Box & box, const PixelSet & values)
{
  Mask mask{};
  VisitStoredType(input.pixel.type, [&](auto zero) {
    using T = decltype(zero);
    const T lower = CheckedAs<T>(values.lower);
    const T upper = CheckedAs<T>(values.upper);
    if constexpr (IsReal<T>)
    {
      mask = MaskOfPixels(
        processor, box, IsInSet<T>{ { input, box }, lower, upper, values.isComplement, values.rangeHoldsNaN });
    }
    else
    {
      using Raw = std::make_unsigned_t<T>;
      const IsInSet<Raw> between{
        { input, box }, static_cast<Raw>(lower), static_cast<Raw>(upper), values.isComplement
      };
      const IsInSet<Raw> nothing{ between.input, 0, std::numeric_limits<Raw>::max(), !values.isComplement };
      mask = MaskOfPixels(processor, box, lower <= upper ? between : nothing);
    }
  });
  return mask;
}

Mask
FindContour(const Processor & processor, const Mask & mask, bool fullyConnected, unsigned int borderAxes)
{
  return MaskOfWords(processor, mask.box, ContourWord{ mask.bits, fullyConnected, borderAxes });
}

void
Paint(const Processor &          processor,
      const std::vector<Layer> & layers,
      const PixelValue &         rest,
      const Volume *             base,
      const Volume &             output)
{
  if (base != nullptr)
  {
    ValidateSameType(*base, output);
  }
  VisitRawType(output.pixel.type, [&](auto zero) {
    using Raw = decltype(zero);
    // A mask that is left out has no size, and so holds nothing.
    Painter<Raw> painter{
      {}, {}, RawPixel<Raw>(rest, output.pixel.type), base != nullptr, { base != nullptr ? *base : output, output.box }
    };
    for (unsigned int i = 0; i < layers.size(); ++i)
    {
      painter.masks[i] = layers[i].mask.SeenFrom(output.box);
      painter.values[i] = RawPixel<Raw>(layers[i].value, output.pixel.type);
    }
    WritePixels<Raw>(processor, output, painter);
  });
}

void
Paint(const Processor &          processor,
      const std::vector<Layer> & layers,
      const MaskValues &         values,
      const Volume &             input,
      const Volume &             output)
{
  Paint(processor, layers, values.background, values.keepsOtherValues ? &input : nullptr, output);
}

void
SumThoseBefore(const Processor & processor, std::uint32_t * values, int count)
{
  if (processor.executor == nullptr)
  {
    std::exclusive_scan(values, values + count, values, 0U);
    return;
  }
  const int                  blocks = DivideUp(count, SumsOfABlock);
  const Array<std::uint32_t> totals(processor, blocks);
  processor.executor->Queue([&](Stream stream) {
    LaunchKernel(SumWithinBlocksKernel, blocks, StepThreads, 0, stream, values, count, totals.Get());
  });
  if (blocks > 1)
  {
    SumThoseBefore(processor, totals.Get(), blocks);
    ForEach(processor, count, AddEarlierBlocks{ values, totals.Get() });
  }
}

void
ValidateSameType(const Volume & input, const Volume & output)
{
  if (input.pixel.type != output.pixel.type)
  {
    throw Error("The output must have the input's pixel type, since it takes values from the input.");
  }
}
} // namespace itk::CudaFeatures::detail
