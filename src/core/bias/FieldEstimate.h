// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_bias_FieldEstimate_h
#define CudaImageFeatures_src_bias_FieldEstimate_h

#include "CudaImageFeatures/N4.h"
#include "CudaImageFeatures/detail/Arithmetic.h"
#include "core/bias/Deconvolution.h"
#include "core/bias/N4Operators.h"
#include "core/bias/SplineTables.h"

#include <utility>

namespace itk::CudaFeatures::detail::bias
{
/** Throws unless the parameters suit the volumes, and the kernels can take both. */
void
ValidateN4(const N4Parameters & parameters, const N4Volumes & volumes);

/** The size of the lattice at a level, which counts from 0. */
CudaImageFeatures_EXPORT Extent
LatticeSizeAt(const N4Parameters & parameters, const Extent & pixels, std::size_t level);

inline BSplineLatticeParameters
SplineOf(const N4Parameters & parameters)
{
  return { Vec<unsigned int, 3>::Filled(parameters.splineOrder) };
}

/** The memory and the steps of N4. No step waits for another, and each sum has a fixed order. */
class FieldEstimate
{
public:
  FieldEstimate(const Executor & executor, const N4Parameters & parameters, const Extent & pixels, bool hasConfidence)
    : m_Parameters(parameters)
    , m_Sampling{ pixels, parameters.samples.value_or(pixels) }
    , m_Tables(executor, SplineOf(parameters), LatticeSizeAt(parameters, pixels, 0), m_Sampling.samples)
    , m_PaddedLength(PaddedLength(static_cast<int>(parameters.histogramBins)))
  {
    const Extent finest = LatticeSizeAt(parameters, pixels, parameters.iterations.size() - 1);
    m_Logarithms = { executor, SampleCount() };
    m_Work = { executor, SampleCount() };
    if (hasConfidence)
    {
      m_Confidences = { executor, SampleCount() };
    }
    m_OfRows = { executor, finest[0] * RowCount(m_Sampling.samples) };
    m_OfSlices = { executor, finest[0] * finest[1] * m_Sampling.samples[2] };
    for (Buffer<float> * lattice : { &m_Lattice, &m_Divisors, &m_Changes })
    {
      *lattice = { executor, PixelCount(finest) };
    }
    m_Ranges = { executor, 1 + DivideUp<std::int64_t>(SampleCount(), Tuning::RunLength) };
    m_Counts = { executor, Max<std::int64_t>(parameters.histogramBins, FindOtsuThreshold::Bins) };
    m_Scale = { executor, 1 };
    m_Threshold = { executor, 1 };
    m_Roots = { executor, m_PaddedLength / 2 };
    m_Signal = { executor, m_PaddedLength };
    m_Blur = { executor, m_PaddedLength };
    m_Shifts = { executor, parameters.histogramBins };
  }

  /** Takes the samples of one box of the inputs. Boxes may come from several threads at once. */
  template <typename TKernels>
  void
  Sample(const TKernels & kernels, const N4Inputs & inputs) const
  {
    if (const Box within = m_Sampling.Within(inputs.box); PixelCount(within.size) > 0)
    {
      kernels.ForEach(static_cast<int>(within.size[0]),
                      RowCount(within.size),
                      TakeLogarithms{ inputs,
                                      m_Sampling,
                                      within,
                                      m_Parameters.maskLabel.value_or(0),
                                      m_Parameters.maskLabel.has_value(),
                                      m_Parameters.physical,
                                      m_Logarithms.Get(),
                                      m_Confidences.Get() });
    }
  }

