// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Reduction_cuh
#define CudaImageFeatures_src_Reduction_cuh

#include "CudaImageFeatures/detail/Arithmetic.h"
#include "core/execution/DeviceValue.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

// A reduction over the pixels of a volume and their face neighbours, with the same bits on every run and however the
// volume is cut. The volume is divided into bricks, which no cut splits. A warp reduces a brick, each thread one
// column of it, and then a single block merges the bricks' totals in a fixed order.
//
// An operator has an InputType, a Dimension, a Radius of 0 or 1 and a Total, whose default is neutral and whose
// operator+ merges. Its call operator returns the Total of a Column.
namespace itk::CudaFeatures::detail
{
/** A column is Runs x RunLength pixels. The loads of a run are in flight together, and go along the last axis. */
inline constexpr int Runs = 16;
inline constexpr int RunLength = 8;
inline constexpr int BricksOfABlock = 8;
inline constexpr int MergingThreads = 1024;
/** This limit lets the offsets within the rows of a brick fit an int. */
inline constexpr std::int64_t MostComponentsOfARow = 1 << 26;

template <unsigned int VDimension>
ITK_CUDA_FEATURES_HOST_DEVICE constexpr Extent
BrickSize()
{
  return VDimension == 2 ? Extent{ WarpSize, Runs * RunLength, 1 } : Extent{ WarpSize, Runs, RunLength };
}

/** What a reduction sees of a pixel. */
template <typename TComponent, unsigned int VDimension>
struct FaceNeighborhood
{
  /** Three consecutive slices across the last axis. */
  const TComponent * const * slices;
  /** These locate the pixel before, the pixel itself and the one after in a slice, along x and along y. */
  Vec<int, 3> columns;
  Vec<int, 3> rows;

  [[nodiscard]] __device__ __forceinline__ TComponent
  Along(unsigned int axis, int step) const
  {
    const auto side = [&](unsigned int along) { return axis == along ? 1 + step : 1; };
    return slices[side(VDimension - 1)][columns[side(0)] + (VDimension == 2 ? 0 : rows[side(1)])];
  }

  __device__ __forceinline__ TComponent
  operator()(int, int) const
  {
    return Along(0, 0);
  }
};

template <typename TComponent, unsigned int VDimension>
struct Column
{
  const TComponent * pixels;
  Extent             size;
  int                components;
  Extent             start;
  /** The region ends here, although the last bricks reach past it. */
  Extent end;

  /** Calls `visit(at)` for each component of each pixel. */
  template <typename TVisit>
  __device__ __forceinline__ void
  ForEach(const TVisit & visit) const
  {
    constexpr unsigned int Last = VDimension - 1;
    const auto             nearest = [this](unsigned int axis, std::int64_t index) {
      return Clamp<std::int64_t>(index, 0, size[axis] - 1);
    };
    const auto around = [&](unsigned int axis, std::int64_t index, int pitch) {
      const auto offset = [&](int step) { return static_cast<int>(nearest(axis, index + step) - start[axis]) * pitch; };
      return Vec<int, 3>{ offset(-1), offset(0), offset(1) };
    };
    const auto         rowPitch = static_cast<int>(size[0] * components);
    const std::int64_t slicePitch = VDimension == 2 ? rowPitch : rowPitch * size[1];
    const Vec<int, 3>  columns = around(0, start[0], components);
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int component = 0; component < components; ++component)
    {
      const TComponent * first =
        pixels + start[0] * components + component + (VDimension == 2 ? 0 : start[1] * rowPitch);
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int run = 0; run < Runs && start[1] + run * (VDimension == 2 ? RunLength : 1) < end[1]; ++run)
      {
        const std::int64_t slice = start[Last] + (VDimension == 2 ? run * RunLength : 0);
        const auto         count = static_cast<int>(Min<std::int64_t>(end[Last] - slice, RunLength));
        const Vec<int, 3>  rows = VDimension == 2 ? Vec<int, 3>{} : around(1, start[1] + run, rowPitch);
        const auto         visitSlices = [&](int from, auto length) {
          const TComponent * slices[decltype(length)::value + 2];
          ITK_CUDA_FEATURES_UNROLL
          for (int k = 0; k < decltype(length)::value + 2; ++k)
          {
            slices[k] = first + nearest(Last, slice + from + k - 1) * slicePitch;
          }
          ITK_CUDA_FEATURES_UNROLL
          for (int k = 0; k < decltype(length)::value; ++k)
          {
            visit(FaceNeighborhood<TComponent, VDimension>{ slices + k, columns, rows });
          }
        };
        // A test for each pixel would make its loads wait for those before.
        if (count == RunLength)
        {
          visitSlices(0, std::integral_constant<int, RunLength>{});
          continue;
        }
        ITK_CUDA_FEATURES_KEEP_LOOP
        for (int k = 0; k < count; ++k)
        {
          visitSlices(k, std::integral_constant<int, 1>{});
        }
      }
    }
  }
};

struct MergeTotals
{
  template <typename TTotal>
  __device__ __forceinline__ TTotal
  operator()(const TTotal & a, const TTotal & b) const
  {
    return a + b;
  }
};

/** Where the bricks of a piece lie among those of the whole region. */
struct BrickRange
{
  Vec<unsigned int, 3> count;
  Extent               first;
  Extent               ofRegion;

