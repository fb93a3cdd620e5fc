// SPDX-License-Identifier: Apache-2.0
#include "core/metric/Sum.cuh"
#include "core/runtime/Check.h"

#include <numeric>

// The fixed value falls into one bin, and the moving one spreads over four by a cubic B-spline. The table counts in
// fixed point, so the order of the threads does not matter. It is small, and the host takes its logarithms in double.
namespace itk::CudaFeatures::detail
{
namespace
{
using Count = unsigned long long;

constexpr int           Padding = 2;
constexpr std::uint32_t WholePoint = 1U << MetricTuning::BitsOfAPoint;

struct FindRanges
{
  SampledPair pair;

  ITK_CUDA_FEATURES_HOST_DEVICE Totals<0, 4>
                                operator()(int index) const
  {
    const float f = pair.fixed.IsValid(index) ? pair.fixed.values[index] : NAN;
    const float m = pair.moving.IsValid(index) ? pair.moving.values[index] : NAN;
    return { { -f, f, -m, m } };
  }
};

struct BinScale
{
  float least;
  float binsPerUnit;
  int   lastBin;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  PositionOf(float value) const
  {
    return (value - least) * binsPerUnit + Padding;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  BinAt(float position) const
  {
    return static_cast<int>(std::fmin(std::fmax(position, float{ Padding }), static_cast<float>(lastBin)));
  }
};

struct Binning
{
  SampledPair pair;
  int         bins;
  BinScale    ofFixed;
  BinScale    ofMoving;
  /** The least fixed value of each bin. Whole numbers often lie right on an edge, where ITK's rounding decides. */
  const float * edges;
  /** A moving value outside these does not count. */
  float leastMoving;
  float mostMoving;

  /** The first of a sample's four cells, or -1 if it is not valid, and how far it lies between the second and the
   * third. */
  struct Place
  {
    int   cell;
    float fraction;
  };

  ITK_CUDA_FEATURES_HOST_DEVICE Place
  operator()(int index) const
  {
    const float f = pair.fixed.values[index];
    const float m = pair.moving.values[index];
    if (!pair.IsValid(index) || m < leastMoving || m > mostMoving)
    {
      return { -1, 0 };
    }
    int row = ofFixed.BinAt(ofFixed.PositionOf(f));
    row += static_cast<int>(row < ofFixed.lastBin && f >= edges[row + 1]) -
           static_cast<int>(row > Padding && f < edges[row]);
    const float position = ofMoving.PositionOf(m);
    const int   column = ofMoving.BinAt(position);
    return { row * bins + column - 1, std::fmin(std::fmax(position - static_cast<float>(column), 0.0F), 1.0F) };
  }

