// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_RowKernel_cuh
#define CudaImageFeatures_src_RowKernel_cuh

#include "CudaImageFeatures/detail/Frame.h"
#include "core/gaussian/Relay.cuh"

// The kernel for passes along x. A thread reads its segment directly where rows are aligned. Otherwise a warp reads
// along rows into shared memory. The results of all the fields go there too, and a writer turns them into pixels.
namespace itk::CudaFeatures::detail
{
struct RowGrid
{
  Divisor bySpans;
  Divisor byLines;
  Divisor bySegments;
};

/** Cells that move in one instruction. */
template <typename TReal>
struct alignas(16) Quad : Vec<TReal, 4>
{};

/** The results of a tile. Its visitors get `field`, and `field(i)` is a sample's result in field i. */
template <typename TReal>
struct RowResults
{
  const TReal * cells;
  int           fieldPitch;
  const Reach * reaches;
  /** The destination's element that the reaches count from, and the elements between a line's samples. */
  std::int64_t origin;
  int          step;
  /** The relay's memory, which is free again. It has room for a count and a short for each sample. */
  int * spare;

  /** Stores `value(field, component)` as each component of each pixel, which has as many as there are fields. */
  template <unsigned int VFields, typename TOutput, typename TValue>
  __device__ __forceinline__ void
  StoreComponents(TOutput * output, const TValue & value) const
  {
    const int component = ThreadOfBlock() % VFields;
    output = Opaque(output + origin * VFields + component);
    Cursor cursor(*this, ThreadOfBlock() / VFields, blockDim.x);
    ForEachBelow<SegmentLength>([&](int) {
      cursor.VisitAndAdvance([&](const auto & field, unsigned int element, bool isInside) {
        // The value is opaque, so that only the store is conditional and the reads of several samples overlap.
        const auto result = Opaque(value(field, component));
        if (isInside)
        {
          *Stepped(output, element, VFields * sizeof(TOutput)) = static_cast<TOutput>(result);
        }
      });
    });
  }

  /** Calls `visit(field, element)` for each sample, in one thread. The element counts from the origin. */
  template <typename TVisit>
  __device__ __forceinline__ void
  ForEach(const TVisit & visit) const
  {
    Cursor cursor(*this, ThreadOfBlock(), blockDim.x * blockDim.y);
    ITK_CUDA_FEATURES_KEEP_LOOP
    while (cursor.reach < reaches + blockDim.x)
    {
      cursor.VisitAndAdvance([&](const auto & field, unsigned int element, bool isInside) {
        if (isInside)
        {
          visit(field, element);
        }
      });
    }
  }

  /** ForEach for a costly `visit` that few samples need: those for which `choose(field, element)` is true. They are
   * gathered first, so that whole warps take them. Every thread of the block calls this. */
  template <typename TChoose, typename TVisit>
  __device__ __forceinline__ void
  ForEachChosen(const TChoose & choose, const TVisit & visit) const
  {
    auto * const chosen = reinterpret_cast<std::uint16_t *>(spare + 1);
    if (ThreadOfBlock() == 0)
    {
      *spare = 0;
    }
    __syncthreads();
    ForEachQuad([&](const auto & fieldOf, unsigned int first, int element, int inside) {
      unsigned int marks = 0;
      ForEachBelow<4>(
        [&](int k) { marks |= choose(fieldOf(k), element + Min(k, inside - 1)) & (k < inside) ? 1U << k : 0; });
      std::uint16_t * next = chosen + atomicAdd(spare, __popc(marks));
      ForEachBelow<4>([&](int k) {
        if ((marks >> k & 1) != 0)
        {
          *next++ = static_cast<std::uint16_t>(first + k);
        }
      });
    });
    __syncthreads();
    const unsigned int count = *spare;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (unsigned int i = ThreadOfBlock(); i < count; i += blockDim.x * blockDim.y)
    {
      Cursor(*this, chosen[i], 0).VisitAndAdvance([&](const auto & field, unsigned int element, bool) {
        visit(field, element);
      });
    }
  }

  /** Stores `value(field)` for each sample, four at a time. The rows of `output` must be whole, aligned quads. */
  template <typename TValue>
  __device__ __forceinline__ void
  StoreQuads(float * output, const TValue & value) const
  {
    output = Opaque(output + origin);
    ForEachQuad([&](const auto & fieldOf, unsigned int, int element, int) {
      Quad<float> results;
      ForEachBelow<4>([&](int k) { results[k] = value(fieldOf(k)); });
      *reinterpret_cast<Quad<float> *>(Stepped(output, element, sizeof(float))) = results;
    });
  }

private:
  /** For scalar pixels, calls `visit(fieldOf, first, element, inside)` for each four samples from `first` on, of which
   * the line holds `inside` or all. `fieldOf(k)` is the `field` of one of them. */
  template <typename TVisit>
  __device__ __forceinline__ void
  ForEachQuad(const TVisit & visit) const
  {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (unsigned int first = 4 * ThreadOfBlock(); first < blockDim.x * SegmentLength;
         first += 4 * blockDim.x * blockDim.y)
    {
      const Reach here = reaches[first / SegmentLength];
      if (const int element = here.first + first % SegmentLength; element <= here.last)
      {
        const auto *                 quads = reinterpret_cast<const Quad<TReal> *>(cells + CellOf(first));
        Vec<Quad<TReal>, MostFields> ofFields;
        ForEachBelow<MostFields>(
          [&](int i) { ofFields[i] = quads[Min<unsigned int>(i, blockDim.y - 1) * (fieldPitch / 4)]; });
        visit([&](int k) { return [&ofFields, k](int i) { return ofFields[i][k]; }; },
              first,
              element,
              here.last - element + 1);
      }
    }
  }

