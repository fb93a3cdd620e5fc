// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_BiasOnHost_h
#define CudaImageFeatures_test_BiasOnHost_h

#include "core/bias/FieldEstimate.h"
#include "support/Samples.h"

#include <numeric>

// Runs the real steps and operators of N4 and of its spline with no GPU.
namespace test::on_host
{
using namespace cuda::detail;
using namespace cuda::detail::bias;

/** It only allocates. */
struct Memory final : Executor
{
  void
  Run(const Job &) const override
  {
    FAIL();
  }

  void
  Copy(const Volume &, const Volume &) const override
  {
    FAIL();
  }

  [[nodiscard]] Volume
  Allocate(const cuda::Box & box, const PixelFormat & pixel) const override
  {
    return MakeHostVolume(box, pixel);
  }
};

/** Loops that stand for DeviceKernels. */
struct Kernels
{
  template <typename TOperator>
  void
  ForEach(int width, int rows, const TOperator & visit) const
  {
    for (int i = 0; i < width * rows; ++i)
    {
      visit(i % width, i / width);
    }
  }

  template <typename TVisit>
  void
  ForEach(int count, const TVisit & visit) const
  {
    ForEach(count, 1, [&](int i, int) { visit(i); });
  }

  template <typename TOperator>
  void
  Map(int width, int rows, const float * input, float * output, const TOperator & map) const
  {
    ForEach(width * rows, [&](int i) { output[i] = map(input[i], i % width, i / width); });
  }

  void
  Contract(const Contraction & contraction) const
  {
    ForEach(contraction.axis.points, contraction.RowGroups(), [&](int point, int group) {
      contraction.Store(point, group, contraction.PartialSums(point, group, 0, 1));
    });
  }

  void
  FindRange(const float * values, std::int64_t count, ScanRange * ranges) const
  {
    *ranges = std::accumulate(values, values + count, ScanRange{});
  }

  void
  Count(const float * values, std::int64_t count, const Histogram & histogram) const
  {
    ForEach(static_cast<int>(count), [&](int i) {
      histogram.Share(*histogram.scale, values[i], [&](int bin, BinCount share) { histogram.counts[bin] += share; });
    });
  }

  void
  Deconvolve(const Deconvolution & deconvolve) const
  {
    deconvolve(*this);
  }
};

inline std::vector<float>
Evaluate(const cuda::BSplineLatticeParameters & parameters, const Volume & lattice, const cuda::Extent & size)
{
  const Memory       memory;
  const int          components = lattice.pixel.components;
  const int          width = static_cast<int>(size[0]) * components;
  const SplineTables tables(memory, parameters, lattice.box.size, size);
  std::vector<float> room(tables.CollapsedBytes(size, components) / sizeof(float));
  std::vector<float> output(PixelCount(size) * components);
  tables.Fill(Kernels{});
  const RowSplines rows =
    tables.Collapse(Kernels{}, static_cast<const float *>(lattice.data), { {}, size }, room.data(), components);
  Kernels{}.ForEach(width, RowCount(size), EvaluateSpline{ rows, width, output.data() });
  return output;
}

struct Correction
{
  std::vector<float> logField;
  /** For each level, the measure after each of its iterations. */
  std::vector<std::vector<float>> measures;
};

inline Correction
Correct(const cuda::N4Parameters & parameters, const N4Inputs & inputs, float threshold = 0)
{
  const Memory  memory;
  const Kernels kernels;
  FieldEstimate estimate(memory, parameters, inputs.box.size, inputs.confidence.data != nullptr);
  estimate.Sample(kernels, inputs);
  estimate.Begin(kernels);
  Correction correction;
  for (const unsigned int iterations : parameters.iterations)
  {
    if (!correction.measures.empty())
    {
      estimate.Grow();
      estimate.Refine(kernels);
    }
    auto & measures = correction.measures.emplace_back();
    while (measures.size() < iterations && (measures.empty() || measures.back() > threshold))
    {
      estimate.Step(kernels);
      estimate.FindRatios(kernels);
      const Volume ratios = estimate.Ratios();
      measures.push_back(VariationAsInITK(static_cast<const float *>(ratios.data), PixelCount(ratios.box.size)));
    }
  }
  if (parameters.physical)
  {
    estimate.Center(kernels);
  }
  correction.logField = Evaluate(SplineOf(parameters), estimate.Lattice(), inputs.box.size);
  return correction;
}
} // namespace test::on_host

#endif
