// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_WindowKernel_cuh
#define CudaImageFeatures_detail_WindowKernel_cuh

#include "CudaImageFeatures/Stencil.h"

// The fast stencil kernel, for radius 1 and zero flux on float rows that are whole texels. A thread holds the
// neighbourhoods of its pixels in registers, with no barrier. It asks for all of them, and the compiler drops what the
// operator never reads.
namespace itk::CudaFeatures::detail
{
/** The loads are assembly without `volatile`, unlike CUDA's own functions, so that unused ones can be dropped. */
template <bool VUsesTexture>
struct WindowReader
{
  cudaTextureObject_t texture;
  const float4 *      texels;

  __device__ __forceinline__ Vec<float, 4>
                             Fetch(int texel) const
  {
    Vec<float, 4> v;
    if constexpr (VUsesTexture)
    {
      asm("tex.1d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5}];"
          : "=f"(v[0]), "=f"(v[1]), "=f"(v[2]), "=f"(v[3])
          : "l"(texture), "r"(texel));
    }
    else
    {
      asm("ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4];"
          : "=f"(v[0]), "=f"(v[1]), "=f"(v[2]), "=f"(v[3])
          : "l"(texels + texel));
    }
    return v;
  }

  /** The float that is `element` floats from the start of `texel`. */
  __device__ __forceinline__ float
  Read(int texel, int element) const
  {
    if constexpr (VUsesTexture)
    {
      return Fetch(texel + element / 4)[element % 4];
    }
    else
    {
      float value;
      asm("ld.global.nc.f32 %0, [%1];" : "=f"(value) : "l"(reinterpret_cast<const float *>(texels + texel) + element));
      return value;
    }
  }
};

/** The rows that a thread computes. More than one pays for an operator whose pixels share much arithmetic. */
template <typename TOperator>
inline constexpr int WindowHeight = 1;

/** The window's part of a plane, with one more pixel on every side. */
template <typename TOperator>
using WindowPlane = Vec<Vec<Vec<float, TOperator::Components>, WindowWidth + 2>, WindowHeight<TOperator> + 2>;

/** What an operator sees of a window. See StencilOperator for the interface. */
template <typename TOperator>
struct WindowNeighborhood
{
  const WindowPlane<TOperator> * planes;
  int                            x;
  int                            y;

  __device__ __forceinline__ int
  Components() const
  {
    return TOperator::Components;
  }

  __device__ __forceinline__ float
  Component(int component, int dx, int dy, int dz = 0) const
  {
    constexpr bool IsFlat = TOperator::Dimension == 2;
    return planes[1 + (IsFlat ? dy : dz)][1 + y + (IsFlat ? 0 : dy)][1 + x + dx][component];
  }

  __device__ __forceinline__ float
  operator()(int dx, int dy, int dz = 0) const
  {
    return Component(0, dx, dy, dz);
  }

  __device__ __forceinline__ float
  Along(unsigned int axis, int step, int component = 0) const
  {
    return Component(component, axis == 0 ? step : 0, axis == 1 ? step : 0, axis == 2 ? step : 0);
  }
};

/** Loads plane `z` around the pixels from (x, y) on. */
template <typename TOperator>
__device__ __forceinline__ WindowPlane<TOperator>
                           LoadWindowPlane(const StencilSlab & slab, int x, int y, int z)
{
  constexpr int                                 C = TOperator::Components;
  const WindowReader<TOperator::PrefersTexture> reader{
    slab.texture, reinterpret_cast<const float4 *>(static_cast<const char *>(slab.input) + slab.textureBegin)
  };
  const bool atLeft = x == 0;
  const bool atRight = x + WindowWidth == slab.inputSize[0];
  const int  nearestZ = Clamp(z, 0, slab.inputSize[2] - 1);

  WindowPlane<TOperator> plane;
  ITK_CUDA_FEATURES_UNROLL
  for (int row = 0; row < WindowHeight<TOperator> + 2; ++row)
  {
    const int nearestY = Clamp(y + row - 1, 0, slab.inputSize[1] - 1);
    // Terms may wrap around; the sum is an index into the texture.
    const auto texel = static_cast<int>(x / WindowWidth * C + nearestY * static_cast<unsigned int>(slab.rowBytes >> 4) +
                                        nearestZ * static_cast<unsigned int>(slab.planeBytes >> 4) -
                                        static_cast<unsigned int>(slab.textureBegin >> 4));
    auto &     pixels = plane[row];
    ITK_CUDA_FEATURES_UNROLL
    for (int t = 0; t < C; ++t)
    {
      const Vec<float, 4> values = reader.Fetch(texel + t);
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < 4; ++i)
      {
        pixels[1 + (4 * t + i) / C][(4 * t + i) % C] = values[i];
      }
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int c = 0; c < C; ++c)
    {
      const float left = reader.Read(atLeft ? texel : texel - C, (WindowWidth - 1) * C + c);
      const float right = reader.Read(atRight ? texel : texel + C, c);
      pixels[0][c] = atLeft ? pixels[1][c] : left;
      pixels[WindowWidth + 1][c] = atRight ? pixels[WindowWidth][c] : right;
    }
  }
  return plane;
}