  [[nodiscard]] __device__ __forceinline__ Vec<unsigned int, 3>
                                           BrickAt(unsigned int index) const
  {
    return { index % count[0], index / count[0] % count[1], index / count[0] / count[1] };
  }

  [[nodiscard]] __device__ __forceinline__ std::int64_t
                                           TotalOf(const Vec<unsigned int, 3> & brick) const
  {
    return first[0] + brick[0] + ofRegion[0] * (first[1] + brick[1] + ofRegion[1] * (first[2] + brick[2]));
  }
};

template <typename TOperator>
__global__ void
__launch_bounds__(WarpSize * BricksOfABlock)
  BrickKernel(const TOperator                                             reduce,
              Column<typename TOperator::InputType, TOperator::Dimension> column,
              const BrickRange                                            bricks,
              typename TOperator::Total *                                 totals)
{
  using Total = typename TOperator::Total;
  __shared__ typename cub::WarpReduce<Total>::TempStorage storage[BricksOfABlock];
  const Vec<unsigned int, 3> brick = bricks.BrickAt(blockIdx.x * BricksOfABlock + threadIdx.y);
  if (brick[2] >= bricks.count[2])
  {
    return;
  }
  constexpr Extent Size = BrickSize<TOperator::Dimension>();
  column.start = { column.start[0] + brick[0] * Size[0] + threadIdx.x,
                   column.start[1] + brick[1] * Size[1],
                   column.start[2] + brick[2] * Size[2] };
  const Total own = column.start[0] < column.end[0] ? reduce(column) : Total{};
  const Total total = cub::WarpReduce<Total>(storage[threadIdx.y]).Reduce(own, MergeTotals{});
  if (threadIdx.x == 0)
  {
    totals[bricks.TotalOf(brick)] = total;
  }
}

template <typename TTotal>
__global__ void
__launch_bounds__(MergingThreads) MergeKernel(const TTotal * __restrict__ totals, std::int64_t count, TTotal * result)
{
  using BlockReduce = cub::BlockReduce<TTotal, MergingThreads>;
  __shared__ typename BlockReduce::TempStorage storage;
  TTotal                                       own{};
#pragma unroll 8
  for (std::int64_t i = threadIdx.x; i < count; i += MergingThreads)
  {
    own = own + totals[i];
  }
  const TTotal total = BlockReduce(storage).Reduce(own, MergeTotals{});
  if (threadIdx.x == 0)
  {
    *result = total;
  }
}

/** Reduces `region` of `input` to `*result` on the device. `launch(count, stream, column, bricks, totals)` queues a
 * kernel that gives each of the `count` bricks of a piece its total. `column` starts at the first of them. */
template <typename TInput, unsigned int VDimension, typename TTotal, typename TLaunch>
void
ReduceBricks(const Executor & executor,
             const Volume &   input,
             const Box &      region,
             int              radius,
             const Extent &   brickSize,
             TTotal *         result,
             const TLaunch &  launch)
{
  if (input.box.size[0] * input.pixel.components > MostComponentsOfARow)
  {
    throw UnavailableError("A row of the image has more than " + std::to_string(MostComponentsOfARow) + " values.");
  }
  Job job;
  job.region = region;
  job.inputs = { input };
  job.radius = Extent::Filled(radius);
  job.grain = brickSize;
  job.share = 0;
  const auto inBricks = [&job](const Extent & size) {
    return Extent{ DivideUp(size[0], job.grain[0]), DivideUp(size[1], job.grain[1]), DivideUp(size[2], job.grain[2]) };
  };
  const Extent               all = inBricks(region.size);
  const DeviceValues<TTotal> totals(executor, PixelCount(all));
  job.compute = [&](const Piece & piece) {
    const Box    part = piece.RegionInInputs();
    const Extent count = inBricks(part.size);
    launch(CheckedBlockCount(PixelCount(count)),
           piece.stream,
           Column<TInput, VDimension>{ static_cast<const TInput *>(piece.inputs[0]),
                                       piece.inputBox.size,
                                       input.pixel.components,
                                       part.start,
                                       { part.End(0), part.End(1), part.End(2) } },
           BrickRange{ Cast<unsigned int>(count), inBricks(piece.region.RelativeTo(region.start).start), all },
           totals.Get());
  };
  executor.Run(job);
  executor.Queue([&](Stream stream) {
    LaunchKernel(MergeKernel<TTotal>, 1, MergingThreads, 0, stream, totals.Get(), PixelCount(all), result);
  });
}

/** Reduces `region` of `input`, which has the operator's type, to `*result` on the device. */
template <typename TOperator>
void
Reduce(const Executor &            executor,
       const TOperator &           reduce,
       const Volume &              input,
       const Box &                 region,
       typename TOperator::Total * result)
{
  const auto launch = [&reduce](unsigned int count, Stream stream, const auto &... arguments) {
    LaunchKernel(BrickKernel<TOperator>,
                 DivideUp<unsigned int>(count, BricksOfABlock),
                 dim3(WarpSize, BricksOfABlock),
                 0,
                 stream,
                 reduce,
                 arguments...);
  };
  ReduceBricks<typename TOperator::InputType, TOperator::Dimension>(
    executor, input, region, TOperator::Radius, BrickSize<TOperator::Dimension>(), result, launch);
}
} // namespace itk::CudaFeatures::detail

#endif
