// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/LineTile.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
constexpr int Warps = 8;
constexpr int Threads = Warps * WarpSize;
constexpr int ResidentBlocks = 3;
/** With this many lines side by side in memory, a warp reads across lines and not along one. */
constexpr int LeastStrideAcross = 8;

/** Rounds of a block's warps. Two of floats make the rows of a tile 64 bytes long. */
template <typename TCell>
constexpr int Rounds = sizeof(double) / sizeof(TCell);

template <typename TCell>
__host__ __device__ int
TileLines(int levels)
{
  return Rounds<TCell> * Warps * LinesPerWarp(levels);
}

struct Destinations
{
  Vec<void *, MostFields> data;
  ScalarType              type;
};

template <int VStep, typename TDestination, typename TCell>
__device__ __forceinline__ void
StoreSamples(const TCell * cells, const Span & span, int first, std::int64_t stride, TDestination * destination)
{
  destination += span.start + first * stride;
  cells += CellOf(first);
  ITK_CUDA_FEATURES_UNROLL
  for (int k = 0; k < SegmentLength; ++k, destination += VStep * stride)
  {
    if (k * VStep < span.count - first)
    {
      *destination = static_cast<TDestination>(cells[k * CellStep<VStep>]);
    }
  }
}

template <bool VExact, typename TCell>
__global__ void
__launch_bounds__(Threads, ResidentBlocks)
  PassKernel(const LinePass<VExact> pass, const Destinations destinations, bool measures)
{
  extern __shared__ double sharedCells[];
  auto *                   cells = reinterpret_cast<TCell *>(sharedCells);
  const Lines &            lines = pass.lines;
  const int                tileLines = TileLines<TCell>(lines.levels);
  const int                pitch = LinePitch(lines.levels);
  // Fields that share a source are neighbours in the grid, so that all but one find it in the cache.
  const int          field = Uniform(blockIdx.x % pass.fields);
  const int          span = blockIdx.x / pass.fields % lines.spans;
  const std::int64_t firstLine = std::int64_t{ blockIdx.x / pass.fields / lines.spans } * tileLines;
  const auto         lineCount = static_cast<int>(Min<std::int64_t>(tileLines, lines.count - firstLine));
  const int          warp = Uniform(threadIdx.x / WarpSize);

  const auto forEachShare = [&](const auto & visit) {
    if (lines.stride >= LeastStrideAcross)
    {
      const int  line = threadIdx.x & (tileLines - 1);
      const int  shift = __ffs(tileLines) - 1;
      const Span part(lines, firstLine + line, span);
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int segment = threadIdx.x >> shift; segment < 1 << lines.levels && line < lineCount;
           segment += Threads >> shift)
      {
        visit(std::integral_constant<int, 1>{}, line, part, segment * SegmentLength);
      }
      return;
    }
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int line = warp; line < lineCount; line += Warps)
    {
      visit(std::integral_constant<int, WarpSize>{}, line, Span(lines, firstLine + line, span), threadIdx.x % WarpSize);
    }
  };

  VisitScalarType(pass.sourceType, [&](auto zero) {
    forEachShare([&](auto step, int line, const Span & part, int first) {
      LoadSamples<decltype(step)::value, decltype(zero)>(
        pass, field, firstLine + line, part, first, cells + line * pitch);
    });
  });
  __syncthreads();
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int line = warp * LinesPerWarp(lines.levels); line < lineCount; line += Warps * LinesPerWarp(lines.levels))
  {
    FilterSpans(pass, field, firstLine + line, span, measures, cells + line * pitch);
  }
  if (measures)
  {
    return;
  }
  __syncthreads();
  VisitScalarType(destinations.type, [&](auto zero) {
    forEachShare([&](auto step, int line, const Span & part, int first) {
      StoreSamples<decltype(step)::value>(
        cells + line * pitch, part, first, lines.stride, static_cast<decltype(zero) *>(destinations.data[field]));
    });
  });
}

/** Turns what each span passes on by itself into what enters it. A thread takes one direction of one line. */
template <bool VExact>
__global__ void
__launch_bounds__(Threads) CarryKernel(const LinePass<VExact> pass)
{
  const std::int64_t thread = std::int64_t{ blockIdx.x } * Threads + threadIdx.x;
  const int          direction = threadIdx.x % 2;
  if (thread / 2 >= pass.lines.count)
  {
    return;
  }
  const auto carry = [&](int i) -> auto &
  {
    return pass.CarriesOf(blockIdx.y, thread / 2, direction == 0 ? i : pass.lines.spans - 1 - i)[direction];
  };
  auto entering = carry(0);
  for (int i = 1; i < pass.lines.spans; ++i)
  {
    auto leaving = carry(i);
    carry(i) = entering;
    pass.SectionsOf(blockIdx.y).AddJumped(leaving, entering, pass.lines.levels);
    entering = leaving;
  }
}

template <bool VExact, typename TCell>
void
LaunchTiles(const LinePass<VExact> & pass, const Destinations & destinations, bool measures, Stream stream)
{
  const int          tileLines = TileLines<TCell>(pass.lines.levels);
  const unsigned int blocks =
    CheckedBlockCount(DivideUp<std::int64_t>(pass.lines.count, tileLines) * pass.lines.spans * pass.fields);
  LaunchKernel(PassKernel<VExact, TCell>,
               blocks,
               Threads,
               tileLines * LinePitch(pass.lines.levels) * static_cast<int>(sizeof(TCell)),
               stream,
               pass,
               destinations,
               measures);
}

template <bool VExact>
void
LaunchTiles(const LinePass<VExact> & pass,
            const Destinations &     destinations,
            bool                     measures,
            bool                     wideCells,
            Stream                   stream)
{
  if (wideCells)
  {
    LaunchTiles<VExact, typename Sections<VExact>::Real>(pass, destinations, measures, stream);
  }
  else
  {
    LaunchTiles<VExact, float>(pass, destinations, measures, stream);
  }
}
} // namespace

template <bool VExact>
void
LaunchCarries(const LinePass<VExact> & pass, bool wideCells, Stream stream)
{
  if (pass.lines.spans > 1)
  {
    LaunchTiles(pass, {}, true, wideCells, stream);
    LaunchKernel(CarryKernel<VExact>,
                 dim3(CheckedBlockCount(DivideUp<std::int64_t>(2 * pass.lines.count, Threads)), pass.fields),
                 Threads,
                 0,
                 stream,
                 pass);
  }
}

template void
LaunchCarries(const LinePass<true> &, bool, Stream);
template void
LaunchCarries(const LinePass<false> &, bool, Stream);

void
LaunchPass(const GaussianProgram::Pass & pass,
           const PassArguments &         arguments,
           const std::vector<void *> &   destinations,
           ScalarType                    destinationType,
           bool                          wideCells)
{
  Destinations stored{ {}, destinationType };
  std::copy(destinations.begin(), destinations.end(), stored.data.values);
  const auto launch = [&](const auto & linePass) {
    LaunchCarries(linePass, wideCells, arguments.stream);
    LaunchTiles(linePass, stored, false, wideCells, arguments.stream);
  };
  if (arguments.exact)
  {
    launch(MakeLinePass<true>(pass, arguments));
  }
  else
  {
    launch(MakeLinePass<false>(pass, arguments));
  }
}
} // namespace itk::CudaFeatures::detail
