// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_bias_Kernels_cuh
#define CudaImageFeatures_src_bias_Kernels_cuh

#include "CudaImageFeatures/detail/Launch.cuh"
#include "core/bias/Deconvolution.h"
#include "core/bias/Spline.h"

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

namespace itk::CudaFeatures::detail::bias
{
__device__ __forceinline__ int
RowOfThread()
{
  return static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y);
}

template <typename TOperator>
__global__ void
__launch_bounds__(Tuning::RowThreads) EachColumnKernel(int width, int rows, const TOperator visit)
{
  const int row = RowOfThread();
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int column = threadIdx.x; row < rows && column < width; column += blockDim.x)
  {
    visit(column, row);
  }
}

template <typename TOperator>
__global__ void
__launch_bounds__(Tuning::RowThreads)
  MapRowKernel(int width, int rows, const float * input, float * output, const TOperator map)
{
  constexpr int      Loads = Tuning::LoadsInFlight;
  const int          row = RowOfThread();
  const std::int64_t start = std::int64_t{ row } * width;
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int first = threadIdx.x; row < rows && first < width; first += Loads * WarpSize)
  {
    float values[Loads];
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Loads; ++i)
    {
      values[i] = first + i * WarpSize < width ? input[start + first + i * WarpSize] : 0;
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Loads; ++i)
    {
      if (const int column = first + i * WarpSize; column < width)
      {
        output[start + column] = map(values[i], column, row);
      }
    }
  }
}

static __global__ void
__launch_bounds__(Tuning::RowThreads) ContractionKernel(const Contraction contraction)
{
  __shared__ cub::WarpReduce<float>::TempStorage storage[Tuning::RowThreads / WarpSize];
  // Neighbouring warps take the same rows, and so find them in the cache.
  const int point = RowOfThread() % contraction.axis.points;
  const int group = RowOfThread() / contraction.axis.points;
  if (group >= contraction.RowGroups())
  {
    return;
  }
  Contraction::Sums sums = contraction.PartialSums(point, group, threadIdx.x, WarpSize);
  ITK_CUDA_FEATURES_UNROLL
  for (float & sum : sums.values)
  {
    sum = cub::WarpReduce<float>(storage[threadIdx.y]).Sum(sum);
    __syncwarp();
  }
  if (threadIdx.x == 0)
  {
    contraction.Store(point, group, sums);
  }
}

/** Visits the values of this thread in its block's run, which follow each other. */
template <typename TVisit>
__device__ __forceinline__ void
ForEachValueOfThread(const float * values, std::int64_t count, const TVisit & visit)
{
  constexpr int      Length = Tuning::ValuesOfAThread;
  const std::int64_t first = std::int64_t{ blockIdx.x } * Tuning::RunLength + threadIdx.x * Length;
  if (first + Length > count)
  {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (std::int64_t i = first; i < count; ++i)
    {
      visit(values[i]);
    }
    return;
  }
  float4 packs[Length / 4];
  ITK_CUDA_FEATURES_UNROLL
  for (int i = 0; i < Length / 4; ++i)
  {
    packs[i] = reinterpret_cast<const float4 *>(values + first)[i];
  }
  ITK_CUDA_FEATURES_UNROLL
  for (const float4 & pack : packs)
  {
    visit(pack.x);
    visit(pack.y);
    visit(pack.z);
    visit(pack.w);
  }
}

__device__ __forceinline__ void
StoreRangeOfBlock(const ScanRange & own, ScanRange * result)
{
  // This algorithm keeps the order of the threads.
  using BlockReduce = cub::BlockReduce<ScanRange, Tuning::RunThreads, cub::BLOCK_REDUCE_WARP_REDUCTIONS>;
  __shared__ BlockReduce::TempStorage storage;
  const ScanRange                     range =
    BlockReduce(storage).Reduce(own, [](const ScanRange & before, const ScanRange & after) { return before + after; });
  if (threadIdx.x == 0)
  {
    *result = range;
  }
}

static __global__ void
__launch_bounds__(Tuning::RunThreads) RangeOfRunKernel(const float * values, std::int64_t count, ScanRange * ranges)
{
  ScanRange own;
  ForEachValueOfThread(values, count, [&own](float value) { own = own + value; });
  StoreRangeOfBlock(own, ranges + blockIdx.x);
}

