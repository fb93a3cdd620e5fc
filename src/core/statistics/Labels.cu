// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Labels.h"
#include "core/execution/Arrays.h"
#include "core/statistics/LabelIndex.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
/** The order of the objects in relabelling. The high half of a row's key ranks it, and the low half is the row. */
struct Ranking
{
  static constexpr std::uint64_t Removed = std::uint64_t{ ~0U } << 32U;

  SortedLabels      labels;
  const Wide<2> *   sizes;
  RelabelParameters parameters;

  __device__ std::uint64_t
             operator()(int row) const
  {
    const std::uint64_t size = sizes[row].Low();
    const bool          stays = row < labels.Count() && labels[row] != 0 && size >= parameters.leastSize;
    return (stays ? (parameters.sortsBySize ? ~size << 32U : 0) : Removed) | row;
  }
};

struct Ranked
{
  Ranking               keyOf;
  const std::uint64_t * sorted;

  [[nodiscard]] __device__ std::uint32_t
                           CountBefore(std::uint64_t key) const
  {
    return PartitionPoint(0, keyOf.labels.Count(), [&](int rank) { return sorted[rank] < key; });
  }
};

struct MakeCounts : Ranked
{
  __device__ RelabelCounts
  operator()(int) const
  {
    const LabelSlots &  table = keyOf.labels.table;
    const std::uint32_t count = keyOf.labels.Count();
    const bool          hasBackground = count > 0 && table.stored[table.FirstSlot(0)] != 0;
    return { *table.count, count - (hasBackground ? 1 : 0), CountBefore(Ranking::Removed) };
  }
};

struct MakeNewLabel : Ranked
{
  const RelabelCounts * counts;
  std::uint64_t         mostObjects;

  __device__ std::uint32_t
             operator()(int row) const
  {
    const std::uint64_t key = keyOf(row);
    return key < Ranking::Removed && counts->objects <= mostObjects ? CountBefore(key) + 1 : 0;
  }
};

struct MakeSize : Ranked
{
  __device__ std::uint32_t
             operator()(int rank) const
  {
    return static_cast<std::uint32_t>(keyOf.sizes[static_cast<std::uint32_t>(sorted[rank])].Low());
  }
};

struct NewLabelOf
{
  RowFinder             rowOf;
  const std::uint32_t * ofRow;

  __device__ std::uint64_t
             operator()(Key label, Key) const
  {
    return label != 0 && rowOf.IsComplete() ? ofRow[rowOf(label)] : 0;
  }
};

std::uint64_t
MostObjectsOf(ScalarType type)
{
  if (IsRealType(type))
  {
    throw Error("The output's labels must be integers.");
  }
  std::uint64_t most = 0;
  VisitStoredType(type, [&most](auto zero) {
    if constexpr (!IsReal<decltype(zero)>)
    {
      most = std::numeric_limits<decltype(zero)>::max();
    }
  });
  return most;
}

/** `counts` is on the device, or null. Only if it `waits` does the result mean anything. */
std::optional<RelabeledObjects>
Renumber(const Executor &          executor,
         const RelabelParameters & parameters,
         const Volume &            input,
         const Volume &            output,
         RelabelCounts *           counts,
         bool                      waits)
{
  if (PixelCount(input.box.size) > std::numeric_limits<std::uint32_t>::max())
  {
    throw UnavailableError("The image has 2^32 pixels or more.");
  }
  const std::uint64_t               mostObjects = MostObjectsOf(output.pixel.type);
  const DeviceValues<RelabelCounts> ownCounts(executor);
  counts = counts != nullptr ? counts : ownCounts.Get();
  std::optional<RelabeledObjects> result;
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const Volume     labels = workspace.Load(input);
    const LabelIndex index(executor, parameters.mostLabels, { labels }, input.box, waits);
    if (index.HasOverflowed())
    {
      return;
    }
    const Totals                      sizes(executor, CountTally{}, index.Pixels(labels));
    const DeviceValues<std::uint64_t> keys(executor, index.Rows());
    const DeviceValues<std::uint64_t> sorted(executor, index.Rows());
    const DeviceValues<std::uint32_t> column(executor, index.Rows());
    const Ranked                      ranked{ { index.Labels(), sizes.Get(), parameters }, sorted.Get() };
    keys.Fill(ranked.keyOf);
    SortKeys(executor, keys.Get(), index.Labels().table.count, index.Rows(), sorted.Get());
    FillTable(executor, counts, 1, MakeCounts{ ranked });
    if (waits)
    {
      const RelabelCounts found = Downloaded(executor, counts, 1).front();
      if (found.objects > mostObjects)
      {
        throw Error("There are " + std::to_string(found.objects) + " objects, but the output's type holds only " +
                    std::to_string(mostObjects) + " labels.");
      }
      column.Fill(MakeSize{ ranked });
      result = RelabeledObjects{ found.originalObjects, Downloaded(executor, column.Get(), found.objects) };
    }
    column.Fill(MakeNewLabel{ ranked, counts, mostObjects });
    MapKeys(executor, NewLabelOf{ index.Pixels(labels).rowOf, column.Get() }, labels, {}, output);
  });
  return result;
}

