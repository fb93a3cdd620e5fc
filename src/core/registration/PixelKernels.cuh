// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_PixelKernels_cuh
#define CudaImageFeatures_src_PixelKernels_cuh

#include "core/execution/Reduction.cuh"
#include "core/sampling/Sampling.h"
#include "core/registration/Tuning.h"

// Kernels for operators that hold their own images and read them wherever a field points, so that no tile would do.
namespace itk::CudaFeatures::detail
{
/** How the pixels of an image are shared out among threads. */
template <unsigned int VDimension>
struct PixelWalk
{
  static constexpr int Rows = RegistrationTuning::BlockRows;
  static constexpr int Length = RegistrationTuning::PixelsOfAThread;
  static constexpr int Threads = WarpSize * Rows;

  explicit PixelWalk(const Extent & extent)
    : size(ToPixelIndex<VDimension>(extent))
    , across(DivideUp(size[0], WarpSize))
    , down(DivideUp(size[1], VDimension == 2 ? Rows * Length : Rows))
    , blocks(CheckedBlockCount(std::int64_t{ across } * down * DivideUp<std::int64_t>(extent[2], Length)))
  {}

  template <typename TVisit>
  __device__ __forceinline__ void
  ForEachOfThread(const TVisit & visit) const
  {
    constexpr unsigned int Last = VDimension - 1;
    PixelIndex<VDimension> index{};
    index[0] = blockIdx.x % across * WarpSize + threadIdx.x;
    index[1] = (blockIdx.x / across % down * Rows + threadIdx.y) * (VDimension == 2 ? Length : 1);
    if constexpr (VDimension == 3)
    {
      index[Last] = blockIdx.x / across / down * Length;
    }
    if (index[0] >= size[0] || index[1] >= size[1])
    {
      return;
    }
    const int    end = Min(index[Last] + Length, size[Last]);
    std::int64_t offset = OffsetOf(index, size);
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (; index[Last] < end; ++index[Last], offset += PitchOf(Last, size))
    {
      visit(index, offset);
    }
  }

  PixelIndex<VDimension> size;
  unsigned int           across;
  unsigned int           down;
  unsigned int           blocks;
};

template <typename TOperator, unsigned int VDimension>
__global__ void
__launch_bounds__(PixelWalk<VDimension>::Threads) PixelKernel(const TOperator compute, const PixelWalk<VDimension> walk)
{
  walk.ForEachOfThread(compute);
}

template <typename TOperator, unsigned int VDimension>
__global__ void
__launch_bounds__(PixelWalk<VDimension>::Threads)
  PixelTotalKernel(const TOperator compute, const PixelWalk<VDimension> walk, typename TOperator::Result * totals)
{
  using Total = typename TOperator::Total;
  using BlockReduce = cub::BlockReduce<Total, WarpSize, cub::BLOCK_REDUCE_WARP_REDUCTIONS, PixelWalk<VDimension>::Rows>;
  __shared__ typename BlockReduce::TempStorage storage;
  Total                                        own{};
  walk.ForEachOfThread([&](const auto & index, std::int64_t offset) { own = own + compute(index, offset); });
  const Total total = BlockReduce(storage).Reduce(own, MergeTotals{});
  if (threadIdx.x == 0 && threadIdx.y == 0)
  {
    totals[blockIdx.x] = static_cast<typename TOperator::Result>(total);
  }
}

template <unsigned int VDimension, typename TOperator>
void
LaunchForEachPixel(const TOperator & compute, const Extent & size, Stream stream)
{
  const PixelWalk<VDimension> walk(size);
  LaunchKernel(PixelKernel<TOperator, VDimension>, walk.blocks, dim3(WarpSize, walk.Rows), 0, stream, compute, walk);
}

template <unsigned int VDimension, typename TOperator>
void
ForEachPixel(const Executor & executor, const TOperator & compute, const Extent & size)
{
  executor.Queue([&](Stream stream) { LaunchForEachPixel<VDimension>(compute, size, stream); });
}

/** Also merges what the operator returns to `*result` on the device, in a fixed order: within a block as the operator's
 * Total, and then as its Result. */
template <unsigned int VDimension, typename TOperator>
void
ReducePixels(const Executor &             executor,
             const TOperator &            compute,
             const Extent &               size,
             typename TOperator::Result * result)
{
  using Result = typename TOperator::Result;
  const PixelWalk<VDimension> walk(size);
  const DeviceValues<Result>  totals(executor, walk.blocks);
  executor.Queue([&](Stream stream) {
    LaunchKernel(PixelTotalKernel<TOperator, VDimension>,
                 walk.blocks,
                 dim3(WarpSize, walk.Rows),
                 0,
                 stream,
                 compute,
                 walk,
                 totals.Get());
    LaunchKernel(MergeKernel<Result>, 1, MergingThreads, 0, stream, totals.Get(), walk.blocks, result);
  });
}
} // namespace itk::CudaFeatures::detail

#endif
