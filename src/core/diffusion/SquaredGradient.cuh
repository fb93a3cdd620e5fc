// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_SquaredGradient_cuh
#define CudaImageFeatures_src_SquaredGradient_cuh

#include "core/execution/Reduction.cuh"

// Diffusion takes this sum before every step, so it has a kernel of its own, which runs at the rate of memory. A block
// reduces a brick. Each thread takes a few pixels of a row, and follows them along the last axis.
namespace itk::CudaFeatures::detail
{
inline constexpr int GradientWidth = 4;
inline constexpr int GradientDepth = 16;
inline constexpr int GradientWarps = 8;

template <unsigned int VDimension>
ITK_CUDA_FEATURES_HOST_DEVICE constexpr Extent
GradientBrickSize()
{
  return VDimension == 2 ? Extent{ WarpSize * GradientWidth, GradientWarps * GradientDepth, 1 }
                         : Extent{ WarpSize * GradientWidth, GradientWarps, GradientDepth };
}

template <typename TReal, unsigned int VDimension>
struct SquaredDifferences
{
  Vec<TReal, VDimension> sums;
  TReal                  largest;
};

/** Sums a thread's central differences, each times `scale`. With VIsAligned its pixels of a row are one load, which
 * changes no bit. */
template <bool VIsAligned, int VSlicesInFlight = VIsAligned ? 8 : 2, typename TReal, unsigned int VDimension>
__device__ __forceinline__ SquaredDifferences<TReal, VDimension>
                           SumDifferences(const Column<TReal, VDimension> & column, TReal scale)
{
  struct alignas(16) Row : Vec<TReal, GradientWidth>
  {};
  constexpr unsigned int Last = VDimension - 1;
  const Extent &         start = column.start;
  const int              components = VIsAligned ? 1 : column.components;
  const auto             towards = [&](unsigned int axis, int step) {
    return static_cast<int>(Clamp<std::int64_t>(start[axis] + step, 0, column.size[axis] - 1) - start[axis]);
  };
  const auto         rowPitch = static_cast<int>(column.size[0] * components);
  const std::int64_t slicePitch = VDimension == 2 ? rowPitch : rowPitch * column.size[1];
  const auto         width = static_cast<int>(Min<std::int64_t>(column.end[0] - start[0], GradientWidth));
  const auto         depth = static_cast<int>(Min<std::int64_t>(column.end[Last] - start[Last], GradientDepth));
  const int          deepest = towards(Last, GradientDepth);
  const auto         load = [&](const TReal * first) {
    Row row;
    if constexpr (VIsAligned)
    {
      row = *reinterpret_cast<const Row *>(first);
    }
    else
    {
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < GradientWidth; ++i)
      {
        row[i] = first[towards(0, i) * components];
      }
    }
    return row;
  };

  SquaredDifferences<TReal, VDimension> total{};
  const auto                            add = [&](unsigned int axis, int i, TReal next, TReal previous) {
    const TReal difference = VIsAligned || i < width ? scale * (next - previous) : 0;
    total.sums[axis] = std::fma(difference, difference, total.sums[axis]);
    total.largest = std::fmax(total.largest, std::fabs(difference));
  };
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int component = 0; component < components; ++component)
  {
    const TReal * first =
      column.pixels + component + start[0] * components + (start[1] + start[2] * column.size[1]) * rowPitch;
    Row previous = load(first + towards(Last, -1) * slicePitch);
    Row here = load(first);
#pragma unroll VSlicesInFlight
    for (int k = 0; k < depth; ++k)
    {
      const TReal * center = first + k * slicePitch;
      const Row     next = load(first + Min(k + 1, deepest) * slicePitch);
      const TReal   left = center[towards(0, -1) * components];
      const TReal   right = center[towards(0, GradientWidth) * components];
      const Row     above = VDimension == 2 ? Row{} : load(center + towards(1, -1) * rowPitch);
      const Row     below = VDimension == 2 ? Row{} : load(center + towards(1, 1) * rowPitch);
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < GradientWidth; ++i)
      {
        add(0, i, i + 1 < GradientWidth ? here[i + 1] : right, i > 0 ? here[i - 1] : left);
        add(Last, i, next[i], previous[i]);
        if constexpr (VDimension == 3)
        {
          add(1, i, below[i], above[i]);
        }
      }
      previous = here;
      here = next;
    }
  }
  return total;
}

