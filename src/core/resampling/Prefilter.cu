// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Conversion.h"
#include "CudaImageFeatures/detail/Launch.cuh"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/resampling/Prefilter.h"

namespace itk::CudaFeatures::detail
{
namespace
{
constexpr int Threads = ResamplingTuning::Threads;
constexpr int Lines = ResamplingTuning::PrefilterLines;
constexpr int Segment = ResamplingTuning::PrefilterSegment;
constexpr int Warps = Threads / Lines;
/** A block filters this many samples of each of its lines. */
constexpr int Span = Warps * Segment;
/** An odd pitch frees the tile of bank conflicts in both directions. */
constexpr int Pitch = Lines + 1;
/** A thread has this many loads in flight. */
constexpr int Batch = 6;

/** Threads that are neighbours in a warp take neighbours in memory: along the lines if VAlong, and otherwise across. */
template <typename TReal, bool VAlong>
__global__ void
__launch_bounds__(Threads)
  PrefilterKernel(const Prefilter<TReal> filter, const AxisLines lines, int spans, const TReal * input, TReal * output)
{
  extern __shared__ double shared[];
  TReal * const            tile = reinterpret_cast<TReal *>(shared) + filter.halo * Pitch;
  const int                lane = threadIdx.x % Lines;
  const int                warp = threadIdx.x / Lines;
  const std::int64_t       firstLine = std::int64_t{ blockIdx.x / spans } * Lines;
  const int                first = blockIdx.x % spans * Span;
  const int                length = Min(Span, lines.length - first);
  const auto               lineCount = static_cast<int>(Min<std::int64_t>(Lines, lines.count - firstLine));
  constexpr int            Step = VAlong ? Lines : Warps;

  const auto forEachLine = [&](const auto & visit) {
    for (int line = VAlong ? warp : lane; line < lineCount; line += VAlong ? Warps : Lines)
    {
      visit(line, lines.StartOf(firstLine + line), VAlong ? lane : warp);
    }
  };
  forEachLine([&](int line, std::int64_t start, int own) {
    const int end = RoundUp(length, Segment) + filter.halo;
    for (int from = own - filter.halo; from < end; from += Batch * Step)
    {
      TReal samples[Batch];
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Batch; ++i)
      {
        const int sample = from + i * Step;
        samples[i] = sample < end ? input[start + Mirror(first + sample, lines.length) * lines.stride] : 0;
      }
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Batch; ++i)
      {
        if (from + i * Step < end)
        {
          tile[(from + i * Step) * Pitch + line] = samples[i];
        }
      }
    }
  });
  __syncthreads();

  TReal * const       segment = tile + warp * Segment * Pitch + lane;
  const bool          isUsed = lane < lineCount && warp * Segment < length;
  Vec<TReal, Segment> coefficients{};
  if (isUsed)
  {
    coefficients = filter([segment](int i) { return segment[i * Pitch]; });
  }
  __syncthreads();
  ITK_CUDA_FEATURES_UNROLL
  for (int i = 0; i < Segment; ++i)
  {
    segment[i * Pitch] = coefficients[i];
  }
  __syncthreads();
  forEachLine([&](int line, std::int64_t start, int own) {
    for (int sample = own; sample < length; sample += Step)
    {
      output[start + (first + sample) * lines.stride] = tile[sample * Pitch + line];
    }
  });
}

template <typename TReal>
void
LaunchPrefilter(const Prefilter<TReal> & filter, const AxisLines & lines, const Piece & piece)
{
  // With a stride under a memory sector, lines that are neighbours lie too far apart.
  constexpr int LeastStrideAcross = 8;
  const int     spans = DivideUp(lines.length, Span);
  LaunchKernel(lines.stride < LeastStrideAcross ? PrefilterKernel<TReal, true> : PrefilterKernel<TReal, false>,
               CheckedBlockCount(DivideUp<std::int64_t>(lines.count, Lines) * spans),
               Threads,
               static_cast<int>((Span + 2 * filter.halo) * Pitch * sizeof(TReal)),
               piece.stream,
               filter,
               lines,
               spans,
               static_cast<const TReal *>(piece.inputs[0]),
               static_cast<TReal *>(piece.outputs[0]));
}
} // namespace

Volume
SplineCoefficients(const Workspace & workspace, unsigned int order, const Volume & image, ScalarType real)
{
  Volume filtered = image;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    if (image.box.size[axis] == 1)
    {
      continue;
    }
    const Volume next = workspace.Temporary(image.box, { real, image.pixel.components });
    Job          job({ filtered }, { next });
    job.canCut[axis] = false;
    job.share = 0;
    job.compute = [&](const Piece & piece) {
      VisitReal(NeedsDouble(real), [&](auto zero) {
        LaunchPrefilter(Prefilter<decltype(zero)>(order), { piece.region.size, image.pixel.components, axis }, piece);
      });
    };
    workspace.executor.Run(Converting(job, real, real));
    filtered = next;
  }
  return filtered;
}
} // namespace itk::CudaFeatures::detail
