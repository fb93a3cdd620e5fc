// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Counting_cuh
#define CudaImageFeatures_src_Counting_cuh

#include "core/execution/DeviceValue.cuh"
#include "core/histogram/Tuning.h"
#include "core/pointwise/Pointwise.cuh"

// Counts the pixels of a volume into bins. The counts are integers, so neither the order nor the cut shows in them.
//
// An operator, which may be Deferred, has a Real. Its call operator returns the bin of a value, or -1 to leave the
// value out, as it must for NaN.
namespace itk::CudaFeatures::detail
{
/** How a block counts: the first bins in shared memory, and any others in the total. Each thread has a copy. */
struct PlainCounter
{
  std::uint64_t * counts;
  int             bins;

  [[nodiscard]] __host__ __device__ int
  SharedWords() const
  {
    return Min(bins, HistogramTuning::MostSharedBins);
  }

  __device__ void
  AddToTotal(int bin, unsigned int count) const
  {
    if (count > 0)
    {
      atomicAdd(reinterpret_cast<unsigned long long *>(counts) + bin, count);
    }
  }

  /** Announces a thread's next pixels, which `Add` then numbers from 0. */
  __device__ void
  Expect(std::int64_t /*first*/, int /*count*/) const
  {}

  __device__ void
  Add(unsigned int * ofBlock, int /*pixel*/, int bin) const
  {
    if (bin >= SharedWords())
    {
      AddToTotal(bin, 1);
    }
    else if (bin >= 0)
    {
      atomicAdd(ofBlock + bin, 1);
    }
  }

  __device__ void
  Finish(const unsigned int * ofBlock) const
  {
    for (int bin = threadIdx.x; bin < SharedWords(); bin += HistogramTuning::Threads)
    {
      AddToTotal(bin, ofBlock[bin]);
    }
  }
};

template <typename TOperator, typename TCounter>
__global__ void
__launch_bounds__(HistogramTuning::Threads)
  CountKernel(const TypedArray pixels, std::int64_t count, const TOperator given, TCounter counter)
{
  using Real = typename TOperator::Real;
  using Tuning = HistogramTuning;
  extern __shared__ unsigned int ofBlock[];
  for (int word = threadIdx.x; word < counter.SharedWords(); word += Tuning::Threads)
  {
    ofBlock[word] = 0;
  }
  __syncthreads();

  constexpr std::int64_t Stretch = Tuning::Threads * Tuning::Loads;
  const auto             binOf = Resolve(given);
  for (std::int64_t first = blockIdx.x * Stretch + threadIdx.x; first < count; first += gridDim.x * Stretch)
  {
    const auto left = static_cast<int>(Min(count - first, Stretch));
    Real       values[Tuning::Loads];
    VisitArray<Real>(pixels, [&](auto * data) {
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Tuning::Loads; ++i)
      {
        values[i] = i * Tuning::Threads < left ? static_cast<Real>(data[first + i * Tuning::Threads]) : Real{ NAN };
      }
    });
    counter.Expect(first, DivideUp(left, Tuning::Threads));
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Tuning::Loads; ++i)
    {
      counter.Add(ofBlock, i, binOf(values[i]));
    }
  }

  __syncthreads();
  counter.Finish(ofBlock);
}

/** Adds the pixels of a piece to the counter's total. */
template <typename TOperator, typename TCounter>
void
LaunchCount(const Piece & piece, const TypedArray & pixels, const TOperator & binOf, const TCounter & counter)
{
  using Tuning = HistogramTuning;
  const std::int64_t count = PixelCount(piece.region.size);
  const std::int64_t stretches = DivideUp<std::int64_t>(count, Tuning::Threads * Tuning::Loads);
  LaunchKernel(CountKernel<TOperator, TCounter>,
               static_cast<unsigned int>(Min<std::int64_t>(stretches, Tuning::MostBlocks)),
               Tuning::Threads,
               counter.SharedWords() * sizeof(unsigned int),
               piece.stream,
               pixels,
               count,
               binOf,
               counter);
}

/** Gives `counts`, on the device, the number of pixels of `image` in each of the operator's `bins`. */
template <typename TOperator>
void
CountPixels(const Executor & executor, const TOperator & binOf, const Volume & image, int bins, std::uint64_t * counts)
{
  executor.Queue(
    [&](Stream stream) { CheckStatus(cudaMemsetAsync(counts, 0, bins * sizeof(*counts), stream), "cudaMemsetAsync"); });
  Job job;
  job.region = image.box;
  job.inputs = { image };
  job.share = 0;
  job.compute = [&](const Piece & piece) {
    LaunchCount(piece, { piece.inputs[0], image.pixel.type }, binOf, PlainCounter{ counts, bins });
  };
  executor.Run(job);
}
} // namespace itk::CudaFeatures::detail

#endif