/** A thread sums in the pixels' type, and once more, scaled, if its squares left that type's range. */
template <bool VIsAligned, typename TReal, unsigned int VDimension>
__device__ __forceinline__ double
SumOfColumn(const Column<TReal, VDimension> & column, const Vec<double, VDimension> & weights)
{
  const auto  total = SumDifferences<VIsAligned>(column, TReal{ 1 });
  const TReal sum = total.sums[0] + total.sums[1] + (VDimension == 3 ? total.sums[VDimension - 1] : 0);
  if (std::is_same_v<TReal, float> && total.largest != 0 && (sum < 0x1p-70F || sum > 0x1p126F))
  {
    const auto scaled = SumDifferences<VIsAligned, 1>(column, TReal{ sum < 1 ? 0x1p70F : 0x1p-70F });
    return Dot(Cast<double>(scaled.sums), weights) * (sum < 1 ? 0x1p-140 : 0x1p140);
  }
  return Dot(Cast<double>(total.sums), weights);
}

template <bool VIsAligned, typename TReal, unsigned int VDimension>
__global__ void
__launch_bounds__(WarpSize * GradientWarps, 2) SquaredGradientKernel(const Vec<double, VDimension> weights,
                                                                     Column<TReal, VDimension>     column,
                                                                     const BrickRange              bricks,
                                                                     double *                      totals)
{
  using BlockReduce = cub::BlockReduce<double, WarpSize, cub::BLOCK_REDUCE_WARP_REDUCTIONS, GradientWarps>;
  __shared__ typename BlockReduce::TempStorage storage;
  // The bricks go backwards. So this starts with what the last step left in the cache, and leaves the next one its
  // start.
  const Vec<unsigned int, 3> brick = bricks.BrickAt(gridDim.x - 1 - blockIdx.x);
  constexpr Extent           Size = GradientBrickSize<VDimension>();
  column.start = { column.start[0] + brick[0] * Size[0] + threadIdx.x * GradientWidth,
                   column.start[1] + brick[1] * Size[1] + threadIdx.y * (Size[1] / GradientWarps),
                   column.start[2] + brick[2] * Size[2] };
  const bool   isInside = column.start[0] < column.end[0] && column.start[1] < column.end[1];
  const double total = BlockReduce(storage).Sum(isInside ? SumOfColumn<VIsAligned>(column, weights) : 0);
  if (threadIdx.x == 0 && threadIdx.y == 0)
  {
    totals[bricks.TotalOf(brick)] = total;
  }
}

/** Gives `*result`, on the device, the sum over all pixels, components and axes of the squared difference between the
 * two neighbours, times the axis's weight. */
template <typename TReal, unsigned int VDimension>
void
SumSquaredGradient(const Executor &                executor,
                   const Volume &                  image,
                   const Vec<double, VDimension> & weights,
                   double *                        result)
{
  const auto launch = [&weights](unsigned int count, Stream stream, const auto & column, const auto &... arguments) {
    constexpr bool IsFloat = std::is_same_v<TReal, float>;
    const bool     isAligned = column.components == 1 && (column.size[0] | column.start[0]) % GradientWidth == 0 &&
                           reinterpret_cast<std::uintptr_t>(column.pixels) % (GradientWidth * sizeof(TReal)) == 0;
    const auto kernel =
      isAligned ? SquaredGradientKernel<IsFloat, TReal, VDimension> : SquaredGradientKernel<false, TReal, VDimension>;
    LaunchKernel(kernel, count, dim3(WarpSize, GradientWarps), 0, stream, weights, column, arguments...);
  };
  ReduceBricks<TReal, VDimension>(executor, image, image.box, 1, GradientBrickSize<VDimension>(), result, launch);
}
} // namespace itk::CudaFeatures::detail

#endif
