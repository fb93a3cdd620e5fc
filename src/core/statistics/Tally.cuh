// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_Tally_cuh
#define CudaImageFeatures_src_statistics_Tally_cuh

#include "core/statistics/Claim.cuh"
#include "core/statistics/KeyJobs.cuh"
#include "core/statistics/RowFinder.h"
#include "core/statistics/Tallies.h"

// Totals for each label. A thread walks along y and totals each run of one label in registers. Runs are merged in the
// block's shared memory, and so a label that covers the image costs each block one update of its row. Those that find
// no room there go straight to their rows, which are then many.
namespace itk::CudaFeatures::detail
{
/** A piece as columns along y, one for each thread. */
struct Columns
{
  KeyArray              labels;
  KeyArray              values;
  Vec<std::uint32_t, 3> size;
  /** The index of the piece's first pixel. */
  Vec<std::uint32_t, 3> start;

  [[nodiscard]] __host__ __device__ std::uint32_t
                                    AlongY() const
  {
    return DivideUp<std::uint32_t>(size[1], StatisticsTuning::ColumnLength);
  }

  [[nodiscard]] __host__ __device__ std::int64_t
                                    Count() const
  {
    return std::int64_t{ size[0] } * AlongY() * size[2];
  }

  /** For each run of this thread's column, calls `begin(label)`, `include(value)` for each pixel, and `end(run)`. */
  template <bool VReadsValues, typename TBegin, typename TInclude, typename TEnd>
  __device__ __forceinline__ void
  ForEachRun(const TBegin & begin, const TInclude & include, const TEnd & end) const
  {
    using Tuning = StatisticsTuning;
    const std::int64_t column = std::int64_t{ blockIdx.x } * Tuning::Threads + threadIdx.x;
    if (column >= Count())
    {
      return;
    }
    const auto         x = static_cast<std::uint32_t>(column % size[0]);
    const auto         top = static_cast<std::uint32_t>(column / size[0] % AlongY()) * Tuning::ColumnLength;
    const auto         z = static_cast<std::uint32_t>(column / size[0] / AlongY());
    const auto         length = Min<std::uint32_t>(size[1] - top, Tuning::ColumnLength);
    const std::int64_t pitch = size[0];
    const std::int64_t first = x + pitch * (top + std::int64_t{ size[1] } * z);
    const bool         readsValues = VReadsValues && values.data != nullptr;

    std::uint32_t runTop = 0;
    const auto    endAt = [&](std::uint32_t y) {
      end(PixelRun{ { start[0] + x, start[1] + top + runTop, start[2] + z }, y - runTop });
      runTop = y;
    };
    Key label = labels[first];
    begin(label);
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (std::uint32_t y = 0; y < length; y += Tuning::Loads)
    {
      if (y + Tuning::Loads <= length && AllAre(label, first + y * pitch))
      {
        if (readsValues)
        {
          const auto keys = values.Load<Tuning::Loads>(first + y * pitch, pitch);
          ITK_CUDA_FEATURES_UNROLL
          for (const Key value : keys.values)
          {
            include(value);
          }
        }
        continue;
      }
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (std::uint32_t i = y; i < Min(y + Tuning::Loads, length); ++i)
      {
        const Key next = labels[first + i * pitch];
        const Key value = readsValues ? values[first + i * pitch] : 0;
        if (next != label)
        {
          endAt(i);
          begin(label = next);
        }
        include(value);
      }
    }
    endAt(length);
  }

private:
  [[nodiscard]] __device__ __forceinline__ bool
  AllAre(Key label, std::int64_t first) const
  {
    if (labels.data == nullptr)
    {
      return true;
    }
    const auto keys = labels.Load<StatisticsTuning::Loads>(first, size[0]);
    Key        differences = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (const Key key : keys.values)
    {
      differences |= key ^ label;
    }
    return differences == 0;
  }
};

/** Runs `kernel(columns, arguments...)` on a region, from whose start the indices count. */
template <typename TKernel, typename... TArguments>
void
RunOnColumns(const Executor & executor,
             const Volume &   labels,
             const Volume &   values,
             const Box &      region,
             TKernel          kernel,
             const TArguments &... arguments)
{
  for (const std::int64_t side : region.size.values)
  {
    if (side > std::numeric_limits<std::int32_t>::max())
    {
      throw UnavailableError("A side of the image has 2^31 pixels or more.");
    }
  }
  Job job =
    KeyJob(labels, values, region, [&](const Piece & piece, const KeyArray & ofLabels, const KeyArray & ofValues) {
      const Columns columns{ ofLabels,
                             ofValues,
                             Cast<std::uint32_t>(piece.region.size),
                             Cast<std::uint32_t>(piece.region.RelativeTo(region.start).start) };
      LaunchKernel(kernel,
                   CheckedBlockCount(DivideUp<std::int64_t>(columns.Count(), StatisticsTuning::Threads)),
                   StatisticsTuning::Threads,
                   0,
                   piece.stream,
                   columns,
                   arguments...);
    });
  job.share = 0;
  executor.Run(job);
}

template <typename TTally>
__global__ void
__launch_bounds__(StatisticsTuning::Threads)
  TallyKernel(const Columns columns, const RowFinder rowOf, TTally tally, typename TTally::Total * totals)
{
  using Tuning = StatisticsTuning;
  using Total = typename TTally::Total;
  __shared__ unsigned int cachedRows[Tuning::CachedRows];
  __shared__ Total        cache[Tuning::CachedRows][Tuning::Copies];
  if (!rowOf.IsComplete())
  {
    return;
  }
  const unsigned int ownPlace = threadIdx.x / Tuning::Copies;
  const unsigned int copy = threadIdx.x % Tuning::Copies;
  cache[ownPlace][copy] = {};
  if (copy == 0)
  {
    cachedRows[ownPlace] = 0;
  }
  __syncthreads();

  const auto totalOf = [&](int row) {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (unsigned int probe = 0; probe < Tuning::Probes; ++probe)
    {
      const unsigned int place = (row + probe) % Tuning::CachedRows;
      if (Claim(cachedRows[place], row))
      {
        return &cache[place][copy];
      }
    }
    return totals + row;
  };
  int row = RowFinder::None;
  columns.ForEachRun<TTally::ReadsValues>(
    [&](Key label) {
      row = rowOf(label);
      tally.Start(label, Max(row, 0));
    },
    [&](Key value) { tally.Include(value); },
    [&](const PixelRun & run) {
      if (row != RowFinder::None)
      {
        Accumulate(*totalOf(row), tally.Finish(run));
      }
    });
  __syncthreads();

  const int ownRow = HolderOf(cachedRows[ownPlace]);
  if (ownRow >= 0 && copy != 0)
  {
    Accumulate(cache[ownPlace][0], cache[ownPlace][copy]);
  }
  __syncthreads();
  if (ownRow >= 0 && copy == 0)
  {
    Accumulate(totals[ownRow], cache[ownPlace][0]);
  }
}

/** The pixels that a table describes. Without labels, all of the region has the label 0. */
struct LabelledRegion
{
  Volume    labels;
  Box       region;
  RowFinder rowOf{};
  int       rows = 1;
};

/** The tally's total for each row, on the device. Statistics.cu compiles those that several filters need. */
template <typename TTally>
struct Totals : ZeroedValues<typename TTally::Total>
{
  Totals(const Executor & executor, const TTally & tally, const LabelledRegion & pixels, const Volume & values = {});
};

template <typename TTally>
Totals<TTally>::Totals(const Executor &       executor,
                       const TTally &         tally,
                       const LabelledRegion & pixels,
                       const Volume &         values)
  : ZeroedValues<typename TTally::Total>(executor, pixels.rows)
{
  RunOnColumns(executor, pixels.labels, values, pixels.region, TallyKernel<TTally>, pixels.rowOf, tally, this->Get());
}

extern template struct Totals<RangeTally>;
extern template struct Totals<SumTally>;
} // namespace itk::CudaFeatures::detail

#endif
