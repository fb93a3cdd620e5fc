// SPDX-License-Identifier: Apache-2.0
#include "core/histogram/Counting.cuh"
#include "core/histogram/PiecewiseLinear.h"
#include "core/histogram/QuantileMatching.h"
#include "core/histogram/Selection.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** Gives `quantiles` the pixels of those ranks. `background` is as in DigitCounter. */
template <typename TReal>
void
Select(const Executor &             executor,
       const Volume &               image,
       const Ranks &                ranks,
       const TReal *                background,
       const DeviceValues<double> & quantiles)
{
  const int rows = ranks.Count();
  int       mostBits = HistogramTuning::MostBitsOfADigit;
  while (rows << mostBits > HistogramTuning::MostSharedBins)
  {
    --mostBits;
  }
  const DeviceValues<std::uint64_t> counts(executor, rows << mostBits);
  const DeviceValues<Candidate>     buffers[]{ DeviceValues<Candidate>(executor, rows),
                                               DeviceValues<Candidate>(executor, rows) };
  DigitCounter<TReal>               pass{ nullptr, rows, background, 0, Keys<TReal>::Bits };
  for (int turn = 0; pass.shift > 0; turn = 1 - turn)
  {
    pass.bits = Min(mostBits, pass.shift);
    pass.shift -= pass.bits;
    CountPixels(executor, pass, image, rows << pass.bits, counts.Get());
    buffers[turn].Fill(MakeCandidate<TReal>{ pass, counts.Get(), ranks });
    pass.candidates = buffers[turn].Get();
  }
  quantiles.Fill(MakeQuantile<TReal>{ pass.candidates });
}

template <typename TReal>
struct MakeBackground
{
  const double * range;

  __device__ TReal
  operator()(int) const
  {
    return static_cast<TReal>(range[0] + (range[1] - range[0]) / 4);
  }
};

void
FindQuantiles(const Executor & executor, const Volume & image, const Ranks & ranks, const DeviceValues<double> & result)
{
  VisitReal(NeedsDouble(image.pixel.type), [&](auto zero) {
    using Real = decltype(zero);
    const DeviceValues<Real> background(executor);
    if (ranks.withBackground)
    {
      constexpr Ranks            Thousandths{ 2, 998, 1000, false };
      const DeviceValues<double> range(executor, Thousandths.Count());
      Select<Real>(executor, image, Thousandths, nullptr, range);
      background.Fill(MakeBackground<Real>{ range.Get() });
    }
    Select<Real>(executor, image, ranks, ranks.withBackground ? background.Get() : nullptr, result);
  });
}

struct QuantilePairs
{
  const double * source;
  const double * reference;
  int            count;

  [[nodiscard]] __device__ QuantileSpread
  Spread() const
  {
    return { source[0] < source[count - 1], reference[0] < reference[count - 1] };
  }

  /** A plateau of the source fills several quantiles, and goes where the middle one does. */
  [[nodiscard]] __device__ double
  TargetOf(int index) const
  {
    int first = index;
    int last = index;
    for (; first > 0 && source[first - 1] == source[index]; --first)
    {}
    for (; last < count - 1 && source[last + 1] == source[index]; ++last)
    {}
    return reference[(first + last) / 2];
  }
};

/** Part i ends at quantile i. */
struct MakePartBetweenQuantiles : QuantilePairs
{
  __device__ LinearPart
  operator()(int index) const
  {
    if (const QuantileSpread spread = Spread(); !spread.ofSource || !spread.ofReference)
    {
      return { 0, 0, 0, 1 };
    }
    const int    last = count - 1;
    const int    low = Max(index - 1, 0);
    const int    high = Min(index, last);
    const double slope = source[low] < source[high] ? (TargetOf(high) - TargetOf(low)) / (source[high] - source[low])
                                                    : (reference[last] - reference[0]) / (source[last] - source[0]);
    return { LinearPart::KeyOf(source[high]), source[low], TargetOf(low), slope };
  }
};

struct MakeSpread : QuantilePairs
{
  __device__ QuantileSpread
  operator()(int) const
  {
    return Spread();
  }
};
} // namespace

void
Run(const Executor &                   executor,
    const QuantileMatchingParameters & parameters,
    const Volume &                     source,
    const Volume &                     reference,
    const Volume &                     output,
    QuantileSpread *                   spread,
    const Volume &                     sample)
{
  ValidateScalars(source, output);
  ValidateComponents(reference, 1, "reference");
  if (parameters.points < 2 || parameters.points > parameters.MostPoints)
  {
    throw Error("The number of quantiles must be from 2 to " + std::to_string(parameters.MostPoints) + '.');
  }
  const Ranks                ranks{ parameters.points, 2, 2 * parameters.points, parameters.separatesBackground };
  const DeviceValues<double> ofSource(executor, ranks.Count());
  const DeviceValues<double> ofReference(executor, ranks.Count());
  const QuantilePairs        pairs{ ofSource.Get(), ofReference.Get(), ranks.Count() };
  WithWorkspace(executor, [&](const Workspace & workspace) {
    FindQuantiles(executor, workspace.Load(reference), ranks, ofReference);
  });
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const DeviceValues<LinearPart> parts(executor, pairs.count + 1);
    const Volume                   loaded = workspace.Load(source);
    FindQuantiles(executor, sample.data != nullptr ? sample : loaded, ranks, ofSource);
    parts.Fill(MakePartBetweenQuantiles{ pairs });
    MapPiecewise(executor, parts.Get(), pairs.count + 1, true, loaded, output);
  });
  if (spread != nullptr)
  {
    const DeviceValues<QuantileSpread> found(executor);
    found.Fill(MakeSpread{ pairs });
    *spread = found.Download();
  }
}
} // namespace itk::CudaFeatures::detail
