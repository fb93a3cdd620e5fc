// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/StencilPlan.h"
#include "CudaImageFeatures/detail/Arithmetic.h"

#include <algorithm>
#include <optional>

namespace itk::CudaFeatures::detail
{
namespace
{
/** Coordinates, with a halo added, must fit an int. */
constexpr std::int64_t LongestAxis = 2'000'000'000;

constexpr std::int64_t MostBlocksAlongYOrZ = 65535;

// Tuned on an H100.
constexpr int PreferredSharedBytes = 56 * 1024;
constexpr int PreferredWidth = 128;
constexpr int LeastRowBytes = 256;
constexpr int PreferredPixels = 6144;
/** Stores dominate where the output is staged, and short-lived blocks keep them close together in memory. */
constexpr int PreferredStagedPixels = 2048;
/** With a halo of 1, this many planes are fetched in one go. */
constexpr int PreferredDepth = PlanesInFlight - 2;
constexpr int MostDepthWithoutHalo = 32;
/** A tile is at least this many radii long, so that the halo stays a small share. */
constexpr int LeastRadii = 4;
constexpr int LeastWarps = 4;

int
PixelBytes(const StencilProblem & problem)
{
  return problem.components * problem.componentBytes;
}

std::optional<TilePlan>
LayOut(const StencilProblem & problem, const Vec<int, 3> & size, int sharedBytes)
{
  const auto withHalo = [&](unsigned int axis) { return size[axis] + 2 * std::int64_t{ problem.radius[axis] }; };
  if (std::max({ withHalo(0), withHalo(1), withHalo(2), std::int64_t{ PixelBytes(problem) } }) > sharedBytes)
  {
    return std::nullopt;
  }
  const std::int64_t rowBytes = problem.inputSize[0] * PixelBytes(problem);
  const std::int64_t planeBytes = rowBytes * problem.inputSize[1];
  // A row may start anywhere in a texel.
  const auto         rowTexels = DivideUp<std::int64_t>(withHalo(0) * PixelBytes(problem) + TexelBytes - 1, TexelBytes);
  const std::int64_t rowPitch = rowTexels * TexelBytes + rowBytes % TexelBytes;
  const std::int64_t planePitch = RoundUp<std::int64_t>(withHalo(1) * rowPitch, TexelBytes) + planeBytes % TexelBytes;
  if (planePitch > sharedBytes)
  {
    return std::nullopt;
  }
  const auto bytes = RoundUp<std::int64_t>(withHalo(2) * planePitch, TexelBytes) + TexelBytes;
  if (bytes > sharedBytes)
  {
    return std::nullopt;
  }

  // There are enough threads to fetch the texels in as few rounds as a block allows.
  const auto fetchers = static_cast<int>(rowTexels * withHalo(1) * DivideUp<std::int64_t>(withHalo(2), PlanesInFlight));
  const int  runs = size[1] * size[2] / problem.runZ;
  const int  threads = std::max(RoundUp(DivideUp(fetchers, DivideUp(fetchers, MostTileThreads)), WarpSize),
                               std::min(runs, LeastWarps) * WarpSize);
  const int  allBytes = static_cast<int>(bytes) + std::min(threads / WarpSize, runs) * problem.warpStagingBytes;
  if (allBytes > sharedBytes)
  {
    return std::nullopt;
  }
  return TilePlan{ size,
                   static_cast<int>(rowTexels),
                   static_cast<int>(rowPitch),
                   static_cast<int>(planePitch),
                   static_cast<int>(bytes),
                   threads,
                   allBytes };
}

Vec<int, 3>
SmallestTile(const StencilProblem & problem)
{
  return { WarpSize * problem.runX, 1, problem.runZ };
}

Vec<int, 3>
PreferredTile(const StencilProblem & problem)
{
  const Vec<int, 3> smallest = SmallestTile(problem);
  const auto        fit = [&](unsigned int axis, int wanted) {
    const auto length = std::max<std::int64_t>(wanted, std::int64_t{ LeastRadii } * problem.radius[axis]);
    return RoundUp(static_cast<int>(Clamp<std::int64_t>(
                     length, 1, std::min<std::int64_t>(problem.region.size[axis], PreferredPixels))),
                   smallest[axis]);
  };
  const int pixels = problem.warpStagingBytes > 0 ? PreferredStagedPixels : PreferredPixels;
  const int x = fit(0, std::max(PreferredWidth, LeastRowBytes / PixelBytes(problem)));
  const int y = fit(1, pixels / x / fit(2, PreferredDepth));
  return { x, y, fit(2, Clamp(pixels / x / y, PreferredDepth, MostDepthWithoutHalo)) };
}

/** Shrinks the preferred tile until it fits. */
TilePlan
ChooseTile(const StencilProblem & problem, int sharedBytes)
{
  constexpr int     RowsToKeep = 8;
  const Vec<int, 3> smallest = SmallestTile(problem);
  Vec<int, 3>       size = PreferredTile(problem);
  while (!(size == smallest) && !LayOut(problem, size, std::min(sharedBytes, PreferredSharedBytes)))
  {
    if (size[1] > RowsToKeep && problem.radius[1] <= 1)
    {
      size[1] = RowsToKeep;
      continue;
    }
    const unsigned int axis = size[0] > smallest[0] ? 0 : size[1] > size[2] / smallest[2] ? 1 : 2;
    size[axis] = RoundUp(size[axis] / 2, smallest[axis]);
  }
  if (const auto tile = LayOut(problem, size, sharedBytes))
  {
    return *tile;
  }
  throw Error("The stencil's neighbourhood is too large: with its halo, the smallest tile exceeds the " +
              std::to_string(sharedBytes) + " bytes of shared memory that a block can have.");
}

/** Covers the slab's input with whole texels from an aligned address, never reaching outside the buffer. */
void
PlaceTexture(StencilSlab & slab, const DeviceLimits & limits)
{
  const auto         address = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(slab.input));
  const std::int64_t first = std::max(slab.regionStart[2] - slab.radius[2], 0) * slab.planeBytes;
  const std::int64_t last =
    std::min(slab.regionStart[2] + slab.regionSize[2] + slab.radius[2], slab.inputSize[2]) * slab.planeBytes;
  slab.textureBegin = first - (address + first) % limits.textureAlignment;
  if (slab.textureBegin < 0)
  {
    slab.textureBegin += limits.textureAlignment;
  }
  const std::int64_t texels = std::min({ DivideUp<std::int64_t>(last - slab.textureBegin, TexelBytes),
                                         (slab.inputSize[2] * slab.planeBytes - slab.textureBegin) / TexelBytes,
                                         limits.textureTexels });
  slab.textureEnd = slab.textureBegin + std::max<std::int64_t>(texels, 0) * TexelBytes;
  slab.textureIsComplete = slab.textureBegin <= first && slab.textureEnd >= last;
}

/** Windows need every row to start on a texel, in the input and in the output. */
void
ShapeGrid(StencilSlab & slab, int windowDepth)
{
  const auto cover = [&slab](const Vec<int, 3> & block) {
    return Cast<unsigned int>(Vec<int, 3>{ DivideUp(slab.regionSize[0], block[0]),
                                           DivideUp(slab.regionSize[1], block[1]),
                                           DivideUp(slab.regionSize[2], block[2]) });
  };
  const int rows = slab.regionSize[1] == 1 ? 1 : WindowThreads / WarpSize;
  slab.threads = Cast<unsigned int>(Vec<int, 3>{ WindowThreads / rows, rows, 1 });
  slab.blocks = cover({ WindowThreads / rows * WindowWidth, rows, std::max(windowDepth, 1) });
  slab.usesWindows = windowDepth > 0 && slab.textureIsComplete && slab.regionSize[0] == slab.inputSize[0] &&
                     slab.inputSize[0] % WindowWidth == 0 && slab.textureBegin % TexelBytes == 0 &&
                     reinterpret_cast<std::uintptr_t>(slab.output) % TexelBytes == 0 &&
                     std::max(slab.blocks[1], slab.blocks[2]) <= MostBlocksAlongYOrZ;
  if (!slab.usesWindows)
  {
    slab.threads = { static_cast<unsigned int>(slab.tile.threads), 1, 1 };
    slab.blocks = cover(slab.tile.size);
  }
}
} // namespace

