// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/Relay.cuh"

// A warp goes across lines that lie side by side, so each thread moves its segments straight between memory and its
// registers.
namespace itk::CudaFeatures::detail
{
namespace
{
/** `at(start, i)` reads sample i from `start` on. */
template <typename TReal, unsigned int VSegments, typename TSource, typename TField, typename TAt>
__device__ __forceinline__ void
Gather(const TSource *                  first,
       const TField &                   field,
       int                              neighbor,
       const TAt &                      at,
       Vec<Segment<TReal>, VSegments> & samples)
{
  const auto fill = [&](const auto & fed) {
    ForEachBelow<VSegments * SegmentLength>([&](int i) { samples[i / SegmentLength][i % SegmentLength] = fed(i); });
  };
  if (field.feed == Feed::Samples)
  {
    fill([&](int i) { return static_cast<TReal>(at(first, i)); });
  }
  else if (field.feed == Feed::DifferencesAlong)
  {
    fill([&](int i) { return HalfDifference<TReal>(at(first, i + 1), at(first, i)); });
  }
  else if (std::is_same_v<TSource, float> && field.feed == Feed::Products)
  {
    const TSource * factor = Opaque(first + field.factor);
    fill([&](int i) { return static_cast<TReal>(at(factor, i) * at(first, i)); });
  }
  else
  {
    const TSource * beside = Opaque(first + neighbor);
    fill([&](int i) { return HalfDifference<TReal>(at(beside, i), at(first, i)); });
  }
}

/** Reads from `first` on, `step` apart, and stays at the sample that is `last` steps on. */
template <typename TReal, unsigned int VSegments, typename TSource, typename TField>
__device__ __forceinline__ void
LoadSegments(const TSource *                  first,
             int                              step,
             int                              last,
             const TField &                   field,
             int                              neighbor,
             Vec<Segment<TReal>, VSegments> & samples)
{
  constexpr int Bytes = sizeof(TSource);
  constexpr int Count = VSegments * SegmentLength;
  if (std::is_same_v<TSource, float> && last >= (field.feed == Feed::DifferencesAlong ? Count : Count - 1))
  {
    const auto at = [&](const TSource * start, int i) { return *Stepped(start, i * Bytes, step); };
    Gather(first, field, neighbor, at, samples);
    return;
  }
  const int  lastBytes = Max(0, Min(last, +Count)) * Bytes;
  const auto at = [&](const TSource * start, int i) { return *Stepped(start, Min(i * Bytes, lastBytes), step); };
  Gather(first, field, neighbor, at, samples);
}

/** Differs between threads, since the compiler would fetch a uniform step again for each sample. */
__device__ __forceinline__ int
StepInRegister(const Steps & steps, bool isUsed)
{
  return Opaque(isUsed ? steps.sample : 0);
}

struct ColumnGrid
{
  Divisor byFields;
  Divisor byTiles;
  Divisor byLines;
};

/** VOnlyFloats leaves out the switches on the types of the source and the destination. */
template <typename TReal, bool VOnlyFloats>
constexpr GaussianTuning::Policy Policy = VOnlyFloats                    ? GaussianTuning::FloatColumns
                                          : std::is_same_v<TReal, float> ? GaussianTuning::MixedColumns
                                                                         : GaussianTuning::DoubleColumns;

template <typename TReal, bool VOnlyFloats>
__global__ void
__launch_bounds__(Policy<TReal, VOnlyFloats>.mostThreads, ResidentBlocks(Policy<TReal, VOnlyFloats>))
  ColumnKernel(const LinePass<TReal> pass, const ColumnGrid grid)
{
  extern __shared__ State<float> shared[];
  const Lines &                  lines = pass.lines;
  // Fields that share a source are neighbours in the grid, so that all but one find it in the cache.
  const Vec<int, 2> restAndField = grid.byFields.Divide(blockIdx.x);
  const Vec<int, 2> spanAndTile = grid.byTiles.Divide(restAndField[0]);
  const Tile   tile{ restAndField[1], 1, spanAndTile[1] * static_cast<int>(blockDim.x), grid.byLines, spanAndTile[0] };
  const auto & field = pass.fields[tile.firstField];

  // The halfway states wait in shared memory, which leaves registers for another block.
  constexpr int  Segments = Policy<TReal, VOnlyFloats>.segmentsOfThread;
  const int      threads = blockDim.x * blockDim.y;
  State<TReal> * halfways = reinterpret_cast<State<TReal> *>(shared);
  const auto halfwayOf = [&](int k, int backward) { return &halfways[(2 * k + backward) * threads + ThreadOfBlock()]; };
  const TileFilter filter(pass, tile, halfways + 2 * Segments * threads);

  const int         line = tile.firstLine + threadIdx.x;
  const Vec<int, 2> group = lines.byGroup.Divide(Min(line, lines.count - 1));
  const int         column = Min(group[1], lines.columns - 1);
  const int         first = (tile.span * lines.segments + threadIdx.y * Segments) * SegmentLength;
  const auto        placeOf = [](int k) {
    return Place{ 0, static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y) * Segments + k };
  };
  const auto elementOf = [&](const Steps & steps) {
    return group[0] * steps.group + column + std::int64_t{ Min(first, lines.length - 1) } * steps.sample;
  };