/** The bounds of either shape. */
__device__ IndexBounds
BoundsOf(const Shape & a, const Shape & b)
{
  IndexBounds bounds{};
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    bounds.first[axis] = static_cast<std::int32_t>(~Max(a.invertedFirst[axis], b.invertedFirst[axis]));
    bounds.last[axis] = static_cast<std::int32_t>(Max(a.last[axis], b.last[axis]));
  }
  return bounds;
}

struct MakeLabelRow
{
  SortedLabels      labels;
  const Shape *     shapes;
  KeyCoding         coding;
  const KeyRange *  ranges;
  const PowerSums * sums;

  __device__ LabelRow
  operator()(int row) const
  {
    const Shape &       shape = shapes[row];
    const std::uint64_t count = shape.count.Low();
    return { labels[row],
             BoundsOf(shape, shape),
             { shape.indexSums[0].Low(), shape.indexSums[1].Low(), shape.indexSums[2].Low() },
             ranges != nullptr ? StatisticsOf(coding, count, ranges[row], sums + row)
                               : StatisticsOf(coding, count, {}, nullptr) };
  }
};

/** Fills the index's rows of `table`, on the device. */
void
FillLabelRows(const Executor &       executor,
              const LabelIndex &     index,
              const LabelledRegion & pixels,
              const Volume &         intensities,
              LabelRow *             table)
{
  const KeyCoding                   coding(intensities.pixel.type);
  const Totals                      shapes(executor, ShapeTally{}, pixels);
  std::optional<Totals<RangeTally>> ranges;
  std::optional<Totals<SumTally>>   sums;
  MakeLabelRow                      make{ index.Labels(), shapes.Get(), coding, nullptr, nullptr };
  if (intensities.data != nullptr)
  {
    make.ranges = ranges.emplace(executor, RangeTally(intensities.pixel.type), pixels, intensities).Get();
    make.sums = sums.emplace(executor, SumTally{ coding, make.ranges }, pixels, intensities).Get();
  }
  FillTable(executor, table, index.Rows(), make);
}

struct MakeOverlapRow
{
  SortedLabels    labels;
  const Shape *   first;
  const Shape *   second;
  const Wide<2> * both;

  __device__ OverlapRow
  operator()(int row) const
  {
    return {
      labels[row], BoundsOf(first[row], second[row]), first[row].count.Low(), second[row].count.Low(), both[row].Low()
    };
  }
};
} // namespace

void
Run(const Executor &          executor,
    const RelabelParameters & parameters,
    const Volume &            input,
    const Volume &            output,
    RelabelCounts *           counts)
{
  Renumber(executor, parameters, input, output, counts, false);
}

std::optional<RelabeledObjects>
Relabel(const Executor & executor, const RelabelParameters & parameters, const Volume & input, const Volume & output)
{
  return Renumber(executor, parameters, input, output, nullptr, true);
}

void
Run(const Executor &                  executor,
    const LabelStatisticsParameters & parameters,
    const Volume &                    labels,
    const Volume &                    intensities,
    LabelRow *                        rows,
    std::uint32_t *                   count)
{
  const LabelIndex index(executor, parameters.mostLabels, { labels }, labels.box, false);
  FillLabelRows(executor, index, index.Pixels(labels), intensities, rows);
  executor.Copy(ArrayAt(index.Labels().table.count, 1, Residence::Device), ArrayAt(count, 1, Residence::Device));
}

std::optional<std::vector<LabelRow>>
MeasureLabels(const Executor &                  executor,
              const LabelStatisticsParameters & parameters,
              const Volume &                    labels,
              const Volume &                    intensities,
              const Box &                       region)
{
  std::optional<std::vector<LabelRow>> result;
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const Volume     loaded = LoadIfWhole(workspace, labels, region);
    const LabelIndex index(executor, parameters.mostLabels, { loaded }, region, true);
    if (!index.HasOverflowed())
    {
      const DeviceValues<LabelRow> rows(executor, index.Rows());
      FillLabelRows(executor, index, index.Pixels(loaded), LoadIfWhole(workspace, intensities, region), rows.Get());
      result = Downloaded(executor, rows.Get(), index.Found());
    }
  });
  return result;
}

std::optional<std::vector<OverlapRow>>
CompareLabels(const Executor &          executor,
              const OverlapParameters & parameters,
              const Volume &            first,
              const Volume &            second)
{
  if (!(first.box.size == second.box.size))
  {
    throw Error("The two images of labels differ in size.");
  }
  std::optional<std::vector<OverlapRow>> result;
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const std::vector<Volume> images{ workspace.Load(first), workspace.Load(second) };
    const LabelIndex          index(executor, parameters.mostLabels, images, first.box, true);
    if (!index.HasOverflowed())
    {
      const Totals                   inFirst(executor, ShapeTally{}, index.Pixels(images[0]));
      const Totals                   inSecond(executor, ShapeTally{}, index.Pixels(images[1]));
      const Totals                   inBoth(executor, CountTally{ true }, index.Pixels(images[0]), images[1]);
      const DeviceValues<OverlapRow> rows(executor, index.Rows());
      rows.Fill(MakeOverlapRow{ index.Labels(), inFirst.Get(), inSecond.Get(), inBoth.Get() });
      result = Downloaded(executor, rows.Get(), index.Found());
    }
  });
  return result;
}
} // namespace itk::CudaFeatures::detail
