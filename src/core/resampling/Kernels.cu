// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Launch.cuh"
#include "core/resampling/Kernels.h"
#include "core/resampling/Tuning.h"

namespace itk::CudaFeatures::detail
{
namespace
{
using Tuning = ResamplingTuning;

/** Outlined functions take the address of a chain. That of a parameter would give each thread a copy of its own, on the
 * GPUs that lack __grid_constant__, so the block shares one. */
template <typename T>
__device__ __forceinline__ const T &
Shared(const T & parameter)
{
  constexpr int Words = sizeof(T) / sizeof(std::uint64_t);
  __shared__ std::uint64_t words[Words];
  for (int i = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); i < Words; i += Tuning::Threads)
  {
    words[i] = reinterpret_cast<const std::uint64_t *>(&parameter)[i];
  }
  __syncthreads();
  return *reinterpret_cast<const T *>(words);
}

__global__ void
__launch_bounds__(Tuning::Threads) TablesKernel(const CoordinateTables tables, const ExactChain parameter)
{
  const ExactChain & chain = Shared(parameter);
  const std::int64_t entry = std::int64_t{ blockIdx.x } * Tuning::Threads + threadIdx.x;
  if (entry < tables.Entries())
  {
    tables.Fill(entry, chain);
  }
}

/** How the pixels of a patch are shared out among threads. */
struct Walk
{
  static constexpr int Width = Tuning::BlockWidth * Tuning::PixelsOfAThread;

  Index        start;
  Index        size;
  unsigned int across;
  unsigned int down;

  template <typename TOperator>
  __device__ __forceinline__ void
  ForEachOfThread(const TOperator & compute) const
  {
    const int first = blockIdx.x % across * Width + threadIdx.x;
    const int y = blockIdx.x / across % down * blockDim.y + threadIdx.y;
    const int z = blockIdx.x / across / down * blockDim.z + threadIdx.z;
    if (y >= size[1] || z >= size[2])
    {
      return;
    }
    const auto         row = compute.locator.RowOf({ 0, start[1] + y, start[2] + z });
    const std::int64_t offset = OffsetOf<3>({ 0, y, z }, size);
    const int          end = Min(first + Width, size[0]);
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int x = first; x < end; x += Tuning::BlockWidth)
    {
      compute(row, { start[0] + x, start[1] + y, start[2] + z }, offset + x);
    }
  }
};

template <typename TOperator>
constexpr int LeastBlocks =
  std::is_same_v<TOperator, GatherOperator<LinearLocator, LinearInterpolator<float>>> ? Tuning::BlocksOfLinear : 0;

template <typename TOperator, bool VHasChain>
__global__ void
__launch_bounds__(Tuning::Threads, LeastBlocks<TOperator>) WalkKernel(const TOperator compute, const Walk walk)
{
  if constexpr (VHasChain)
  {
    walk.ForEachOfThread(Shared(compute));
  }
  else
  {
    walk.ForEachOfThread(compute);
  }
}

template <bool VHasChain, typename TOperator>
void
LaunchWalk(const TOperator & compute, const Patch & patch)
{
  const Index size = ToPixelIndex<3>(patch.region.size);
  // A flat patch gives all its threads to y.
  const int  depth = size[2] < Tuning::BlockDepth ? 1 : Tuning::BlockDepth;
  const int  height = Tuning::Threads / Tuning::BlockWidth / depth;
  const Walk walk{ ToPixelIndex<3>(patch.region.start),
                   size,
                   static_cast<unsigned int>(DivideUp(size[0], Walk::Width)),
                   static_cast<unsigned int>(DivideUp(size[1], height)) };
  LaunchKernel(WalkKernel<TOperator, VHasChain>,
               CheckedBlockCount(std::int64_t{ walk.across } * walk.down * DivideUp(size[2], depth)),
               dim3(Tuning::BlockWidth, height, depth),
               0,
               patch.stream,
               compute,
               walk);
}
} // namespace

void
LaunchTables(const CoordinateTables & tables, const ExactChain & chain, Stream stream)
{
  LaunchKernel(TablesKernel,
               CheckedBlockCount(DivideUp<std::int64_t>(tables.Entries(), Tuning::Threads)),
               Tuning::Threads,
               0,
               stream,
               tables,
               chain);
}

void
LaunchGather(const ResampleParameters & parameters,
             const LinearLocator &      locator,
             const GatherVolumes &      volumes,
             const Patch &              patch)
{
  VisitGather(parameters, locator, volumes, [&](const auto & gather) { LaunchWalk<false>(gather, patch); });
}

void
LaunchGather(const ResampleParameters & parameters,
             const ChainLocator &       locator,
             const GatherVolumes &      volumes,
             const Patch &              patch)
{
  VisitGather(parameters, locator, volumes, [&](const auto & gather) { LaunchWalk<true>(gather, patch); });
}

void
LaunchDisplacements(const TransformFieldOperator & compute, const Patch & patch)
{
  LaunchWalk<true>(compute, patch);
}
} // namespace itk::CudaFeatures::detail
