// SPDX-License-Identifier: Apache-2.0
#include "core/statistics/Tally.cuh"

#include <optional>

namespace itk::CudaFeatures::detail
{
template struct Totals<RangeTally>;
template struct Totals<SumTally>;

namespace
{
struct MakeStatistics
{
  KeyCoding         coding;
  std::int64_t      count;
  const KeyRange *  range;
  const PowerSums * sums;

  __device__ PixelStatistics
  operator()(int) const
  {
    return StatisticsOf(coding, count, *range, sums);
  }
};

void
Measure(const Executor &             executor,
        const StatisticsParameters & parameters,
        const Volume &               input,
        const Box &                  region,
        PixelStatistics *            result)
{
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const Volume                    values = parameters.onlyExtremes ? input : LoadIfWhole(workspace, input, region);
    const KeyCoding                 coding(input.pixel.type);
    const LabelledRegion            all{ {}, region };
    const Totals                    range(executor, RangeTally(input.pixel.type), all, values);
    std::optional<Totals<SumTally>> sums;
    if (!parameters.onlyExtremes)
    {
      sums.emplace(executor, SumTally{ coding, range.Get() }, all, values);
    }
    FillTable(executor,
              result,
              1,
              MakeStatistics{ coding, PixelCount(region.size), range.Get(), sums ? sums->Get() : nullptr });
  });
}
} // namespace

void
Run(const Executor & executor, const StatisticsParameters & parameters, const Volume & input, PixelStatistics * result)
{
  Measure(executor, parameters, input, input.box, result);
}

PixelStatistics
FindStatistics(const Executor &             executor,
               const StatisticsParameters & parameters,
               const Volume &               input,
               const Box &                  region)
{
  const DeviceValues<PixelStatistics> result(executor);
  Measure(executor, parameters, input, region, result.Get());
  return result.Download();
}

void
Merge(PixelStatistics & total, const PixelStatistics & further)
{
  total.squaredDeviations += further.squaredDeviations;
  if (total.count > 0 && further.count > 0)
  {
    // This is the update of Chan, Golub and LeVeque (1979).
    const double shift = further.Mean() - total.Mean();
    const double share = static_cast<double>(further.count) / static_cast<double>(total.count + further.count);
    total.squaredDeviations += shift * shift * static_cast<double>(total.count) * share;
  }
  total.count += further.count;
  total.minimum = Min(total.minimum, further.minimum);
  total.maximum = Max(total.maximum, further.maximum);
  total.sum += further.sum;
  total.sumOfSquares += further.sumOfSquares;
  total.hasNaN = total.hasNaN || further.hasNaN;
}
} // namespace itk::CudaFeatures::detail
