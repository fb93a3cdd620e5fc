// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Labels.h"
#include "CudaImageFeatures/Otsu.h"
#include "core/execution/Arrays.h"
#include "core/statistics/Histograms.cuh"
#include "core/statistics/LabelIndex.cuh"

#include <algorithm>

// Histograms whose edges ITK makes on the host.
namespace itk::CudaFeatures::detail
{
namespace
{
constexpr std::size_t MostBinsInAll = 1 << 27;
/** A float counts the bins exactly up to here. */
constexpr std::size_t MostBinsOfARow = 1 << 24;

/** A value goes to the last bin that starts at or below it. The last bin includes its end. */
template <typename TReal>
struct GivenBins
{
  using Real = TReal;

  const TReal * starts;
  int           count;
  TReal         least;
  TReal         greatest;
  TReal         perUnit;

  __device__ int
  operator()(TReal value) const
  {
    if (!(value >= least && value <= greatest))
    {
      return -1;
    }
    const auto guess = static_cast<int>(std::fmin(static_cast<TReal>(count - 1), (value - least) * perUnit));
    if (starts[guess] <= value && value < starts[guess + 1])
    {
      return guess;
    }
    return PartitionPoint(0, count, [&](int bin) { return starts[bin] <= value; }) - 1;
  }
};

std::vector<std::uint64_t>
CountBetween(const Executor &            executor,
             const std::vector<double> & edges,
             const LabelledRegion &      pixels,
             const Volume &              values)
{
  const std::size_t bins = edges.size() - 1;
  if (bins == 0 || bins > MostBinsOfARow || bins * pixels.rows > MostBinsInAll)
  {
    throw UnavailableError("The histograms have no bins, or too many.");
  }
  if (!std::all_of(edges.begin(), edges.end(), [](double edge) { return std::isfinite(edge); }))
  {
    throw UnavailableError("The edges of the histogram's bins are not finite.");
  }
  std::vector<std::uint64_t> result;
  VisitReal(NeedsDouble(values.pixel.type), [&](auto zero) {
    using Real = decltype(zero);
    // Rounded this way, the edges compare with a pixel as the doubles do.
    std::vector<Real> starts(edges.size());
    std::transform(edges.begin(), edges.end(), starts.begin(), RoundedUp<Real>);
    const DeviceValues<Real> onDevice(executor, starts.size());
    Upload(executor, starts, onDevice.Get());
    const GivenBins<Real> binOf{ onDevice.Get(),
                                 static_cast<int>(bins),
                                 starts.front(),
                                 RoundedDown<Real>(edges.back()),
                                 static_cast<Real>(static_cast<double>(bins) / (edges.back() - edges.front())) };
    const Histograms      counts(executor, binOf, binOf.count, pixels, values);
    result = Downloaded(executor, counts.Get(), bins * pixels.rows);
  });
  return result;
}
} // namespace

void
Run(const Executor &                     executor,
    const HistogramThresholdParameters & parameters,
    const Volume &                       input,
    const Volume &                       output,
    const Volume &                       mask)
{
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const ScalarType     type = input.pixel.type;
    const LabelledRegion pixels = WithinMask(workspace, input, mask, PixelSet::Only(parameters.maskValue));
    const Volume         values = workspace.Load(input);
    const KeyRange       range =
      parameters.needsExtremes ? Totals(executor, RangeTally(type, true), pixels, values).Download() : KeyRange{};
    const Vec<double, 2> ends = range.Values(KeyCoding(type));
    const double         threshold =
      parameters.thresholdFor(CountBetween(executor, parameters.edgesFor(ends[0], ends[1]), pixels, values));

    const DeviceValues<KeySet> inside(executor);
    Upload(executor, { KeysOf({ RangeOf(type)[0], threshold }, type) }, inside.Get());
    const bool    masks = parameters.masksOutput && mask.data != nullptr;
    const Marking marking{ inside.Get(),
                           masks ? KeysOf(PixelSet::AllBut(0), mask.pixel.type) : KeySet{},
                           BitsOf(parameters.inside, output.pixel.type),
                           BitsOf(parameters.outside, output.pixel.type),
                           0 };
    Mark(executor, marking, values, masks ? pixels.labels : Volume{}, output);
  });
}

std::vector<std::uint64_t>
CountInLabels(const Executor &            executor,
              const std::vector<double> & edges,
              std::size_t                 labelCount,
              const Volume &              labels,
              const Volume &              intensities,
              const Box &                 region)
{
  const LabelIndex index(executor, labelCount, { labels }, region, true);
  if (index.Found() != labelCount)
  {
    throw Error("The image does not have " + std::to_string(labelCount) + " labels.");
  }
  return CountBetween(executor, edges, index.Pixels(labels), intensities);
}
} // namespace itk::CudaFeatures::detail
