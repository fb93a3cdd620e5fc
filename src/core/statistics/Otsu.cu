// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Otsu.h"
#include "core/execution/Arrays.h"
#include "core/statistics/Histograms.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace itk::CudaFeatures::detail
{
namespace
{
/** The bins that OtsuParameters describes. Their width is a power of 2, so nothing is rounded. */
template <typename TReal>
struct EvenBins
{
  using Real = TReal;

  TReal perUnit;
  TReal first;
  /** This is 0 if there are no pixels. */
  int count;

  __device__ int
  operator()(TReal value) const
  {
    return std::isfinite(value) ? static_cast<int>(std::ceil(value * perUnit) - first) : -1;
  }
};

template <typename TReal>
struct MakeEvenBins
{
  static constexpr int LeastExponent = std::numeric_limits<TReal>::min_exponent - 1;

  KeyCoding        coding;
  const KeyRange * range;
  int              mostBins;

  __device__ EvenBins<TReal>
             operator()(int) const
  {
    if (range->IsEmpty())
    {
      return {};
    }
    const Vec<double, 2> ends = range->Values(coding);
    const int            top = Max(std::ilogb(Max(-ends[0], ends[1])), LeastExponent + coding.fractionBits);
    double               perUnit = coding.fractionBits == 0 ? 1 : std::ldexp(1.0, coding.fractionBits - top);
    const auto           span = [&] { return std::ceil(ends[1] * perUnit) - std::ceil(ends[0] * perUnit); };
    while (span() >= mostBins)
    {
      perUnit /= 2;
    }
    return { static_cast<TReal>(perUnit),
             static_cast<TReal>(std::ceil(ends[0] * perUnit)),
             static_cast<int>(span()) + 1 };
  }
};

struct Split
{
  double score;
  int    bin;
};

struct BetterSplit
{
  __device__ Split
  operator()(const Split & a, const Split & b) const
  {
    return b.score > a.score || (b.score == a.score && b.bin < a.bin) ? b : a;
  }
};

/** Each thread tries the splits after some consecutive bins. */
__global__ void
__launch_bounds__(StatisticsTuning::SearchingThreads)
  SearchKernel(const std::uint64_t * counts, const int * bins, int * best)
{
  constexpr int Threads = StatisticsTuning::SearchingThreads;
  using Scan = cub::BlockScan<std::uint64_t, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  using Reduce = cub::BlockReduce<Split, Threads>;
  __shared__ typename Scan::TempStorage   scans[2];
  __shared__ typename Reduce::TempStorage reduction;

  const int     share = DivideUp(*bins, Threads);
  const int     begin = static_cast<int>(threadIdx.x) * share;
  const int     end = Min(begin + share, *bins);
  std::uint64_t count = 0;
  std::uint64_t sum = 0;
  for (int bin = begin; bin < end; ++bin)
  {
    count += counts[bin];
    sum += counts[bin] * bin;
  }
  std::uint64_t countOfAll = 0;
  std::uint64_t sumOfAll = 0;
  Scan(scans[0]).ExclusiveSum(count, count, countOfAll);
  Scan(scans[1]).ExclusiveSum(sum, sum, sumOfAll);

  Split own{ 0, 0 };
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (int bin = begin; bin < Min(end, *bins - 1); ++bin)
  {
    if (counts[bin] > 0)
    {
      count += counts[bin];
      sum += counts[bin] * bin;
      const auto   below = static_cast<double>(count);
      const auto   above = static_cast<double>(countOfAll - count);
      const double apart =
        RoundedProduct(static_cast<double>(sum), above) - RoundedProduct(static_cast<double>(sumOfAll - sum), below);
      own = BetterSplit{}(own, { apart * apart / (below * above), bin });
    }
  }
  own = Reduce(reduction).Reduce(own, BetterSplit{});
  if (threadIdx.x == 0)
  {
    *best = own.bin;
  }
}

template <typename TReal>
struct MakeThreshold
{
  const EvenBins<TReal> * bins;
  const int *             best;

  __device__ double
  operator()(int) const
  {
    return bins->count > 0 ? (double{ bins->first } + *best) / bins->perUnit : NAN;
  }
};

struct MakeKeysAbove
{
  ScalarType     type;
  KeyCoding      coding;
  const double * threshold;

  __device__ KeySet
  operator()(int) const
  {
    Key key = 0;
    VisitScalarType(type, [&](auto zero) { key = KeyOf(static_cast<decltype(zero)>(*threshold)); });
    return std::isnan(*threshold) ? KeySet::None() : KeySet::Between(key + 1, coding.infinity);
  }
};

template <typename TReal>
void
FindThreshold(const Executor &             executor,
              const LabelledRegion &       pixels,
              const Volume &               values,
              const DeviceValues<double> & threshold)
{
  const ScalarType                    type = values.pixel.type;
  const int                           mostBins = IsRealType(type)    ? OtsuParameters::MostBinsOfReals
                                                 : SizeOf(type) == 1 ? 256
                                                                     : OtsuParameters::MostBinsOfIntegers;
  const Totals                        range(executor, RangeTally(type, true), pixels, values);
  const DeviceValues<EvenBins<TReal>> bins(executor);
  bins.Fill(MakeEvenBins<TReal>{ KeyCoding(type), range.Get(), mostBins });
  const Histograms        counts(executor, Deferred<EvenBins<TReal>>{ {}, bins.Get() }, mostBins, pixels, values);
  const DeviceValues<int> best(executor);
  executor.Queue([&](Stream stream) {
    LaunchKernel(
      SearchKernel, 1, StatisticsTuning::SearchingThreads, 0, stream, counts.Get(), &bins.Get()->count, best.Get());
  });
  threshold.Fill(MakeThreshold<TReal>{ bins.Get(), best.Get() });
}
} // namespace

void
Mark(const Executor & executor,
     const Marking &  marking,
     const Volume &   input,
     const Volume &   mask,
     const Volume &   output)
{
  MapKeys(executor, marking, input, mask, output);
}

void
Run(const Executor &       executor,
    const OtsuParameters & parameters,
    const Volume &         input,
    const Volume &         output,
    const Volume &         mask,
    const Volume &         threshold)
{
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const ScalarType           type = input.pixel.type;
    const LabelledRegion       pixels = WithinMask(workspace, input, mask, parameters.insideMask);
    const Volume               values = workspace.Load(input);
    const DeviceValues<double> found(executor);
    VisitReal(NeedsDouble(type), [&](auto zero) { FindThreshold<decltype(zero)>(executor, pixels, values, found); });
    if (threshold.data != nullptr)
    {
      executor.Copy(ArrayAt(found.Get(), 1, Residence::Device), threshold);
    }
    if (output.data != nullptr)
    {
      const DeviceValues<KeySet> above(executor);
      const std::uint64_t        foreground = BitsOf(parameters.foreground, output.pixel.type);
      const std::uint64_t        background = BitsOf(parameters.background, output.pixel.type);
      above.Fill(MakeKeysAbove{ type, KeyCoding(type), found.Get() });
      Mark(executor,
           { above.Get(), pixels.rowOf.selected, foreground, background, background },
           values,
           pixels.labels,
           output);
    }
  });
}
} // namespace itk::CudaFeatures::detail