  /** Starts the first level once all the samples are taken, and finds their Range. */
  template <typename TKernels>
  void
  Begin(const TKernels & kernels) const
  {
    if (m_Parameters.dropsBackground)
    {
      const Histogram histogram{ FindOtsuThreshold::Bins, m_Counts.Get(), m_Scale.Get(), true };
      Count(kernels, m_Logarithms.Get(), histogram, false);
      kernels.ForEach(1, 1, FindOtsuThreshold{ histogram, SampleCount(), m_Threshold.Get() });
      Map(kernels, m_Logarithms.Get(), m_Logarithms.Get(), DropBelow{ m_Threshold.Get() });
    }
    kernels.FindRange(m_Logarithms.Get(), SampleCount(), m_Ranges.Get());
    kernels.ForEach(m_PaddedLength / 2, 1, TabulateRoots{ m_PaddedLength, m_Roots.Get() });
    ForEachPoint(kernels, ClearLattice{ m_Lattice.Get(), LatticeWidth() });
    BeginLevel(kernels);
  }

  template <typename TKernels>
  void
  Step(const TKernels & kernels)
  {
    const bool    isFirst = !std::exchange(m_HasStepped, true);
    const float * corrected = isFirst ? m_Logarithms.Get() : m_Work.Get();
    if (!isFirst)
    {
      Map(kernels, m_Logarithms.Get(), m_Work.Get(), SubtractField{ Collapse(kernels, m_Lattice) });
    }
    const Histogram histogram{
      static_cast<int>(m_Parameters.histogramBins), m_Counts.Get(), m_Scale.Get(), m_Parameters.physical
    };
    Count(kernels, corrected, histogram, m_Parameters.skipsRisingMinimum);
    kernels.Deconvolve({ histogram,
                         m_Parameters.fullWidthAtHalfMaximum,
                         m_Parameters.wienerNoise,
                         m_PaddedLength,
                         m_Roots.Get(),
                         m_Signal.Get(),
                         m_Blur.Get(),
                         m_Shifts.Get() });
    Map(kernels, corrected, m_Work.Get(), WeighResidual{ Weights(), histogram, m_Shifts.Get() });
    ContractWork(kernels, FittingWeights, m_Changes);
    ForEachPoint(kernels, UpdateLattice{ m_Divisors.Get(), m_Changes.Get(), m_Lattice.Get(), LatticeWidth(), isFirst });
  }

  /** Gives Ratios those of the last step. */
  template <typename TKernels>
  void
  FindRatios(const TKernels & kernels) const
  {
    Map(kernels, m_Logarithms.Get(), m_Work.Get(), FieldRatio{ Collapse(kernels, m_Changes) });
  }

  /** Gives the lattice the next level's size. Refine must follow, unless no kernel runs at all. */
  void
  Grow()
  {
    m_CoarseSize = Cast<int>(m_Tables.LatticeSize());
    m_Tables.DoubleSpans();
    std::swap(m_Lattice, m_Changes);
  }

  template <typename TKernels>
  void
  Refine(const TKernels & kernels) const
  {
    ForEachPoint(kernels, RefineLattice{ m_Tables.Get(), m_CoarseSize, m_Changes.Get(), m_Lattice.Get() });
    BeginLevel(kernels);
  }

  /** Gives the field a geometric mean of 1 over the pixels that count. */
  template <typename TKernels>
  void
  Center(const TKernels & kernels) const
  {
    Map(kernels, m_Logarithms.Get(), m_Work.Get(), Weights());
    ContractWork(kernels, PlainWeights, m_Changes);
    kernels.ForEach(
      1, 1, CenterLattice{ m_Changes.Get(), m_Lattice.Get(), static_cast<int>(PixelCount(m_Tables.LatticeSize())) });
  }

  [[nodiscard]] Volume
  Lattice() const
  {
    return { m_Lattice.Get(), { {}, m_Tables.LatticeSize() }, { ScalarTypeOf<float> }, Residence::Device };
  }

  /** One ScanRange. */
  [[nodiscard]] Volume
  Range() const
  {
    return {
      m_Ranges.Get(), { {}, { 1, 1, 1 } }, { ScalarTypeOf<std::uint8_t>, sizeof(ScanRange) }, Residence::Device
    };
  }