  char * const destination =
    Opaque(static_cast<char *>(field.destination) +
           elementOf(pass.destinationSteps) * (VOnlyFloats ? sizeof(float) : pass.destinationBytes));
  const int spanEnd = Min(lines.length, (tile.span + 1) * lines.segments * SegmentLength);
  const int count = Opaque(line < lines.count && group[1] < lines.columns ? spanEnd - first : 0);

  Vec<Segment<TReal>, Segments> samples;
  VisitType<VOnlyFloats>(pass.sourceType, [&](auto zero) {
    LoadSegments(Opaque(static_cast<const decltype(zero) *>(field.source) + elementOf(pass.sourceSteps)),
                 StepInRegister(pass.sourceSteps, first < lines.length),
                 lines.length - 1 - first,
                 field,
                 column < field.neighborsEnd[0] && group[0] < field.neighborsEnd[1] ? field.neighbor : 0,
                 samples);
  });
  ForEachBelow<Segments>([&](int k) {
    const States<TReal> halfway = filter.Post(placeOf(k), samples[k]);
    *halfwayOf(k, 0) = halfway[0];
    *halfwayOf(k, 1) = halfway[1];
  });
  if (!filter.template RunRelay<Policy<TReal, VOnlyFloats>.relayLookahead>())
  {
    return;
  }

  const int step = StepInRegister(pass.destinationSteps, count > 0);
  ForEachBelow<Segments>([&](int k) {
    filter.Apply(placeOf(k), samples[k], { *halfwayOf(k, 0), *halfwayOf(k, 1) }, [&](int i, TReal result) {
      const int sample = k * SegmentLength + i;
      // The value is opaque, or the whole sum would move into the branch of its store, and load its taps again.
      const TReal value = Opaque(AsStored(pass, result));
      VisitType<VOnlyFloats>(pass.destinationType, [&](auto zero) {
        using Destination = decltype(zero);
        if (sample < count)
        {
          *Stepped(reinterpret_cast<Destination *>(destination), sample * sizeof(Destination), step) =
            static_cast<Destination>(value);
        }
      });
    });
  });
}

template <typename TReal, bool VOnlyFloats>
void
Launch(const ScheduledPass & scheduled, const PassArguments & arguments, Precision precision)
{
  LaunchOverSpans(MakeLinePass<TReal>(scheduled, arguments, precision), arguments.stream, [&](const auto & pass) {
    const TileShape shape = ColumnTile(pass.lines, Policy<TReal, VOnlyFloats>);
    const int       tiles = DivideUp(pass.lines.count, shape.lines);
    LaunchKernel(ColumnKernel<TReal, VOnlyFloats>,
                 CheckedBlockCount(std::int64_t{ tiles } * pass.lines.spans * pass.fieldCount),
                 dim3(shape.lines, shape.threadsOfField / shape.lines),
                 shape.sharedBytes,
                 arguments.stream,
                 pass,
                 { Divisor(pass.fieldCount), Divisor(tiles), Divisor(shape.lines) });
  });
}
} // namespace

void
LaunchColumnPass(const ScheduledPass & pass, const PassArguments & arguments, Precision precision)
{
  const bool onlyFloats =
    arguments.sources.type == ScalarTypeOf<float> && arguments.destinations.type == ScalarTypeOf<float>;
  const auto inFloat = onlyFloats ? Launch<float, true> : Launch<float, false>;
  (precision == Precision::Float ? inFloat : Launch<double, false>)(pass, arguments, precision);
}
} // namespace itk::CudaFeatures::detail