bool
FitsSharedMemory(const StencilProblem & problem, int sharedBytes)
{
  // The margin is for the up to 15 bytes by which a pitch depends on the size.
  return LayOut(problem, SmallestTile(problem), sharedBytes - sharedBytes / 4).has_value();
}

void
ValidateStencil(const StencilProblem & problem,
                unsigned int           dimension,
                int                    requiredComponents,
                int                    mostComponents,
                std::size_t            outputAlignment)
{
  ValidatePointer(problem.input, problem.componentBytes, "input");
  ValidatePointer(problem.output, outputAlignment, "output");
  ValidateSize(problem.inputSize, dimension, problem.components, problem.componentBytes);
  ValidateSize(problem.region.size, dimension, problem.outputsPerPixel, problem.outputBytes);
  if (std::max({ problem.inputSize[0], problem.inputSize[1], problem.inputSize[2] }) > LongestAxis)
  {
    throw Error("An axis of the input is longer than the " + std::to_string(LongestAxis) +
                " pixels that a stencil launch can take.");
  }
  if (!Box{ {}, problem.inputSize }.Contains(problem.region))
  {
    throw Error("The region to compute reaches outside the input.");
  }
  if (requiredComponents > 0 && problem.components != requiredComponents)
  {
    throw Error("The operator needs pixels of " + std::to_string(requiredComponents) + " components, not " +
                std::to_string(problem.components) + '.');
  }
  if (problem.components > mostComponents)
  {
    throw Error("The operator takes pixels of at most " + std::to_string(mostComponents) + " components, not " +
                std::to_string(problem.components) + '.');
  }
  if (std::min({ problem.radius[0], problem.radius[1], problem.radius[2] }) < 0)
  {
    throw Error("The stencil's radius is negative.");
  }
  const auto input = reinterpret_cast<std::uintptr_t>(problem.input);
  const auto output = reinterpret_cast<std::uintptr_t>(problem.output);
  if (input < output + PixelCount(problem.region.size) * problem.outputsPerPixel * problem.outputBytes &&
      output < input + PixelCount(problem.inputSize) * PixelBytes(problem))
  {
    throw Error("The input and the output overlap: a stencil cannot run in place.");
  }
}