  /** Calls `add(cell, weight)`. The weights of a sample add up to a whole point exactly. */
#pragma nv_exec_check_disable
  template <typename TAdd>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Spread(int index, const TAdd & add) const
  {
    const auto [cell, t] = (*this)(index);
    if (cell < 0)
    {
      return;
    }
    const auto  whole = [](float sixths) { return static_cast<std::uint32_t>(sixths * (WholePoint / 6.0F) + 0.5F); };
    const float s = 1 - t;
    const std::uint32_t first = whole(s * s * s);
    const std::uint32_t third = whole(4 - 3 * s * s * (2 - s));
    const std::uint32_t last = whole(t * t * t);
    add(cell, first);
    add(cell + 1, WholePoint - first - third - last);
    add(cell + 2, third);
    add(cell + 3, last);
  }
};

/** With `sharedCells` of 0, the table is too large for shared memory. */
__global__ void
__launch_bounds__(StepThreads) CountKernel(const Binning binning, int sharedCells, Count * counts)
{
  extern __shared__ std::uint32_t own[];
  for (int cell = static_cast<int>(threadIdx.x); cell < sharedCells; cell += StepThreads)
  {
    own[cell] = 0;
  }
  __syncthreads();
  for (unsigned int index = ThreadIndex(); index < binning.pair.Count(); index += gridDim.x * StepThreads)
  {
    binning.Spread(static_cast<int>(index), [&](int cell, std::uint32_t weight) {
      if (sharedCells == 0)
      {
        atomicAdd(counts + cell, Count{ weight });
      }
      else if (weight != 0 && atomicAdd(own + cell, weight) + weight < weight)
      {
        atomicAdd(counts + cell, Count{ 1 } << 32);
      }
    });
  }
  __syncthreads();
  for (int cell = static_cast<int>(threadIdx.x); cell < sharedCells; cell += StepThreads)
  {
    if (own[cell] != 0)
    {
      atomicAdd(counts + cell, Count{ own[cell] });
    }
  }
}

std::vector<Count>
CountSamples(const Processor & processor, const Binning & binning, Count * onDevice)
{
  const int          cells = binning.bins * binning.bins;
  std::vector<Count> counts(cells);
  if (processor.executor == nullptr)
  {
    for (int index = 0; index < binning.pair.Count(); ++index)
    {
      binning.Spread(index, [&counts](int cell, std::uint32_t weight) { counts[cell] += weight; });
    }
    return counts;
  }
  processor.executor->Queue([&](Stream stream) {
    ITK_CUDA_FEATURES_CALL(cudaMemsetAsync, onDevice, 0, cells * sizeof(Count), stream);
    const int shared = cells <= MetricTuning::MostSharedCells ? cells : 0;
    const int blocks = Min(DivideUp(binning.pair.Count(), StepThreads), MetricTuning::BlocksOfAHistogram);
    LaunchKernel(CountKernel, blocks, StepThreads, shared * sizeof(std::uint32_t), stream, binning, shared, onDevice);
  });
  CopyAndWait(processor, onDevice, cells * sizeof(Count), counts.data());
  return counts;
}

struct MattesForce
{
  Binning       binning;
  const float * ratios;
  float *       forces;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    const auto [cell, t] = binning(index);
    if (cell < 0)
    {
      forces[index] = 0;
      return;
    }
    // The slope of a cubic B-spline is a quadratic one of the differences.
    const float * r = ratios + cell;
    const float   s = 1 - t;
    forces[index] = s * s / 2 * (r[1] - r[0]) + (0.5F + s * t) * (r[2] - r[1]) + t * t / 2 * (r[3] - r[2]);
  }
};

/** The least float in each bin, as ITK's arithmetic of type T has it. */
template <typename T>
std::vector<float>
EdgesOf(const Vec<double, 2> & range, int bins)
{
  const T            width = (static_cast<T>(range[1]) - static_cast<T>(range[0])) / static_cast<T>(bins - 2 * Padding);
  const T            shift = static_cast<T>(range[0]) / width - Padding;
  std::vector<float> edges(bins);
  for (int bin = Padding + 1; bin < bins - Padding; ++bin)
  {
    auto  below = static_cast<float>((bin - 1 + shift) * width);
    float edge = static_cast<float>((bin + 1 + shift) * width);
    for (float middle = below / 2 + edge / 2; middle > below && middle < edge; middle = below / 2 + edge / 2)
    {
      (static_cast<T>(middle) / width - shift >= static_cast<T>(bin) ? edge : below) = middle;
    }
    edges[bin] = edge;
  }
  return edges;
}
} // namespace

Comparison
Comparer::CompareHistograms(const Processor &       processor,
                            const SampledPair &     pair,
                            float *                 forces,
                            const IntensityRanges * given) const
{
  IntensityRanges ranges = given != nullptr ? *given : IntensityRanges{};
  if (given == nullptr)
  {
    const auto found = Sum(processor, m_Sums, pair.Count(), FindRanges{ pair });
    ranges = { { { -found[0], found[1] }, { -found[2], found[3] } } };
  }
  const int  bins = m_Similarity.bins;
  const auto scaleOf = [bins](const Vec<double, 2> & range) {
    const auto binsPerUnit = static_cast<float>((bins - 2 * Padding) / (range[1] - range[0]));
    if (!(binsPerUnit > 0 && std::isfinite(binsPerUnit)))
    {
      throw UnavailableError("An image is constant or not finite where Mattes' metric looks at it.");
    }
    return BinScale{ static_cast<float>(range[0]), binsPerUnit, bins - Padding - 1 };
  };
  Binning binning{ pair, bins, scaleOf(ranges[0]), scaleOf(ranges[1]), m_Table.Get(), -HUGE_VALF, HUGE_VALF };
  if (given != nullptr)
  {
    // An interpolated value may pass the greatest pixel by its rounding, which must not cost a plateau its samples.
    const double slack = 1e-7 * Max(std::abs(ranges[1][0]), std::abs(ranges[1][1]));
    binning.leastMoving = static_cast<float>(ranges[1][0] - slack);
    binning.mostMoving = static_cast<float>(ranges[1][1] + slack);
  }
  const auto edges = m_Similarity.singlePrecision ? EdgesOf<float>(ranges[0], bins) : EdgesOf<double>(ranges[0], bins);
  CopyAndWait(processor, edges.data(), bins * sizeof(float), m_Table.Get());
  const std::vector<Count> counts = CountSamples(processor, binning, m_Counts.Get());

  const Count         total = std::accumulate(counts.begin(), counts.end(), Count{});
  Comparison          result{ 0, static_cast<std::int64_t>(total / WholePoint), 1, std::vector<double>(counts.size()) };
  std::vector<double> ofFixed(bins);
  std::vector<double> ofMoving(bins);
  for (int cell = 0; cell < bins * bins; ++cell)
  {
    result.joint[cell] = static_cast<double>(counts[cell]) / static_cast<double>(total);
    ofFixed[cell / bins] += result.joint[cell];
    ofMoving[cell % bins] += result.joint[cell];
  }
  const double       perPoint = binning.ofMoving.binsPerUnit / static_cast<double>(result.validPoints);
  std::vector<float> ratios(counts.size());
  for (int cell = 0; cell < bins * bins; ++cell)
  {
    if (const double joint = result.joint[cell]; joint > m_Epsilon)
    {
      const double ratio = std::log(joint / ofMoving[cell % bins]);
      result.value -= joint * (ratio - std::log(ofFixed[cell / bins]));
      ratios[cell] = static_cast<float>(ratio * perPoint);
    }
  }
  if (forces != nullptr)
  {
    float * onDevice = m_Table.Get() + bins;
    CopyAndWait(processor, ratios.data(), ratios.size() * sizeof(float), onDevice);
    ForEach(processor, pair.Count(), MattesForce{ binning, onDevice, forces });
  }
  return result;
}
} // namespace itk::CudaFeatures::detail
