// SPDX-License-Identifier: Apache-2.0
#include "core/distance/Transform.h"
#include "core/masks/Loops.cuh"
#include "core/masks/Masks.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** There is one index more than there are words, which the sums turn into the total. */
struct CountPixels
{
  Bits            mask;
  std::uint32_t * counts;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int word) const
  {
    counts[word] = word < mask.Words() ? CountBits(mask.words[word]) : 0;
  }
};

struct Gather
{
  Bits                  mask;
  const std::uint32_t * earlier;
  Pixels<const float>   values;
  float *               list;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int word) const
  {
    const Place place = mask.PlaceOf(word);
    float *     next = list + earlier[word];
    ForEachBit(mask.words[word], [&](int bit) { *next++ = *values.At(place, bit); });
  }
};

std::vector<float>
ValuesIn(const Processor & processor, const Mask & mask, const Volume & values)
{
  const int                  words = mask.bits.Words();
  const Array<std::uint32_t> earlier(processor, words + 1);
  ForEach(processor, words + 1, CountPixels{ mask.bits, earlier.Get() });
  SumThoseBefore(processor, earlier.Get(), words + 1);
  std::uint32_t count = 0;
  CopyOut(processor, earlier.Get() + words, sizeof(count), &count, Residence::Host);
  std::vector<float> result(count);
  if (count > 0)
  {
    const Array<float> list(processor, count);
    ForEach(processor, words, Gather{ mask.bits, earlier.Get(), { values, mask.box }, list.Get() });
    CopyOut(processor, list.Get(), count * sizeof(float), result.data(), Residence::Host);
  }
  return result;
}
} // namespace

std::pair<std::vector<float>, std::vector<float>>
FindSurfaceDistances(const Processor &         processor,
                     const SurfaceParameters & parameters,
                     const Volume &            first,
                     const Volume &            second)
{
  const Box & box = parameters.region;
  ValidateScalars(first, second);
  ValidateSize(box.size, parameters.dimension, 1, sizeof(float));
  ValidateDistances(parameters.spacing, box.size);
  CheckedCount(PixelCount(box.size) / 2, "pairs of pixels");
  const auto surfaceOf = [&](const Volume & volume) {
    ValidateInputHolds(volume.data, volume.box, box);
    return FindContour(processor, FindValues(processor, volume, box, parameters.inside), false, parameters.dimension);
  };
  const Mask            surfaces[] = { surfaceOf(first), surfaceOf(second) };
  const Volume          distances = Allocate(processor, box, { ScalarTypeOf<float> });
  DistanceMapParameters map{ parameters.spacing };
  map.exact = true;
  const auto from = [&](int i) {
    FindDistances(processor, map, surfaces[1 - i], nullptr, distances);
    return ValuesIn(processor, surfaces[i], distances);
  };
  return { from(0), from(1) };
}
} // namespace itk::CudaFeatures::detail
