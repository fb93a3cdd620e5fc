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
template <typename TOperator>
__global__ void
__launch_bounds__(HistogramTuning::Threads) CountKernel(const TypedArray pixels,
                                                        std::int64_t     count,
                                                        const TOperator  given,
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
    ITK_CUDA_FEATURES_UNROLL
    for (const Real value : values)
    {
      const int bin = binOf(value);
      if (bin >= sharedBins)
      {
        atomicAdd(total + bin, 1);
      }
      else if (bin >= 0)
      {
        atomicAdd(ofBlock + bin, 1);
      }
    }
  }

  __syncthreads();
  for (int bin = threadIdx.x; bin < sharedBins; bin += Tuning::Threads)
  {
    if (ofBlock[bin] > 0)
    {
      atomicAdd(total + bin, ofBlock[bin]);
    }
  }
}

/** Gives `counts`, on the device, the number of pixels of `image` in each of the operator's `bins`. */
template <typename TOperator>
void
CountPixels(const Executor & executor, const TOperator & binOf, const Volume & image, int bins, std::uint64_t * counts)
{
  using Tuning = HistogramTuning;
  executor.Queue(
    [&](Stream stream) { CheckStatus(cudaMemsetAsync(counts, 0, bins * sizeof(*counts), stream), "cudaMemsetAsync"); });
  Job job;
  job.region = image.box;
  job.inputs = { image };
  job.share = 0;
  job.compute = [&](const Piece & piece) {
    const std::int64_t count = PixelCount(piece.region.size);
    const std::int64_t stretches = DivideUp<std::int64_t>(count, Tuning::Threads * Tuning::Loads);
    const int          sharedBins = Min(bins, Tuning::MostSharedBins);
    LaunchKernel(CountKernel<TOperator>,
                 static_cast<unsigned int>(Min<std::int64_t>(stretches, Tuning::MostBlocks)),
                 Tuning::Threads,
                 sharedBins * sizeof(unsigned int),
                 piece.stream,
                 { piece.inputs[0], image.pixel.type },
                 count,
                 binOf,
                 sharedBins,
                 counts);
  };
  executor.Run(job);
}
} // namespace itk::CudaFeatures::detail

#endif
