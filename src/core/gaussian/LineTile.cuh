// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_LineTile_cuh
#define CudaImageFeatures_src_LineTile_cuh

#include "CudaImageFeatures/detail/Launch.cuh"
#include "core/gaussian/Passes.h"
#include "core/gaussian/Lines.h"

#include <algorithm>

// A block copies spans of several lines to shared memory, so that its reads and writes coalesce along any axis, and
// filters them there. Each pixel is read once and written once.
namespace itk::CudaFeatures::detail
{
inline constexpr int MostFields = 6;
/** Fields share their coefficients: six copies would overflow the constant cache, and cost a quarter of the time. */
inline constexpr int MostRecursions = 3;

template <bool VExact>
struct LinePass
{
  using Real = typename Sections<VExact>::Real;

  Lines                         lines;
  int                           fields;
  ScalarType                    sourceType;
  Vec<const void *, MostFields> sources;
  /** If not null, a pixel to subtract from the source. Derivatives do not change, and the fields in between no
   * longer spend their precision on an offset. */
  const void * reference;
  int          components;
  /** For each field, line and span: the forward and the backward state that enter it. */
  State<Real> *                         carries;
  Vec<int, MostFields>                  recursionOf;
  Vec<Sections<VExact>, MostRecursions> recursions;

  [[nodiscard]] __device__ __forceinline__ const Sections<VExact> &
                                                 SectionsOf(int field) const
  {
    return recursions[recursionOf[field]];
  }

  [[nodiscard]] __device__ __forceinline__ State<Real> *
                                           CarriesOf(int field, std::int64_t line, int span) const
  {
    return carries + ((field * lines.count + line) * lines.spans + span) * 2;
  }
};

/** A spare cell after each segment, and two after each line, spread both ways of walking the tile over the banks. */
__host__ __device__ __forceinline__ int
LinePitch(int levels)
{
  return ((SegmentLength + 1) << levels) + 2;
}

__device__ __forceinline__ int
CellOf(unsigned int sample)
{
  return sample + sample / SegmentLength;
}

__host__ __device__ __forceinline__ int
LinesPerWarp(int levels)
{
  return WarpSize >> levels;
}

/** The part of a line that a tile holds. */
struct Span
{
  /** The element of its first sample. */
  std::int64_t start;
  /** Its samples; the rest of the span is padding. */
  int count;

