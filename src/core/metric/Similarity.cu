// SPDX-License-Identifier: Apache-2.0
#include "core/metric/Sum.cuh"

#include <limits>

namespace itk::CudaFeatures::detail
{
namespace
{
/** The sums of f and m about some middle values: their count, f, m, ff, mm and fm. */
struct SumsAbout
{
  SampledPair pair;
  float       fixedMiddle;
  float       movingMiddle;

  ITK_CUDA_FEATURES_HOST_DEVICE Totals<6>
                                operator()(int index) const
  {
    const float f = pair.fixed.values[index] - fixedMiddle;
    const float m = pair.moving.values[index] - movingMiddle;
    return pair.IsValid(index) ? Totals<6>{ { 1, f, m, f * f, m * m, f * m } } : Totals<6>{};
  }
};

struct CorrelationForce
{
  SumsAbout about;
  float     factor;
  float     slope;
  float *   forces;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    const Totals<6> centered = about(index);
    forces[index] = factor * (centered.values[1] - slope * centered.values[2]);
  }
};

struct SquaredDifference
{
  SampledPair pair;
  float *     forces;

  ITK_CUDA_FEATURES_HOST_DEVICE Totals<2>
                                operator()(int index) const
  {
    const bool  isValid = pair.IsValid(index);
    const float difference = isValid ? pair.fixed.values[index] - pair.moving.values[index] : 0;
    if (forces != nullptr)
    {
      forces[index] = 2 * difference;
    }
    return { { isValid ? 1.0F : 0.0F, difference * difference } };
  }
};

std::int64_t
CellsOf(const Similarity & similarity)
{
  const bool isMattes = similarity.kind == Similarity::Kind::Mattes;
  if (isMattes && (similarity.bins < 5 || similarity.bins > Similarity::MostBins))
  {
    throw UnavailableError("Mattes' metric needs from 5 to " + std::to_string(Similarity::MostBins) + " bins.");
  }
  if (*std::max_element(similarity.radius.values, similarity.radius.values + 3) > Similarity::MostRadius)
  {
    throw UnavailableError("The correlation's radius is above " + std::to_string(Similarity::MostRadius) + " pixels.");
  }
  return isMattes ? similarity.bins * similarity.bins : 1;
}
} // namespace

Comparer::Comparer(const Processor & processor, const Similarity & similarity, Moments * moments)
  : m_Similarity(similarity)
  , m_Epsilon(similarity.singlePrecision ? std::numeric_limits<float>::epsilon()
                                         : std::numeric_limits<double>::epsilon())
  , m_Sums(processor)
  , m_Moments(moments)
  , m_Counts(processor, CellsOf(similarity))
  , m_Table(processor, similarity.bins + CellsOf(similarity))
{}

Comparison
Comparer::Compare(const Processor &       processor,
                  const SampledPair &     pair,
                  float *                 forces,
                  const IntensityRanges * ranges) const
{
  switch (m_Similarity.kind)
  {
    case Similarity::Kind::MeanSquares:
      return CompareSquares(processor, pair, forces);
    case Similarity::Kind::Correlation:
      return Correlate(processor, pair, forces);
    case Similarity::Kind::NeighborhoodCorrelation:
      return CompareNeighborhoods(processor, pair, forces, nullptr);
    default:
      return CompareHistograms(processor, pair, forces, ranges);
  }
}

Comparison
Comparer::CompareSquares(const Processor & processor, const SampledPair & pair, float * forces) const
{
  const auto [count, squares] = Sum(processor, m_Sums, pair.Count(), SquaredDifference{ pair, forces });
  return { squares / count, std::llround(count), 1 / count };
}

Comparison
Comparer::Correlate(const Processor & processor, const SampledPair & pair, float * forces) const
{
  const auto   raw = Sum(processor, m_Sums, pair.Count(), SumsAbout{ pair, 0, 0 });
  const double count = raw[0];
  SumsAbout    about{ pair, static_cast<float>(raw[1] / count), static_cast<float>(raw[2] / count) };
  const auto   sums = Sum(processor, m_Sums, pair.Count(), about);
  // The first means were rounded, and the second sums say by how much.
  const double ff = sums[3] - sums[1] * sums[1] / count;
  const double mm = sums[4] - sums[2] * sums[2] / count;
  const double fm = sums[5] - sums[1] * sums[2] / count;
  const bool   varies = !(ff * mm <= m_Epsilon);
  if (forces != nullptr)
  {
    about.fixedMiddle += static_cast<float>(sums[1] / count);
    about.movingMiddle += static_cast<float>(sums[2] / count);
    const auto factor = static_cast<float>(varies ? 2 * fm / (ff * mm) : 0);
    ForEach(
      processor, pair.Count(), CorrelationForce{ about, factor, static_cast<float>(varies ? fm / mm : 0), forces });
  }
  return { varies ? -fm * fm / (ff * mm) : 0, std::llround(count) };
}
} // namespace itk::CudaFeatures::detail