std::vector<StencilSlab>
PlanStencil(const StencilProblem & problem, const DeviceLimits & limits)
{
  StencilSlab slab{};
  slab.input = problem.input;
  slab.inputSize = Cast<int>(problem.inputSize);
  slab.regionStart = Cast<int>(problem.region.start);
  slab.regionSize = Cast<int>(problem.region.size);
  slab.radius = problem.radius;
  slab.components = problem.components;
  slab.boundary = problem.boundary;
  slab.tile = ChooseTile(problem, limits.sharedBytes);
  slab.byRowTexels = SmallDivisor::For(slab.tile.rowTexels);
  slab.byHaloRows = SmallDivisor::For(slab.tile.size[1] + 2 * problem.radius[1]);
  slab.byRows = SmallDivisor::For(slab.tile.size[1]);
  slab.rowBytes = problem.inputSize[0] * PixelBytes(problem);
  slab.planeBytes = slab.rowBytes * problem.inputSize[1];

  const Box &        region = problem.region;
  const std::int64_t gridHeight = MostBlocksAlongYOrZ * slab.tile.size[1];
  // A slab cut along y has one plane, so that its output stays contiguous.
  const std::int64_t gridDepth = region.size[1] > gridHeight ? 1 : MostBlocksAlongYOrZ * slab.tile.size[2];
  const std::int64_t textureDepth = (limits.textureTexels * TexelBytes - limits.textureAlignment) / slab.planeBytes -
                                    2 * std::int64_t{ problem.radius[2] };
  const std::int64_t depth = std::clamp<std::int64_t>(textureDepth, 1, gridDepth);
  const std::int64_t outputRowBytes = region.size[0] * problem.outputsPerPixel * problem.outputBytes;

  std::vector<StencilSlab> slabs;
  for (std::int64_t z = 0; z < region.size[2]; z += depth)
  {
    for (std::int64_t y = 0; y < region.size[1]; y += gridHeight)
    {
      slab.regionStart = Cast<int>(Extent{ region.start[0], region.start[1] + y, region.start[2] + z });
      slab.regionSize = Cast<int>(
        Extent{ region.size[0], std::min(gridHeight, region.size[1] - y), std::min(depth, region.size[2] - z) });
      slab.output = static_cast<char *>(problem.output) + (z * region.size[1] + y) * outputRowBytes;
      PlaceTexture(slab, limits);
      ShapeGrid(slab, problem.windowDepth);
      slabs.push_back(slab);
    }
  }
  return slabs;
}
} // namespace itk::CudaFeatures::detail