static __global__ void
__launch_bounds__(Tuning::RunThreads) MergeRangesKernel(const ScanRange * ranges, int count, ScanRange * result)
{
  const int length = DivideUp(count, int{ Tuning::RunThreads });
  ScanRange own;
  for (int i = threadIdx.x * length; i < Min<int>((threadIdx.x + 1) * length, count); ++i)
  {
    own = own + ranges[i];
  }
  StoreRangeOfBlock(own, result);
}

struct BlockTeam
{
  template <typename TVisit>
  __device__ __forceinline__ void
  ForEach(int count, const TVisit & visit) const
  {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int i = threadIdx.x; i < count; i += blockDim.x)
    {
      visit(i);
    }
    __syncthreads();
  }
};

static __global__ void
__launch_bounds__(Tuning::RunThreads)
  HistogramKernel(const float * values, std::int64_t count, const Histogram histogram)
{
  extern __shared__ unsigned int countsOfRun[];
  const BinScale                 scale = *histogram.scale;
  BlockTeam{}.ForEach(histogram.bins, [](int bin) { countsOfRun[bin] = 0; });
  ForEachValueOfThread(values, count, [&](float value) {
    histogram.Share(scale, value, [](int bin, unsigned int share) { atomicAdd(countsOfRun + bin, share); });
  });
  __syncthreads();
  BlockTeam{}.ForEach(histogram.bins, [&](int bin) {
    if (countsOfRun[bin] != 0)
    {
      atomicAdd(histogram.counts + bin, BinCount{ countsOfRun[bin] });
    }
  });
}

static __global__ void
__launch_bounds__(Tuning::DeconvolvingThreads) DeconvolutionKernel(const Deconvolution deconvolve)
{
  deconvolve(BlockTeam{});
}

/** Queues this family's kernels on a stream. Images are compact rows of floats, and start as an allocation does. */
struct DeviceKernels
{
  Stream stream;

  /** Calls `visit(column, row)`. */
  template <typename TOperator>
  void
  ForEach(int width, int rows, const TOperator & visit) const
  {
    LaunchOverRows(EachColumnKernel<TOperator>, Min(width, WarpSize), rows, width, rows, visit);
  }

  /** Stores `map(value, column, row)`. The output may be the input. */
  template <typename TOperator>
  void
  Map(int width, int rows, const float * input, float * output, const TOperator & map) const
  {
    LaunchOverRows(MapRowKernel<TOperator>, WarpSize, rows, width, rows, input, output, map);
  }

  void
  Contract(const Contraction & contraction) const
  {
    LaunchOverRows(ContractionKernel, WarpSize, contraction.RowGroups() * contraction.axis.points, contraction);
  }

  /** The first of `ranges` gets the result. There is room for that of each run after it. */
  void
  FindRange(const float * values, std::int64_t count, ScanRange * ranges) const
  {
    const unsigned int runs = RunsOf(count);
    LaunchKernel(RangeOfRunKernel, runs, Tuning::RunThreads, 0, stream, values, count, ranges + 1);
    LaunchKernel(MergeRangesKernel, 1, Tuning::RunThreads, 0, stream, ranges + 1, static_cast<int>(runs), ranges);
  }

  void
  Count(const float * values, std::int64_t count, const Histogram & histogram) const
  {
    const auto sharedBytes = static_cast<int>(histogram.bins * sizeof(unsigned int));
    LaunchKernel(HistogramKernel, RunsOf(count), Tuning::RunThreads, sharedBytes, stream, values, count, histogram);
  }

  void
  Deconvolve(const Deconvolution & deconvolution) const
  {
    LaunchKernel(DeconvolutionKernel, 1, Tuning::DeconvolvingThreads, 0, stream, deconvolution);
  }

private:
  static unsigned int
  RunsOf(std::int64_t count)
  {
    return CheckedBlockCount(DivideUp<std::int64_t>(count, Tuning::RunLength));
  }

  template <typename TKernel, typename... TArguments>
  void
  LaunchOverRows(TKernel kernel, int threadsOfARow, int rows, const TArguments &... arguments) const
  {
    const int rowsOfABlock = Tuning::RowThreads / threadsOfARow;
    LaunchKernel(kernel, DivideUp(rows, rowsOfABlock), dim3(threadsOfARow, rowsOfABlock), 0, stream, arguments...);
  }
};
} // namespace itk::CudaFeatures::detail::bias

#endif
