// SPDX-License-Identifier: Apache-2.0
#include "core/metric/Sum.cuh"

// Raw sums of squares would lose a plateau's small variance to the rounding of floats. So each part of a neighbourhood
// is summed about values of its own: first within each slice, and then across the slices.
namespace itk::CudaFeatures::detail
{
namespace
{
/** Adds parts about a pair of middle values, which should be among those of the parts. */
class Merger
{
public:
  ITK_CUDA_FEATURES_HOST_DEVICE
  Merger(bool hasMiddle, float fixedMiddle, float movingMiddle)
    : m_HasMiddle(hasMiddle)
    , m_FixedMiddle(fixedMiddle)
    , m_MovingMiddle(movingMiddle)
  {}

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Add(const Moments & part)
  {
    if (!m_HasMiddle)
    {
      *this = { true, part.fixedMean, part.movingMean };
    }
    const float f = part.fixedMean - m_FixedMiddle;
    const float m = part.movingMean - m_MovingMiddle;
    m_Sums.count += part.count;
    m_Sums.fixedMean += part.count * f;
    m_Sums.movingMean += part.count * m;
    m_Sums.fixedSquares += part.fixedSquares + part.count * f * f;
    m_Sums.movingSquares += part.movingSquares + part.count * m * m;
    m_Sums.products += part.products + part.count * f * m;
  }

  /** The means are left relative to the middle values, which keeps their digits. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Moments
  AboutMiddle() const
  {
    const float inverse = m_Sums.count > 0 ? 1 / m_Sums.count : 0;
    const float f = m_Sums.fixedMean * inverse;
    const float m = m_Sums.movingMean * inverse;
    return { m_Sums.count,
             f,
             m,
             m_Sums.fixedSquares - f * m_Sums.fixedMean,
             m_Sums.movingSquares - m * m_Sums.movingMean,
             m_Sums.products - f * m_Sums.movingMean,
             {} };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Moments
  Result() const
  {
    Moments result = AboutMiddle();
    result.fixedMean += m_FixedMiddle;
    result.movingMean += m_MovingMiddle;
    return result;
  }

private:
  bool    m_HasMiddle;
  float   m_FixedMiddle;
  float   m_MovingMiddle;
  Moments m_Sums{};
};

/** With no masks, the checks of the inner loop would cost as much as its sums. */
template <bool VIsMasked>
struct SumWithinSlice
{
  SampledPair pair;
  Index       radius;
  Moments *   moments;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int offset) const
  {
    const Index index = IndexAt(offset, pair.size);
    Merger      merger(!VIsMasked || pair.IsValid(offset), pair.fixed.values[offset], pair.moving.values[offset]);
    const int   left = -Min(radius[0], index[0]);
    const int   right = Min(radius[0], pair.size[0] - 1 - index[0]);
    for (int dy = -Min(radius[1], index[1]); dy <= Min(radius[1], pair.size[1] - 1 - index[1]); ++dy)
    {
      const int row = offset + dy * pair.size[0];
      for (int other = row + left; other <= row + right; ++other)
      {
        if (!VIsMasked || pair.IsValid(other))
        {
          // Unlike 0, -0 can be added at no cost.
          merger.Add({ 1, pair.fixed.values[other], pair.moving.values[other], -0.0F, -0.0F, -0.0F, {} });
        }
      }
    }
    moments[offset] = merger.Result();
  }
};

struct CorrelateAcrossSlices
{
  SampledPair     pair;
  int             radius;
  const Moments * moments;
  float           epsilon;
  float *         forces;
  float *         swappedForces;

  ITK_CUDA_FEATURES_HOST_DEVICE Totals<2>
                                operator()(int offset) const
  {
    const float repeats = !pair.IsValid(offset) ? 0 : pair.repeats != nullptr ? pair.repeats[offset] : 1;
    float       squared = 0;
    float       force = 0;
    float       swappedForce = 0;
    if (repeats > 0)
    {
      const int slice = pair.size[0] * pair.size[1];
      const int z = offset / slice;
      Merger    merger(true, pair.fixed.values[offset], pair.moving.values[offset]);
      for (int dz = -Min(radius, z); dz <= Min(radius, pair.size[2] - 1 - z); ++dz)
      {
        if (const Moments part = moments[offset + dz * slice]; part.count > 0)
        {
          merger.Add(part);
        }
      }
      const Moments all = merger.AboutMiddle();
      const float   f = -all.fixedMean;
      const float   m = -all.movingMean;
      const float   overFixed = all.products / all.fixedSquares;
      const float   overMoving = all.products / all.movingSquares;
      squared = std::fabs(all.fixedSquares * all.movingSquares) > epsilon ? overFixed * overMoving : 1;
      if (all.fixedSquares > epsilon && all.movingSquares > epsilon)
      {
        const float factor = 2 * repeats * overFixed / all.movingSquares;
        force = factor * (f - overMoving * m);
        swappedForce = factor * (m - overFixed * f);
      }
    }
    if (forces != nullptr)
    {
      forces[offset] = force;
    }
    if (swappedForces != nullptr)
    {
      swappedForces[offset] = swappedForce;
    }
    return { { repeats, repeats * squared } };
  }
};
} // namespace

Comparison
Comparer::CompareNeighborhoods(const Processor &   processor,
                               const SampledPair & pair,
                               float *             forces,
                               float *             swappedForces) const
{
  const Index radius = ToPixelIndex<3>(m_Similarity.radius);
  pair.fixed.valid != nullptr || pair.moving.valid != nullptr
    ? ForEach(processor, pair.Count(), SumWithinSlice<true>{ pair, radius, m_Moments })
    : ForEach(processor, pair.Count(), SumWithinSlice<false>{ pair, radius, m_Moments });
  const CorrelateAcrossSlices correlate{ pair,   radius[2],    m_Moments, static_cast<float>(m_Epsilon),
                                         forces, swappedForces };
  const auto [count, squares] = Sum(processor, m_Sums, pair.Count(), correlate);
  return { -squares / count, std::llround(count), 1 / count };
}
} // namespace itk::CudaFeatures::detail