template <typename TOutput>
struct alignas(Min<std::size_t>(WindowWidth * sizeof(TOutput), TexelBytes)) WindowResults
{
  TOutput pixels[WindowWidth];
};

/** A warp stores the results of its first `lanes` lanes, in consecutive bytes at each step. */
template <typename TOutput>
__device__ __forceinline__ void
StoreWindowResults(const WindowResults<TOutput> & results, TOutput * warpOutput, int lane, int lanes)
{
  constexpr int Texels = sizeof(results) / TexelBytes;
  if constexpr (Texels <= 1)
  {
    if (lane < lanes)
    {
      reinterpret_cast<WindowResults<TOutput> *>(warpOutput)[lane] = results;
    }
  }
  else
  {
    __shared__ WindowResults<TOutput> staging[WindowThreads];
    WindowResults<TOutput> *          staged = staging + threadIdx.y * blockDim.x + threadIdx.x - lane;
    staged[lane] = results;
    __syncwarp();
    ITK_CUDA_FEATURES_UNROLL
    for (int t = 0; t < Texels; ++t)
    {
      const int i = t * WarpSize + lane;
      if (i < lanes * Texels)
      {
        reinterpret_cast<uint4 *>(warpOutput)[i] = reinterpret_cast<const uint4 *>(staged)[i];
      }
    }
    __syncwarp();
  }
}

template <typename TOperator>
__global__ void
__launch_bounds__(WindowThreads) WindowKernel(const StencilSlab slab, const TOperator stencil)
{
  using Output = typename TOperator::OutputType;
  const int lane = threadIdx.x % WarpSize;
  const int warpX = (blockIdx.x * blockDim.x + threadIdx.x - lane) * WindowWidth;
  const int y = (blockIdx.y * blockDim.y + threadIdx.y) * WindowHeight<TOperator>;
  const int z = blockIdx.z * WindowDepth<TOperator>;
  if (warpX >= slab.regionSize[0] || y >= slab.regionSize[1])
  {
    return;
  }
  // Lanes, rows and planes past the end repeat the last ones, and store nothing.
  const int  lanes = (slab.regionSize[0] - warpX) / WindowWidth;
  const int  x = warpX + Min(lane, lanes - 1) * WindowWidth;
  const auto load = [&](int k) {
    return LoadWindowPlane<TOperator>(
      slab, x, slab.regionStart[1] + y, slab.regionStart[2] + Min(z + k, slab.regionSize[2]));
  };
  const std::int64_t outputPlane = std::int64_t{ slab.regionSize[0] } * slab.regionSize[1];
  Output *           output =
    static_cast<Output *>(slab.output) + warpX + std::int64_t{ y } * slab.regionSize[0] + z * outputPlane;

  const auto &                                            resolved = Resolve(stencil);
  Vec<WindowPlane<TOperator>, WindowDepth<TOperator> + 2> planes;
  planes[0] = load(-1);
  planes[1] = load(0);
  ITK_CUDA_FEATURES_UNROLL
  for (int step = 0; step < WindowDepth<TOperator> * WindowHeight<TOperator>; ++step)
  {
    const int k = step / WindowHeight<TOperator>;
    const int row = step % WindowHeight<TOperator>;
    if (row == 0)
    {
      planes[k + 2] = load(k + 1);
    }
    WindowResults<Output> results;
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < WindowWidth; ++i)
    {
      results.pixels[i] = resolved(WindowNeighborhood<TOperator>{ &planes[k], i, row });
    }
    const bool isInside = (row == 0 || y + row < slab.regionSize[1]) && z + k < slab.regionSize[2];
    StoreWindowResults(results, output + k * outputPlane + row * slab.regionSize[0], lane, isInside ? lanes : 0);
  }
}
} // namespace itk::CudaFeatures::detail

#endif
