// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_TileKernel_cuh
#define CudaImageFeatures_detail_TileKernel_cuh

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Tile.h"

// The general stencil kernel: any type, size, alignment, radius and boundary, through a tile in shared memory.
namespace itk::CudaFeatures::detail
{
template <typename TComponent>
struct TextureReader
{
  cudaTextureObject_t texture;
  const TComponent *  input;

  __device__ __forceinline__ Texel
  Fetch(unsigned int index) const
  {
    const uint4 texel = tex1Dfetch<uint4>(texture, static_cast<int>(index));
    return { { texel.x, texel.y, texel.z, texel.w } };
  }

  __device__ __forceinline__ TComponent
  Read(std::int64_t offset) const
  {
    return __ldg(input + offset);
  }
};

/** A warp copies `bytes` from `staged`, which has the alignment of `destination` modulo 16. */
template <typename TComponent>
__device__ __forceinline__ void
StoreStaged(const unsigned char * staged, unsigned char * destination, int bytes, int lane)
{
  constexpr int Bytes = sizeof(TComponent);
  const auto    copy = [&](auto unit, int offset) {
    using Unit = decltype(unit);
    *reinterpret_cast<Unit *>(destination + offset) = *reinterpret_cast<const Unit *>(staged + offset);
  };
  // The head runs up to a boundary from which the wide stores fill whole sectors.
  const int head = Min(static_cast<int>(-reinterpret_cast<std::intptr_t>(destination) & (WarpSize * Bytes - 1)), bytes);
  const int tail = bytes - ((bytes - head) & (TexelBytes - 1));
  if (lane * Bytes < head)
  {
    copy(TComponent{}, lane * Bytes);
  }
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int offset = head + lane * TexelBytes; offset < tail; offset += WarpSize * TexelBytes)
  {
    copy(uint4{}, offset);
  }
  if (tail + lane * Bytes < bytes)
  {
    copy(TComponent{}, tail + lane * Bytes);
  }
}

/** A warp computes a row of vector outputs. */
template <typename TOperator, typename TAround>
__device__ __forceinline__ void
ComputeStagedRow(const TOperator &                stencil,
                 const TAround &                  around,
                 typename TOperator::OutputType * output,
                 int                              count,
                 unsigned char *                  staging,
                 int                              lane)
{
  using Output = typename TOperator::OutputType;
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int first = 0; first < count; first += WarpSize * TOperator::RunLength)
  {
    auto *          destination = reinterpret_cast<unsigned char *>(output + first);
    unsigned char * staged = staging + (reinterpret_cast<std::uintptr_t>(destination) & (TexelBytes - 1));
    const int       length = Min(count - first, WarpSize * TOperator::RunLength);
    Output          results[TOperator::RunLength];
    ITK_CUDA_FEATURES_UNROLL
    for (int k = 0; k < TOperator::RunLength; ++k)
    {
      // Lanes past the end repeat the last pixel, which spares a branch.
      results[k] = stencil(around(first + Min(k * WarpSize + lane, length - 1), 0));
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int k = 0; k < TOperator::RunLength; ++k)
    {
      reinterpret_cast<Output *>(staged)[k * WarpSize + lane] = results[k];
    }
    __syncwarp();
    StoreStaged<typename ComponentOf<Output>::Type>(
      staged, destination, length * static_cast<int>(sizeof(Output)), lane);
    __syncwarp();
  }
}

/** A warp computes `depth` rows of scalar outputs, one above the other, so that they share the loads of their planes.
 */
