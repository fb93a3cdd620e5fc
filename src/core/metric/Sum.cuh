// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_metric_Sum_cuh
#define CudaImageFeatures_src_metric_Sum_cuh

#include "core/execution/ForEach.cuh"
#include "core/metric/Similarity.h"

#include <cub/block/block_reduce.cuh>

#include <array>
#include <cmath>

// Totals that the host waits for. Each block adds its own in float, and the host adds the blocks in double.
namespace itk::CudaFeatures::detail
{
/** Sums, and then maxima. */
template <int VSums, int VMaxima = 0>
struct Totals
{
  static constexpr int Sums = VSums;
  static constexpr int Length = VSums + VMaxima;
  static_assert(Length <= MetricTuning::MostTotals);

  float values[Length];

  static ITK_CUDA_FEATURES_HOST_DEVICE Totals
  OfNothing()
  {
    Totals totals{};
    for (int i = VSums; i < Length; ++i)
    {
      totals.values[i] = -HUGE_VALF;
    }
    return totals;
  }

  friend ITK_CUDA_FEATURES_HOST_DEVICE Totals
  operator+(Totals a, const Totals & b)
  {
    for (int i = 0; i < Length; ++i)
    {
      a.values[i] = i < VSums ? a.values[i] + b.values[i] : std::fmax(a.values[i], b.values[i]);
    }
    return a;
  }
};

template <typename TStep, typename TTotals>
__global__ void
__launch_bounds__(StepThreads) SumKernel(int count, const __grid_constant__ TStep step, TTotals * blocks)
{
  TTotals totals = TTotals::OfNothing();
  for (unsigned int index = ThreadIndex(); index < count; index += gridDim.x * StepThreads)
  {
    totals = totals + step(static_cast<int>(index));
  }
  using Reduction = cub::BlockReduce<TTotals, StepThreads>;
  __shared__ typename Reduction::TempStorage storage;
  totals = Reduction(storage).Sum(totals);
  if (threadIdx.x == 0)
  {
    blocks[blockIdx.x] = totals;
  }
}

/** Adds the Totals that `step(index)` returns for the indices below a positive count. */
template <typename TStep>
auto
Sum(const Processor & processor, const SumMemory & memory, int count, const TStep & step)
{
  using Found = decltype(step(0));
  std::vector<Found> parts;
  if (processor.executor != nullptr)
  {
    parts.resize(Min(DivideUp(count, StepThreads), MetricTuning::BlocksOfASum));
    auto * blocks = reinterpret_cast<Found *>(memory.Get());
    processor.executor->Queue([&](Stream stream) {
      LaunchKernel(
        SumKernel<TStep, Found>, static_cast<int>(parts.size()), StepThreads, 0, stream, count, step, blocks);
    });
    CopyAndWait(processor, blocks, parts.size() * sizeof(Found), parts.data());
  }
  else
  {
    // A longer sum in float would be less exact than a block's tree is.
    constexpr int Length = 64;
    static_assert(IndicesOfATask % Length == 0, "Two threads must not share a part.");
    parts.assign(DivideUp(count, Length), Found::OfNothing());
    LoopOnHost(processor, count, [&](int index) { parts[index / Length] = parts[index / Length] + step(index); });
  }
  std::array<double, Found::Length> totals{};
  std::fill(totals.begin() + Found::Sums, totals.end(), -HUGE_VAL);
  for (const Found & part : parts)
  {
    for (int i = 0; i < Found::Length; ++i)
    {
      totals[i] = i < Found::Sums ? totals[i] + part.values[i] : Max<double>(totals[i], part.values[i]);
    }
  }
  return totals;
}
} // namespace itk::CudaFeatures::detail

#endif