  /** A FieldRatio for each sample. */
  [[nodiscard]] Volume
  Ratios() const
  {
    return { m_Work.Get(), { {}, m_Sampling.samples }, { ScalarTypeOf<float> }, Residence::Device };
  }

private:
  [[nodiscard]] std::int64_t
  SampleCount() const
  {
    return PixelCount(m_Sampling.samples);
  }

  [[nodiscard]] int
  LatticeWidth() const
  {
    return m_Tables.Get()[0].points;
  }

  [[nodiscard]] Weigh
  Weights() const
  {
    return { m_Confidences.Get(), static_cast<int>(m_Sampling.samples[0]) };
  }

  template <typename TKernels, typename TOperator>
  void
  Map(const TKernels & kernels, const float * from, float * to, const TOperator & map) const
  {
    kernels.Map(static_cast<int>(m_Sampling.samples[0]), RowCount(m_Sampling.samples), from, to, map);
  }

  template <typename TKernels, typename TOperator>
  void
  ForEachPoint(const TKernels & kernels, const TOperator & visit) const
  {
    kernels.ForEach(LatticeWidth(), RowCount(m_Tables.LatticeSize()), visit);
  }

  template <typename TKernels>
  RowSplines
  Collapse(const TKernels & kernels, const Buffer<float> & lattice) const
  {
    return m_Tables.Collapse(kernels, lattice.Get(), { {}, m_Sampling.samples }, m_OfRows.Get());
  }

  template <typename TKernels>
  void
  Count(const TKernels & kernels, const float * values, const Histogram & histogram, bool skipsRisingMinimum) const
  {
    kernels.FindRange(values, SampleCount(), m_Ranges.Get());
    kernels.ForEach(histogram.bins, 1, StartHistogram{ histogram, m_Ranges.Get(), skipsRisingMinimum });
    kernels.Count(values, SampleCount(), histogram);
  }

  template <typename TKernels>
  void
  ContractWork(const TKernels & kernels, Weighting weighting, const Buffer<float> & lattice) const
  {
    const auto & [x, y, z] = m_Tables.Get().values;
    kernels.Contract({ x, weighting, y.pixels * z.pixels, m_Work.Get(), m_OfRows.Get() });
    kernels.Contract({ y, weighting, z.pixels * x.points, m_OfRows.Get(), m_OfSlices.Get() });
    kernels.Contract({ z, weighting, x.points * y.points, m_OfSlices.Get(), lattice.Get() });
  }

  /** The divisors of the fit do not depend on the field, so they serve for a whole level. */
  template <typename TKernels>
  void
  BeginLevel(const TKernels & kernels) const
  {
    m_Tables.Fill(kernels);
    Map(kernels, m_Logarithms.Get(), m_Work.Get(), Weights());
    ContractWork(kernels, SquaredWeights, m_Divisors);
  }

  N4Parameters m_Parameters;
  Sampling     m_Sampling;
  SplineTables m_Tables;
  int          m_PaddedLength;
  Vec<int, 3>  m_CoarseSize{};
  bool         m_HasStepped = false;

  Buffer<float> m_Logarithms;
  Buffer<float> m_Confidences;
  /** An image that each step uses for the corrected logarithms, and then for their residuals. */
  Buffer<float> m_Work;
  /** These lie between an image and a lattice: they have control points along x, and along x and y. */
  Buffer<float> m_OfRows;
  Buffer<float> m_OfSlices;
  Buffer<float> m_Lattice;
  Buffer<float> m_Divisors;
  Buffer<float> m_Changes;

  /** The range of all the samples, and then that of each run. */
  Buffer<ScanRange> m_Ranges;
  Buffer<BinCount>  m_Counts;
  Buffer<BinScale>  m_Scale;
  Buffer<float>     m_Threshold;
  Buffer<Complex>   m_Roots;
  Buffer<Complex>   m_Signal;
  Buffer<double>    m_Blur;
  Buffer<float>     m_Shifts;
};
} // namespace itk::CudaFeatures::detail::bias

#endif