  __device__ __forceinline__
  Span(const Lines & lines, std::int64_t line, int span)
    : start(lines.Start(line) + std::int64_t{ span } * lines.SpanLength() * lines.stride)
    , count(static_cast<int>(
        Min<std::int64_t>(lines.length - std::int64_t{ span } * lines.SpanLength(), lines.SpanLength())))
  {}
};

// A thread moves SegmentLength samples of a span, VStep apart from `first` on. Where the lanes of a warp go across
// lines, the step is 1 and `first` starts a segment. Where they go along a line, it is WarpSize and `first` the lane.

template <int VStep>
inline constexpr int CellStep = VStep + VStep / SegmentLength;

template <int VStep, typename TSource, bool VExact, typename TCell>
__device__ __forceinline__ void
LoadSamples(const LinePass<VExact> & pass, int field, std::int64_t line, const Span & span, int first, TCell * cells)
{
  const std::int64_t stride = pass.lines.stride;
  const TSource *    source = static_cast<const TSource *>(pass.sources[field]) + span.start;
  using Wide = std::conditional_t<FitsFloat<TSource>, float, double>;
  Wide reference = 0;
  if (pass.reference != nullptr)
  {
    reference = static_cast<const TSource *>(pass.reference)[pass.components == 1 ? 0 : line % pass.components];
    reference = isfinite(reference) ? reference : 0;
  }

  TSource         samples[SegmentLength];
  const TSource * next = source + first * stride;
  cells += CellOf(first);
  if (VStep == 1 ? first + SegmentLength <= span.count : span.count == SegmentLength * VStep)
  {
    ITK_CUDA_FEATURES_UNROLL
    for (int k = 0; k < SegmentLength; ++k, next += VStep * stride)
    {
      samples[k] = *next;
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int k = 0; k < SegmentLength; ++k)
    {
      cells[k * CellStep<VStep>] = static_cast<TCell>(samples[k] - reference);
    }
    return;
  }
  // Past its end, a line repeats its last sample, which is ITK's boundary.
  const TSource * last = source + (span.count - 1) * stride;
  ITK_CUDA_FEATURES_UNROLL
  for (int k = 0; k < SegmentLength; ++k, next += VStep * stride)
  {
    samples[k] = *(k * VStep < span.count - first ? next : last);
  }
  ITK_CUDA_FEATURES_UNROLL
  for (int k = 0; k < SegmentLength; ++k)
  {
    if (VStep == 1 || k * VStep < pass.lines.SpanLength())
    {
      cells[k * CellStep<VStep>] = static_cast<TCell>(samples[k] - reference);
    }
  }
}

/** Tells the compiler that a value is the same across the warp, so that what it selects stays in uniform registers. */
__device__ __forceinline__ int
Uniform(int value)
{
  return __shfl_sync(~0U, value, 0);
}

template <typename TReal>
__device__ __forceinline__ State<TReal>
                           FromLane(const State<TReal> & state, int lane)
{
  State<TReal> result;
  ITK_CUDA_FEATURES_UNROLL
  for (int i = 0; i < 4; ++i)
  {
    result[i] = __shfl_sync(~0U, state[i], lane);
  }
  return result;
}

/** A warp filters LinesPerWarp spans in place, from `firstLine` and `warpCells` on.
 * With `measures`, it only records in the carries what each span passes on by itself. */
template <bool VExact, typename TCell>
__device__ __forceinline__ void
FilterSpans(const LinePass<VExact> & pass,
            int                      field,
            std::int64_t             firstLine,
            int                      span,
            bool                     measures,
            TCell *                  warpCells)
{
  using Real = typename Sections<VExact>::Real;
  const Sections<VExact> & sections = pass.SectionsOf(field);
  const Lines &            lines = pass.lines;
  const int                lane = threadIdx.x % WarpSize;
  const int                lastPosition = (1 << lines.levels) - 1;
  const int                position = lane & lastPosition;
  const std::int64_t       line = firstLine + (lane >> lines.levels);
  // Volatile, or the compiler would keep a second copy of the segment in registers.
  volatile TCell * segment =
    warpCells + (lane >> lines.levels) * LinePitch(lines.levels) + position * (SegmentLength + 1);
  const auto entering = [&](int direction) {
    if (span == (direction == 0 ? 0 : lines.spans - 1))
    {
      return sections.SteadyAt(segment[direction * (SegmentLength - 1)]);
    }
    return measures || line >= lines.count ? State<Real>{} : pass.CarriesOf(field, line, span)[direction];
  };

  Vec<Real, SegmentLength> samples;
  ITK_CUDA_FEATURES_UNROLL
  for (int i = 0; i < SegmentLength; ++i)
  {
    samples[i] = segment[i];
  }
  State<Real> forward;
  State<Real> backward;
  sections.Measure(samples, forward, backward);
  if (position == 0)
  {
    sections.AddJumped(forward, entering(0), 0);
  }
  if (position == lastPosition)
  {
    sections.AddJumped(backward, entering(1), 0);
  }
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int level = 0; level < lines.levels; ++level)
  {
    const int distance = 1 << level;
    if (const State<Real> earlier = FromLane(forward, lane - distance); position >= distance)
    {
      sections.AddJumped(forward, earlier, level);
    }
    if (const State<Real> later = FromLane(backward, lane + distance); position + distance <= lastPosition)
    {
      sections.AddJumped(backward, later, level);
    }
  }

  if (measures)
  {
    if (line < lines.count && position == lastPosition)
    {
      pass.CarriesOf(field, line, span)[0] = forward;
    }
    if (line < lines.count && position == 0)
    {
      pass.CarriesOf(field, line, span)[1] = backward;
    }
    return;
  }
  forward = FromLane(forward, lane - 1);
  backward = FromLane(backward, lane + 1);
  if (position == 0)
  {
    forward = entering(0);
  }
  if (position == lastPosition)
  {
    backward = entering(1);
  }
  sections.Apply(samples, segment, forward, backward);
}

template <bool VExact>
LinePass<VExact>
MakeLinePass(const GaussianProgram::Pass & pass, const PassArguments & arguments)
{
  LinePass<VExact> result{};
  result.lines = LinesAlong(pass.axis, arguments.size, arguments.components);
  result.fields = static_cast<int>(pass.fields.size());
  result.sourceType = arguments.sourceType;
  result.reference = arguments.reference;
  result.components = arguments.components;
  result.carries = static_cast<decltype(result.carries)>(arguments.carries);
  std::vector<Recursion> distinct;
  for (int field = 0; field < result.fields; ++field)
  {
    result.sources[field] = arguments.sources[pass.fields[field].source];
    const Recursion & recursion = pass.fields[field].recursion;
    const auto index = static_cast<int>(std::find(distinct.begin(), distinct.end(), recursion) - distinct.begin());
    if (index == MostRecursions)
    {
      throw Error("A pass of a Gaussian program has more than three different recursions.");
    }
    if (index == static_cast<int>(distinct.size()))
    {
      distinct.push_back(recursion);
      result.recursions[index] = Factor<VExact>(recursion);
    }
    result.recursionOf[field] = index;
  }
  return result;
}

/** Queues the kernels that fill the carries, where lines have several spans. */
template <bool VExact>
void
LaunchCarries(const LinePass<VExact> & pass, bool wideCells, Stream stream);
} // namespace itk::CudaFeatures::detail

#endif
