// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_StencilPlan_h
#define CudaImageFeatures_detail_StencilPlan_h

#include "CudaImageFeatures/Geometry.h"
#include "CudaImageFeatures/detail/Device.h"

#include <functional>
#include <vector>

// The engine works in 3D. A 2D image of W x H is given to it as W x 1 x H, so that z is always the outermost axis.
namespace itk::CudaFeatures::detail
{
inline constexpr int MostTileThreads = 256;

/** A thread of the tile kernel fetches the same texel of this many planes before it waits for any of them. */
inline constexpr int PlanesInFlight = 6;

/** A thread of the window kernel computes this many pixels along x, in each of several planes. */
inline constexpr int WindowWidth = 4;
inline constexpr int WindowThreads = 256;

/** Every pixel type is fetched as texels of four 32-bit words. */
inline constexpr int TexelBytes = 16;

/** Divides small numbers (value x divisor below 2^31) with one multiplication. */
struct SmallDivisor
{
  unsigned int divisor;
  unsigned int reciprocal;

  static constexpr SmallDivisor
  For(int divisor)
  {
    return { static_cast<unsigned int>(divisor), DivideUp(1U << 31, static_cast<unsigned int>(divisor)) };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE unsigned int
  Divide(unsigned int value) const
  {
#ifdef __CUDA_ARCH__
    return __umulhi(2 * value, reciprocal);
#else
    return static_cast<unsigned int>((std::uint64_t{ value } * reciprocal) >> 31);
#endif
  }
};

/** A stencil call, without its types. */
struct StencilProblem
{
  const void * input;
  Extent       inputSize;
  int          components;
  int          componentBytes;
  BoundaryKind boundary;
  Vec<int, 3>  radius;
  void *       output;
  Box          region;
  /** Output elements for each pixel, and the bytes of one. */
  int outputsPerPixel;
  int outputBytes;
  /** Pixels that a thread computes together, along x and along z. */
  int runX;
  int runZ;
  /** Shared memory that each computing warp needs beside the tile. */
  int warpStagingBytes;
  /** The planes of a window, or 0 where the operator or the boundary does not suit the window kernel. */
  int  windowDepth;
  bool windowsUseTexture;
};

/** The part of the image that a block computes, and how it lies in shared memory with its halo.
 *
 * Each pitch equals the image's own modulo 16. Texels that are aligned in the image are therefore aligned in the
 * tile too, whatever the width, and pixels can still be addressed as x + y * rowPitch + z * planePitch. */
struct TilePlan
{
  Vec<int, 3> size;
  int         rowTexels;
  int         rowPitch;
  int         planePitch;
  int         bytes;
  int         threads;
  /** This counts the tile and the warps' staging together. */
  int sharedBytes;
};

/** The arguments of one kernel launch. */
struct StencilSlab
{
  const void * input;
  void *       output;
  Vec<int, 3>  inputSize;
  Vec<int, 3>  regionStart;
  Vec<int, 3>  regionSize;
  Vec<int, 3>  radius;
  int          components;
  BoundaryKind boundary;
  TilePlan     tile;
  /** Whether the window kernel runs, and not the tile kernel. */
  bool                 usesWindows;
  Vec<unsigned int, 3> threads;
  Vec<unsigned int, 3> blocks;
  SmallDivisor         byRowTexels;
  SmallDivisor         byHaloRows;
  SmallDivisor         byRows;
  std::int64_t         rowBytes;
  std::int64_t         planeBytes;
  /** The bytes of the input that the texture covers; whatever else is needed is read through the pointer. */
  std::int64_t       textureBegin;
  std::int64_t       textureEnd;
  bool               textureIsComplete;
  unsigned long long texture;
};

/** Whether the smallest tile fits, whatever the size of the image. */
CudaImageFeatures_EXPORT bool
FitsSharedMemory(const StencilProblem & problem, int sharedBytes);

/** Chooses the tile, and cuts the region into slabs that a texture and a grid can hold. */
CudaImageFeatures_EXPORT std::vector<StencilSlab>
                         PlanStencil(const StencilProblem & problem, const DeviceLimits & limits);

CudaImageFeatures_EXPORT void
ValidateStencil(const StencilProblem & problem,
                unsigned int           dimension,
                int                    requiredComponents,
                int                    mostComponents,
                std::size_t            outputAlignment);

/** Plans for the current device, and calls `launch` for each slab with the texture that its kernel reads, if any. */
CudaImageFeatures_EXPORT void
DispatchStencil(const StencilProblem & problem, Stream stream, const std::function<void(const StencilSlab &)> & launch);
} // namespace itk::CudaFeatures::detail

#endif
