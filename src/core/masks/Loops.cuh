// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_masks_Loops_cuh
#define CudaImageFeatures_src_masks_Loops_cuh

#include "CudaImageFeatures/detail/Launch.cuh"
#include "core/masks/Steps.h"
#include "core/masks/Tuning.h"

// The three shapes that a step has: over indices, from pixels to bits, and from words to pixels. A step is a functor
// for both the GPU and the CPU. In the last two a warp takes 32 words, and then goes through them with a lane for each
// pixel.
namespace itk::CudaFeatures::detail
{
__device__ __forceinline__ int
ThreadIndex()
{
  return static_cast<int>(blockIdx.x) * MaskTuning::Threads + static_cast<int>(threadIdx.x);
}

template <typename TStep>
__global__ void
__launch_bounds__(MaskTuning::Threads) EachIndexKernel(int count, const __grid_constant__ TStep step)
{
  if (const int index = ThreadIndex(); index < count)
  {
    step(index);
  }
}

template <typename TTest>
__global__ void
__launch_bounds__(MaskTuning::Threads) TestPixelsKernel(const Bits mask, const TTest test)
{
  __shared__ Place places[MaskTuning::Threads];
  const int        lane = static_cast<int>(threadIdx.x) % WordBits;
  const Place      own = mask.PlaceOf(Min(ThreadIndex(), mask.Words() - 1));
  places[threadIdx.x] = own;
  __syncwarp();
  Word result = 0;
#pragma unroll 1
  for (int first = 0; first < WordBits; first += TTest::WordsInFlight)
  {
    bool passed[TTest::WordsInFlight];
#pragma unroll
    for (int i = 0; i < TTest::WordsInFlight; ++i)
    {
      // Lanes past a row's end repeat its last pixel, since a branch would keep the loads from overlapping.
      const Place place = places[threadIdx.x - lane + first + i];
      passed[i] = test(place, Min(lane, place.count - 1));
    }
#pragma unroll
    for (int i = 0; i < TTest::WordsInFlight; ++i)
    {
      const Word word = __ballot_sync(AllBits, passed[i]);
      result = lane == first + i ? word : result;
    }
  }
  if (ThreadIndex() < mask.Words())
  {
    mask.words[ThreadIndex()] = result & BitsUpTo(own.count - 1);
  }
}

template <typename T, typename TSource>
__global__ void
__launch_bounds__(MaskTuning::Threads) WritePixelsKernel(const Rows rows, const Pixels<T> output, const TSource source)
{
  using State = decltype(source.Prepare(0, Place{}));
  constexpr int    InFlight = MaskTuning::WordsInFlight;
  __shared__ Place places[MaskTuning::Threads];
  __shared__ State states[MaskTuning::Threads];
  const int        lane = static_cast<int>(threadIdx.x) % WordBits;
  const int        word = Min(ThreadIndex(), rows.Words() - 1);
  places[threadIdx.x] = rows.PlaceOf(word);
  states[threadIdx.x] = source.Prepare(word, places[threadIdx.x]);
  __syncwarp();
  const int words = rows.Words() - (ThreadIndex() - lane);
#pragma unroll 1
  for (int first = 0; first < Min(words, int{ WordBits }); first += InFlight)
  {
    T     values[InFlight];
    Place held[InFlight];
#pragma unroll
    for (int i = 0; i < InFlight; ++i)
    {
      const int slot = static_cast<int>(threadIdx.x) - lane + first + i;
      held[i] = places[slot];
      values[i] = source(states[slot], held[i], Min(lane, held[i].count - 1));
    }
#pragma unroll
    for (int i = 0; i < InFlight; ++i)
    {
      if (lane < held[i].count && first + i < words)
      {
        *output.At(held[i], lane) = values[i];
      }
    }
  }
}

/** Queues `kernel` with a thread for each index on a GPU, and calls `onHost` with each index on the CPU. */
template <typename TOnHost, typename... TParameters>
void
Dispatch(const Processor & processor,
         int               count,
         const TOnHost &   onHost,
         void (*kernel)(TParameters...),
         const typename std::decay<TParameters>::type &... arguments)
{
  if (processor.executor != nullptr)
  {
    processor.executor->Queue([&](Stream stream) {
      LaunchKernel(kernel, DivideUp(count, MaskTuning::Threads), MaskTuning::Threads, 0, stream, arguments...);
    });
    return;
  }
  processor.loop(DivideUp(count, MaskTuning::IndicesOfATask), [&](std::int64_t task) {
    const int first = static_cast<int>(task) * MaskTuning::IndicesOfATask;
    for (int index = first; index < Min(first + MaskTuning::IndicesOfATask, count); ++index)
    {
      onHost(index);
    }
  });
}

/** Calls `step(index)` for each index below the count, in any order. */
template <typename TStep>
void
ForEach(const Processor & processor, std::int64_t count, const TStep & step)
{
  const int checked = CheckedCount(count, "threads");
  Dispatch(processor, checked, step, EachIndexKernel<TStep>, checked, step);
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

/** Returns the pixels of `box` that pass `test(place, bit)`. TTest::WordsInFlight says how many tests overlap. */
template <typename TTest>
Mask
MaskOfPixels(const Processor & processor, const Box & box, const TTest & test)
{
  Mask       mask = AllocateMask(processor, box);
  const auto onHost = [&](int word) {
    const Place place = mask.bits.PlaceOf(word);
    Word        result = 0;
    for (int bit = 0; bit < place.count; ++bit)
    {
      result |= Word{ test(place, bit) } << bit;
    }
    mask.bits.words[word] = result;
  };
  Dispatch(processor, mask.bits.Words(), onHost, TestPixelsKernel<TTest>, mask.bits, test);
  return mask;
}

/** Gives each pixel of a volume of T the value `source(state, place, bit)`, where the state is that which
 * `source.Prepare(word, place)` returns for its word. */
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
      *output.At(place, bit) = source(state, place, bit);
    }
  };
  Dispatch(processor, rows.Words(), onHost, WritePixelsKernel<T, TSource>, rows, output, source);
}
} // namespace itk::CudaFeatures::detail

#endif