template <typename TOperator, typename TAround>
__device__ __forceinline__ void
ComputeStackedRows(const TOperator &                stencil,
                   const TAround &                  around,
                   typename TOperator::OutputType * output,
                   int                              count,
                   int                              depth,
                   std::int64_t                     outputPlane,
                   int                              lane)
{
  if (depth >= TOperator::RunLength)
  {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int x = lane; x < count; x += WarpSize)
    {
      typename TOperator::OutputType results[TOperator::RunLength];
      // The compiler finds only some of what a long operator's pixels share, so such a one can fill the run itself.
      if constexpr (std::is_invocable_v<TOperator, decltype(around(x, 0)), decltype((results))>)
      {
        stencil(around(x, 0), results);
      }
      else
      {
        ITK_CUDA_FEATURES_UNROLL
        for (int k = 0; k < TOperator::RunLength; ++k)
        {
          results[k] = stencil(around(x, k));
        }
      }
      ITK_CUDA_FEATURES_UNROLL
      for (int k = 0; k < TOperator::RunLength; ++k)
      {
        output[k * outputPlane + x] = results[k];
      }
    }
  }
  else if constexpr (TOperator::RunLength > 1)
  {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int k = 0; k < depth; ++k)
    {
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int x = lane; x < count; x += WarpSize)
      {
        output[k * outputPlane + x] = stencil(around(x, k));
      }
    }
  }
}

/** The block's warps share out the rows of the tile. */
template <typename TOperator>
__device__ __forceinline__ void
ComputeTile(const TOperator &                           stencil,
            const StencilSlab &                         slab,
            const Tile<typename TOperator::InputType> & tile,
            int                                         components,
            unsigned char *                             staging)
{
  constexpr int      RunZ = StagesOutput<TOperator> ? 1 : TOperator::RunLength;
  const int          outputsPerPixel = TOperator::PerComponent ? components : 1;
  const int          count = tile.Size(0) * outputsPerPixel;
  const std::int64_t outputRow = std::int64_t{ slab.regionSize[0] } * outputsPerPixel;
  const std::int64_t outputPlane = outputRow * slab.regionSize[1];
  const int          lane = threadIdx.x % WarpSize;
  const int          warp = threadIdx.x / WarpSize;

  ITK_CUDA_FEATURES_KEEP_LOOP
  for (unsigned int run = warp; run < slab.tile.size[1] * DivideUp<unsigned int>(tile.Size(2), RunZ);
       run += blockDim.x / WarpSize)
  {
    const int level = slab.byRows.Divide(run);
    const int y = run - level * slab.tile.size[1];
    const int z = level * RunZ;
    if (y >= tile.Size(1))
    {
      continue;
    }
    const auto around = [&](int x, int dz) {
      return tile.template Around<TOperator::Dimension>(TOperator::PerComponent ? x : x * components, y, z + dz);
    };
    auto * output = static_cast<typename TOperator::OutputType *>(slab.output) +
                    std::int64_t{ tile.Start(0) } * outputsPerPixel + (tile.Start(1) + y) * outputRow +
                    (tile.Start(2) + z) * outputPlane;
    if constexpr (StagesOutput<TOperator>)
    {
      ComputeStagedRow(stencil, around, output, count, staging + warp * WarpStagingBytes<TOperator>, lane);
    }
    else
    {
      ComputeStackedRows(stencil, around, output, count, tile.Size(2) - z, outputPlane, lane);
    }
  }
}

template <typename TOperator>
__global__ void
__launch_bounds__(MostTileThreads, TOperator::ResidentTiles)
  TileKernel(const StencilSlab slab, const TOperator stencil, const typename TOperator::InputType constant)
{
  using Input = typename TOperator::InputType;
  extern __shared__ Texel    sharedTexels[];
  auto *                     shared = reinterpret_cast<unsigned char *>(sharedTexels);
  const int                  components = TOperator::Components > 0 ? TOperator::Components : slab.components;
  const TextureReader<Input> reader{ slab.texture, static_cast<const Input *>(slab.input) };

  const auto &      resolved = Resolve(stencil);
  const Tile<Input> tile(slab, { blockIdx.x, blockIdx.y, blockIdx.z }, components, shared);
  tile.LoadTexels(reader, threadIdx.x);
  __syncthreads();
  if (!tile.IsComplete())
  {
    tile.LoadRemainder(reader, constant, threadIdx.x);
    __syncthreads();
  }
  ComputeTile(resolved, slab, tile, components, shared + slab.tile.bytes);
}
} // namespace itk::CudaFeatures::detail

#endif