  /** Strides by whole warps, so that it keeps its place in a segment, and its cells are evenly spaced. */
  struct Cursor
  {
    const Reach * reach;
    const TReal * cell;
    int           place;
    int           reachStride;
    int           cellStride;
    int           fieldPitch;

    __device__ __forceinline__
    Cursor(const RowResults & results, unsigned int first, unsigned int stride)
      : reach(results.reaches + first / SegmentLength)
      , cell(results.cells + CellOf(first))
      , place(Opaque(static_cast<int>(first % SegmentLength) * results.step))
      , reachStride(stride / SegmentLength)
      , cellStride(CellOf(stride))
      , fieldPitch(results.fieldPitch)
    {}

    template <typename TVisit>
    __device__ __forceinline__ void
    VisitAndAdvance(const TVisit & visit)
    {
      const Reach here = *reach;
      visit([&](int i) { return cell[i * fieldPitch]; }, here.first + place, here.first + place <= here.last);
      reach += reachStride;
      cell += cellStride;
    }
  };
};

/** A warp copies what the 32 segments from `reaches` on are fed to their cells, two segments at a time. */
template <typename TReal, typename TSource>
__device__ __forceinline__ void
StageSegments(const TSource * origin, const Reach * reaches, int step, Feed feed, TReal * cells)
{
  const int lane = threadIdx.x % WarpSize;
  const int place = Opaque(lane % SegmentLength * step);
  reaches += lane / SegmentLength;
  const auto at = [&](int i, int offset) {
    const Reach reach = reaches[2 * i];
    return origin[static_cast<unsigned int>(Min(reach.first + offset, reach.last))];
  };
  Segment<TReal> fed;
  if (feed == Feed::Samples)
  {
    ForEachBelow<SegmentLength>([&](int i) { fed[i] = static_cast<TReal>(at(i, place)); });
  }
  else
  {
    ForEachBelow<SegmentLength>([&](int i) { fed[i] = HalfDifference<TReal>(at(i, place + step), at(i, place)); });
  }
  ForEachBelow<SegmentLength>([&](int i) { cells[CellOf(i * WarpSize) + lane] = fed[i]; });
}

template <typename TReal, typename TCell>
__device__ __forceinline__ void
ReadQuads(const TCell * cells, Segment<TReal> & samples)
{
  Quad<TCell> quad;
  ForEachBelow<SegmentLength>([&](int i) {
    if (i % 4 == 0)
    {
      quad = reinterpret_cast<const Quad<TCell> *>(cells)[i / 4];
    }
    samples[i] = quad[i % 4];
  });
}

/** Reads what the segment from sample `first` on is fed, from a row that is padded to whole segments. */
template <typename TReal>
__device__ __forceinline__ void
LoadWholeSegment(const float * row, int first, int length, Feed feed, Segment<TReal> & fed)
{
  ReadQuads(row + Min(first, (length - 1) & -SegmentLength), fed);
  const int count = length - first;
  if (count >= SegmentLength && feed == Feed::Samples)
  {
    return;
  }
  const TReal next = row[Min(first + SegmentLength, length - 1)];
  if (count < SegmentLength)
  {
    ForEachBelow<SegmentLength>([&](int i) { fed[i] = i < count ? fed[i] : next; });
  }
  if (feed == Feed::DifferencesAlong)
  {
    ForEachBelow<SegmentLength>(
      [&](int i) { fed[i] = HalfDifference<TReal>(i + 1 < SegmentLength ? fed[i + 1] : next, fed[i]); });
  }
}

template <typename TReal>
inline constexpr GaussianTuning::Policy RowPolicy =
  std::is_same_v<TReal, float> ? GaussianTuning::FloatRows : GaussianTuning::DoubleRows;

/** Each field has a row of the block's threads. The sources are floats unless TWriter::ReadsAnyType. */
template <typename TReal, typename TWriter>
__global__ void
__launch_bounds__(RowPolicy<TReal>.mostThreads, ResidentBlocks(RowPolicy<TReal>))
  RowKernel(const LinePass<TReal> pass, const RowGrid grid, const TWriter writer)
{
  extern __shared__ State<float> shared[];
  const Lines &                  lines = pass.lines;
  const int                      fieldPitch = FieldPitch(blockDim.x);
  auto *                         cells = reinterpret_cast<TReal *>(shared);
  auto *                         reaches = reinterpret_cast<Reach *>(cells + blockDim.y * fieldPitch);

  const Vec<int, 2> tileAndSpan = grid.bySpans.Divide(blockIdx.x);
  const int         tileLines = static_cast<int>(grid.byLines.divisor);
  const Tile        tile{ 0, pass.fieldCount, tileAndSpan[0] * tileLines, grid.byLines, tileAndSpan[1] };
  const Vec<int, 2> lineAndSegment = grid.bySegments.Divide(threadIdx.x);
  // The shuffle tells the compiler that a warp has one field, so that its taps stay in uniform registers.
  const Place  place{ __shfl_sync(~0U, static_cast<int>(threadIdx.y), 0), lineAndSegment[0], lineAndSegment[1] };
  const auto & field = pass.fields[place.field];

  const int  step = pass.sourceSteps.sample;
  const int  first = (tile.span * lines.segments + place.segment) * SegmentLength;
  const int  firstGroup = lines.byGroup.Divide(tile.firstLine)[0];
  const auto reachIn = [&](const Steps & steps) {
    Reach reach{ 1, 0 };
    if (place.line < tileLines && tile.firstLine + place.line < lines.count)
    {
      const Vec<int, 2> group = lines.byGroup.Divide(tile.firstLine + place.line);
      const int         start = (group[0] - firstGroup) * static_cast<int>(steps.group) + group[1];
      reach = { start + first * step, start + (lines.length - 1) * step };
    }
    return reach;
  };
  TReal * const fieldCells = cells + place.field * fieldPitch;
  TReal * const segmentCells = fieldCells + CellOf(threadIdx.x * SegmentLength);

  Segment<TReal> samples;
  if (pass.hasWholeSegments)
  {
    const int line = Min(tile.firstLine + Min(place.line, tileLines - 1), lines.count - 1);
    LoadWholeSegment(static_cast<const float *>(field.source) + line * pass.sourceSteps.group,
                     first,
                     lines.length,
                     field.feed,
                     samples);
  }
  else
  {
    if (place.field == 0)
    {
      reaches[threadIdx.x] = reachIn(pass.sourceSteps);
    }
    __syncthreads();
    const unsigned int firstOfWarp = threadIdx.x / WarpSize * WarpSize;
    VisitType<!TWriter::ReadsAnyType>(pass.sourceType, [&](auto zero) {
      StageSegments(Opaque(static_cast<const decltype(zero) *>(field.source) + firstGroup * pass.sourceSteps.group),
                    reaches + firstOfWarp,
                    step,
                    field.feed,
                    fieldCells + CellOf(firstOfWarp * SegmentLength));
    });
    __syncwarp();
    ReadQuads(segmentCells, samples);
  }

  const TileFilter    filter(pass, tile, reaches + blockDim.x);
  const States<TReal> halfway = filter.Post(place, samples);
  if (!filter.template RunRelay<RowPolicy<TReal>.relayLookahead>())
  {
    return;
  }
  Quad<TReal> quad;
  filter.Apply(place, samples, halfway, [&](int i, TReal result) {
    quad[i % 4] = result;
    if (i % 4 == 3)
    {
      reinterpret_cast<Quad<TReal> *>(segmentCells)[i / 4] = quad;
    }
  });
  if (place.field == 0)
  {
    reaches[threadIdx.x] = reachIn(pass.destinationSteps);
  }
  __syncthreads();
  writer(pass,
         RowResults<TReal>{ cells,
                            fieldPitch,
                            reaches,
                            firstGroup * pass.destinationSteps.group,
                            step,
                            reinterpret_cast<int *>(reaches + blockDim.x) });
}

template <typename TReal, typename TWriter>
void
LaunchRows(const LinePass<TReal> & linePass, const TWriter & writer, Stream stream)
{
  LaunchOverSpans(linePass, stream, [&](const auto & pass) {
    const Lines &   lines = pass.lines;
    const TileShape shape = RowTile(lines, pass.fieldCount, RowPolicy<TReal>);
    LaunchKernel(RowKernel<TReal, TWriter>,
                 CheckedBlockCount(std::int64_t{ DivideUp(lines.count, shape.lines) } * lines.spans),
                 dim3(shape.threadsOfField, pass.fieldCount),
                 shape.sharedBytes,
                 stream,
                 pass,
                 { Divisor(lines.spans), Divisor(shape.lines), Divisor(lines.segments) },
                 writer);
  });
}

/** A sample's results in all the fields. */
template <unsigned int VFields, typename TField>
__device__ __forceinline__ Vec<float, VFields>
                           Gathered(const TField & field)
{
  Vec<float, VFields> results;
  ForEachBelow<VFields>([&](int i) { results[i] = field(i); });
  return results;
}

/** Takes the gathered fields of a Hessian to physical axes. */
template <unsigned int VDimension>
FrameChange<float, TensorLength<VDimension>>
TensorFrameChange(const Matrix<double, 3> & frame)
{
  return FrameChange<float, TensorLength<VDimension>>(
    Leading<TensorLength<VDimension>>(TensorFrame(frame, VDimension)));
}
} // namespace itk::CudaFeatures::detail

#endif
