// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_masks_Loops_cuh
#define CudaImageFeatures_src_masks_Loops_cuh

#include "core/execution/ForEach.cuh"
#include "core/masks/Steps.h"
#include "core/masks/Tuning.h"

// The steps from pixels to bits, and from words to pixels. A warp takes 32 words, and then goes through them with a
// lane for each pixel.
namespace itk::CudaFeatures::detail
{
/** What the lanes of a warp need to know of a word. One lane works it out for all. */
template <typename TStep>
struct PreparedWord
{
  decltype(std::declval<const TStep &>().Prepare(0, Place{})) state;
  int                                                         lastBit;

  /** Lanes past a row's end repeat its last pixel, since a branch would keep the loads from overlapping. */
  __device__ auto
  Apply(const TStep & step, int lane) const
  {
    return step(state, Min(lane, lastBit));
  }
};

template <typename TTest>
__global__ void
__launch_bounds__(StepThreads) TestPixelsKernel(const Bits mask, const TTest test)
{
  __shared__ PreparedWord<TTest> words[StepThreads];
  const int                      lane = static_cast<int>(threadIdx.x) % WordBits;
  const int                      word = Min(ThreadIndex(), mask.Words() - 1);
  const Place                    place = mask.PlaceOf(word);
  words[threadIdx.x] = { test.Prepare(word, place), place.count - 1 };
  __syncwarp();
  Word result = 0;
#pragma unroll 1
  for (int first = 0; first < WordBits; first += TTest::WordsInFlight)
  {
    bool passed[TTest::WordsInFlight];
#pragma unroll
    for (int i = 0; i < TTest::WordsInFlight; ++i)
    {
      passed[i] = (words + (threadIdx.x - lane + first))[i].Apply(test, lane);
    }
#pragma unroll
    for (int i = 0; i < TTest::WordsInFlight; ++i)
    {
      const Word bits = __ballot_sync(AllBits, passed[i]);
      result = lane - first == i ? bits : result;
    }
  }
  if (word == ThreadIndex())
  {
    mask.words[word] = result & BitsUpTo(place.count - 1);
  }
}

template <typename T, typename TSource>
__global__ void
__launch_bounds__(StepThreads) WritePixelsKernel(const Rows rows, const Pixels<T> output, const TSource source)
{
  struct alignas(16) Target
  {
    T * pixels;
    int count;
  };
  __shared__ PreparedWord<TSource> words[StepThreads];
  __shared__ Target                targets[StepThreads];
  const int                        lane = static_cast<int>(threadIdx.x) % WordBits;
  const int                        word = Min(ThreadIndex(), rows.Words() - 1);
  const Place                      place = rows.PlaceOf(word);
  words[threadIdx.x] = { source.Prepare(word, place), place.count - 1 };
  targets[threadIdx.x] = { output.At(place, 0), word == ThreadIndex() ? place.count : 0 };
  __syncwarp();
#pragma unroll 1
  for (int first = 0; first < WordBits; first += MaskTuning::WordsInFlight)
  {
    const unsigned int slot = threadIdx.x - lane + first;
    T                  values[MaskTuning::WordsInFlight];
#pragma unroll
    for (int i = 0; i < MaskTuning::WordsInFlight; ++i)
    {
      values[i] = (words + slot)[i].Apply(source, lane);
    }
#pragma unroll
    for (int i = 0; i < MaskTuning::WordsInFlight; ++i)
    {
      if (const Target target = (targets + slot)[i]; lane < target.count)
      {
        // A pointer that comes from shared memory could otherwise point there too.
        __builtin_assume(__isGlobal(target.pixels));
        target.pixels[lane] = values[i];
      }
    }
  }
}

template <typename TMake>
struct MakeWord
{
  Bits  mask;
  TMake make;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int word) const
  {
    const Place place = mask.PlaceOf(word);
    mask.words[word] = make(word, place) & BitsUpTo(place.count - 1);
  }
};

/** Sets each word of the mask to `make(word, place)`. */
template <typename TMake>
void
SetWords(const Processor & processor, const Mask & mask, const TMake & make)
{
  ForEach(processor, mask.bits.Words(), MakeWord<TMake>{ mask.bits, make });
}

template <typename TMake>
Mask
MaskOfWords(const Processor & processor, const Box & box, const TMake & make)
{
  Mask mask = AllocateMask(processor, box);
  SetWords(processor, mask, make);
  return mask;
}

/** Returns the pixels of `box` that pass `test(state, bit)`, where the state is that which `test.Prepare(word, place)`
 * returns for their word. TTest::WordsInFlight says how many tests overlap. */
template <typename TTest>
Mask
MaskOfPixels(const Processor & processor, const Box & box, const TTest & test)
{
  Mask       mask = AllocateMask(processor, box);
  const auto onHost = [&](int word) {
    const Place place = mask.bits.PlaceOf(word);
    const auto  state = test.Prepare(word, place);
    Word        result = 0;
    for (int bit = 0; bit < place.count; ++bit)
    {
      result |= Word{ test(state, bit) } << bit;
    }
    mask.bits.words[word] = result;
  };
  Dispatch(processor, mask.bits.Words(), onHost, TestPixelsKernel<TTest>, mask.bits, test);
  return mask;
}

/** Gives each pixel of a volume of T the value `source(state, bit)`, with a state from `source.Prepare` likewise. */
template <typename T, typename TSource>
void
WritePixels(const Processor & processor, const Volume & volume, const TSource & source)
{
  const Rows      rows = RowsOf(volume.box);
  const Pixels<T> output(volume, volume.box);
  const auto      onHost = [&](int word) {
    const Place place = rows.PlaceOf(word);
    const auto  state = source.Prepare(word, place);
    for (int bit = 0; bit < place.count; ++bit)
    {
      *output.At(place, bit) = source(state, bit);
    }
  };
  Dispatch(processor, rows.Words(), onHost, WritePixelsKernel<T, TSource>, rows, output, source);
}
} // namespace itk::CudaFeatures::detail

#endif
