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
/** Puts all pixels into one histogram. Other groupings move the bins of a thread's pixels, or leave some out. */
struct Ungrouped
{
  __device__ void
  operator()(std::int64_t /*first*/, int /*count*/, Vec<int, HistogramTuning::Loads> & /*bins*/) const
  {}
};

template <typename TOperator, typename TGrouping>
__global__ void
__launch_bounds__(HistogramTuning::Threads) CountKernel(const TypedArray pixels,
                                                        std::int64_t     count,
                                                        const TOperator  given,
                                                        const TGrouping  regroup,
                                                        int              sharedBins,
                                                        std::uint64_t *  counts)
{
  using Real = typename TOperator::Real;
  using Tuning = HistogramTuning;
  extern __shared__ unsigned int ofBlock[];
  auto * const                   total = reinterpret_cast<unsigned long long *>(counts);
  for (int bin = threadIdx.x; bin < sharedBins; bin += Tuning::Threads)
  {
    ofBlock[bin] = 0;
  }
  __syncthreads();

  constexpr std::int64_t Stretch = Tuning::Threads * Tuning::Loads;
  const auto             binOf = Resolve(given);
  // The bins beyond shared memory get one addition for each run, or a plateau would queue at one address.
  int          farBin = 0;
  unsigned int farCount = 0;
  const auto   endRun = [&] {
    if (farCount > 0)
    {
      atomicAdd(total + farBin, farCount);
    }
    farCount = 0;
  };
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
    Vec<int, Tuning::Loads> bins;
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Tuning::Loads; ++i)
    {
      bins[i] = binOf(values[i]);
    }
    regroup(first, DivideUp(left, Tuning::Threads), bins);
    ITK_CUDA_FEATURES_UNROLL
    for (const int bin : bins.values)
    {
      if (bin >= sharedBins)
      {
        if (bin != farBin)
        {
          endRun();
          farBin = bin;
        }
        ++farCount;
      }
      else if (bin >= 0)
      {
        atomicAdd(ofBlock + bin, 1);
      }
    }
  }
  endRun();

  __syncthreads();
  for (int bin = threadIdx.x; bin < sharedBins; bin += Tuning::Threads)
  {
    if (ofBlock[bin] > 0)
    {
      atomicAdd(total + bin, ofBlock[bin]);
    }
  }
}

/** Adds the pixels of a piece to the `bins` of `counts`. */
template <typename TOperator, typename TGrouping = Ungrouped>
void
LaunchCount(const Piece &      piece,
            const TypedArray & pixels,
            const TOperator &  binOf,
            int                bins,
            std::uint64_t *    counts,
            const TGrouping &  regroup = {})
{
  using Tuning = HistogramTuning;
  const std::int64_t count = PixelCount(piece.region.size);
  const std::int64_t stretches = DivideUp<std::int64_t>(count, Tuning::Threads * Tuning::Loads);
  const int          sharedBins = Min(bins, Tuning::MostSharedBins);
  LaunchKernel(CountKernel<TOperator, TGrouping>,
               static_cast<unsigned int>(Min<std::int64_t>(stretches, Tuning::MostBlocks)),
               Tuning::Threads,
               sharedBins * sizeof(unsigned int),
               piece.stream,
               pixels,
               count,
               binOf,
               regroup,
               sharedBins,
               counts);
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
    LaunchCount(piece, { piece.inputs[0], image.pixel.type }, binOf, bins, counts);
  };
  executor.Run(job);
}
} // namespace itk::CudaFeatures::detail

#endif
