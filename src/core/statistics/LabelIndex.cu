// SPDX-License-Identifier: Apache-2.0
#include "core/statistics/LabelIndex.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
/** An int counts the slots of this many labels. */
constexpr std::uint64_t MostCapacity = 1 << 29;

/** One pass of a merge sort. CUB's sorts would need the count on the host, and a GPU to tell their scratch. */
struct MergeRuns
{
  const std::uint64_t * keys;
  const std::uint32_t * count;
  int                   most;
  /** The keys are sorted in runs of this length. */
  int length;

  __device__ std::uint64_t
             operator()(int index) const
  {
    const auto all = static_cast<int>(Min<std::uint32_t>(*count, most));
    if (index >= all)
    {
      return 0;
    }
    const int             before = index % (2 * length);
    const std::uint64_t * left = keys + (index - before);
    const int             ofLeft = Min(length, all - (index - before));
    const std::uint64_t * right = left + ofLeft;
    const int             ofRight = Min(length, all - (index - before) - ofLeft);
    // This finds how many of the keys before this one come from the left run.
    const int low = PartitionPoint(
      Max(before - ofRight, 0), Min(before, ofLeft), [&](int i) { return left[i] < right[before - 1 - i]; });
    const int next = before - low;
    return low < ofLeft && (next == ofRight || left[low] < right[next]) ? left[low] : right[next];
  }
};

/** Adds each new label to the table, and to the list `ordered`. */
__global__ void
__launch_bounds__(StatisticsTuning::Threads)
  InsertKernel(const Columns columns, const LabelSlots table, const KeyCoding coding, std::uint64_t * ordered)
{
  const auto insert = [&](Key label) {
    const unsigned long long wanted = LabelSlots::StoredFor(label);
    std::uint32_t            slot = table.FirstSlot(label);
    for (std::uint32_t probes = 0; probes < table.slots; ++probes, slot = table.After(slot))
    {
      // A slot never changes once it is taken, so a stale reading only leads to the exchange.
      unsigned long long holder = table.stored[slot];
      if (holder == 0)
      {
        if (*static_cast<volatile std::uint32_t *>(table.count) > table.capacity)
        {
          return;
        }
        holder = atomicCAS(table.stored + slot, 0, wanted);
      }
      if (holder == 0)
      {
        if (const std::uint32_t number = atomicAdd(table.count, 1); number < table.capacity)
        {
          ordered[number] = coding.Ordered(label);
        }
      }
      if (holder == 0 || holder == wanted)
      {
        return;
      }
    }
  };
  columns.ForEachRun<false>(
    insert, [](Key) {}, [](const PixelRun &) {});
}

struct MakeRowOfSlot
{
  SortedLabels labels;

  __device__ int
  operator()(std::uint32_t slot) const
  {
    const auto stored = static_cast<Key>(labels.table.stored[slot]);
    const auto ordered = labels.coding.Ordered(slot == labels.table.slots ? 0 : stored);
    return stored == 0 ? RowFinder::None
                       : PartitionPoint(0, labels.Count(), [&](int row) { return labels.ordered[row] < ordered; });
  }
};

std::uint32_t
CapacityFor(std::uint64_t mostLabels, const std::vector<Volume> & images, const Box & region)
{
  if (mostLabels == 0)
  {
    throw Error("There must be room for at least one label.");
  }
  std::uint64_t possible = 0;
  for (const Volume & image : images)
  {
    if (IsRealType(image.pixel.type))
    {
      throw Error("Labels must be integers.");
    }
    const std::uint64_t values = std::uint64_t{ 1 } << Min<std::size_t>(8 * SizeOf(image.pixel.type), 32);
    possible += Min<std::uint64_t>(PixelCount(region.size), values);
  }
  if (Min(mostLabels, possible) > MostCapacity)
  {
    throw UnavailableError("There is no room for more than " + std::to_string(MostCapacity) + " labels.");
  }
  return static_cast<std::uint32_t>(Min(mostLabels, possible));
}

/** Labels sort as signed numbers if any image has a signed type. */
KeyCoding
CodingFor(const std::vector<Volume> & images)
{
  KeyCoding coding(StoredTypeOf<std::uint64_t>);
  for (const Volume & image : images)
  {
    VisitStoredType(image.pixel.type, [&](auto zero) { coding.isSigned |= std::is_signed_v<decltype(zero)>; });
  }
  return coding;
}
} // namespace

void
SortKeys(const Executor &      executor,
         const std::uint64_t * keys,
         const std::uint32_t * count,
         int                   most,
         std::uint64_t *       sorted)
{
  int passes = 1;
  while (1 << passes < most)
  {
    ++passes;
  }
  const DeviceValues<std::uint64_t> spare(executor, most);
  for (int pass = 0; pass < passes; ++pass)
  {
    std::uint64_t * const merged = (passes - pass) % 2 == 1 ? sorted : spare.Get();
    FillTable(executor, merged, most, MergeRuns{ keys, count, most, 1 << pass });
    keys = merged;
  }
}

LabelIndex::LabelIndex(const Executor &            executor,
                       std::uint64_t               mostLabels,
                       const std::vector<Volume> & images,
                       const Box &                 region,
                       bool                        waits)
  : m_Region(region)
  , m_Coding(CodingFor(images))
  , m_Capacity(CapacityFor(mostLabels, images, region))
  , m_Count(executor)
  , m_Stored(executor, SlotsOfALabel * m_Capacity + 1)
  , m_RowOfSlot(executor, SlotsOfALabel * m_Capacity + 1)
{
  const DeviceValues<std::uint64_t> unsorted(executor, m_Capacity);
  for (const Volume & image : images)
  {
    RunOnColumns(executor, image, {}, region, InsertKernel, Table(), m_Coding, unsorted.Get());
  }
  m_Found = waits ? m_Count.Download() : 0;
  if (!HasOverflowed())
  {
    m_Sorted.emplace(executor, Rows());
    SortKeys(executor, unsorted.Get(), m_Count.Get(), Rows(), m_Sorted->Get());
    m_RowOfSlot.Fill(MakeRowOfSlot{ Labels() });
  }
}
} // namespace itk::CudaFeatures::detail
