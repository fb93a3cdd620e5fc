// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Sections_h
#define CudaImageFeatures_src_Sections_h

#include "CudaImageFeatures/RecursiveGaussian.h"
#include "CudaImageFeatures/detail/Arithmetic.h"

// ITK's fourth-order recursion, factored so that many threads can share a line.
//
// A thread runs over a segment from a zero state. The recursion is linear, so a scan of those end states gives each
// thread its true starting state, and a second run gives the result. That scan raises the recursion's matrix to high
// powers, which a direct fourth-order form does not survive at large sigma. Two second-order sections in parallel do.
namespace itk::CudaFeatures::detail
{
inline constexpr int SegmentLength = 16;
/** A warp covers at most 2^5 segments of a line at once. That stretch is a span. */
inline constexpr int MostSpanLevels = 5;

/** Two values for each section. */
template <typename TReal>
using State = Vec<TReal, 4>;

/** Exact sections are direct forms in double. Approximate ones are rotations in float, which cost twice the
 * operations, but whose rounding grows only with sigma and not with its square. */
template <bool VExact>
struct Sections
{
  using Real = std::conditional_t<VExact, double, float>;

  /** For each section: the first row of its matrix. */
  Vec<Real, 4> feedback;
  /** The weights of a sample itself, and of the states that the samples before and after it leave. With the sample
   * inside the causal state, that weight would be a difference of huge numbers at small sigma. */
  Real         direct;
  Vec<Real, 4> causal;
  Vec<Real, 4> anticausal;
  /** The state after an endless run of ones. */
  State<Real> steady;
  /** Each section's matrix to the power of SegmentLength x 2^level. */
  Vec<Vec<Matrix<Real, 2>, 2>, MostSpanLevels + 1> jumps;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Step(State<Real> & state, Real sample) const
  {
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < 4; i += 2)
    {
      const Real first = feedback[i] * state[i] + (feedback[i + 1] * state[i + 1] + sample);
      state[i + 1] = VExact ? state[i] : feedback[i] * state[i + 1] - feedback[i + 1] * state[i];
      state[i] = first;
    }
  }

  /** Adds what `earlier` has become after 2^level segments. */
  ITK_CUDA_FEATURES_HOST_DEVICE void
  AddJumped(State<Real> & state, const State<Real> & earlier, int level) const
  {
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < 4; ++i)
    {
      const Vec<Real, 2> & row = jumps[level][i / 2][i % 2];
      state[i] = row[0] * earlier[i / 2 * 2] + (row[1] * earlier[i / 2 * 2 + 1] + state[i]);
    }
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE State<Real>
                                              SteadyAt(Real sample) const
  {
    return { steady[0] * sample, steady[1] * sample, steady[2] * sample, steady[3] * sample };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE static Real
  AddWeighted(Real sum, const Vec<Real, 4> & weights, const State<Real> & state)
  {
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < 4; ++i)
    {
      sum += weights[i] * state[i];
    }
    return sum;
  }

  /** The states that a segment leaves in both directions, starting from zero. */
  template <typename TSamples>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Measure(const TSamples & samples, State<Real> & forward, State<Real> & backward) const
  {
    forward = {};
    backward = {};
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < SegmentLength; ++i)
    {
      Step(forward, samples[i]);
      Step(backward, samples[SegmentLength - 1 - i]);
    }
  }

  /** Filters `segment` in place, given the states that enter it. `samples` is a copy of it, and is overwritten. */
  template <typename TStored>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Apply(Vec<Real, SegmentLength> & samples, TStored * segment, State<Real> forward, State<Real> backward) const
  {
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < SegmentLength; ++i)
    {
      const Real sample = samples[i];
      samples[i] = AddWeighted(direct * sample, causal, forward);
      Step(forward, sample);
    }
    // All at once, so that no read waits behind a write.
    Vec<std::remove_volatile_t<TStored>, SegmentLength> again{};
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < SegmentLength; ++i)
    {
      again[i] = segment[i];
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int i = SegmentLength - 1; i >= 0; --i)
    {
      const Real sum = AddWeighted(samples[i], anticausal, backward);
      Step(backward, again[i]);
      segment[i] = static_cast<std::remove_volatile_t<TStored>>(sum);
    }
  }
};

/** Below this, a rotation's weights near the range of a float, so the approximate mode uses the exact sections. */
inline constexpr double LeastApproximateSigma = 0.25;

template <bool VExact>
Sections<VExact>
Factor(const Recursion & recursion);
} // namespace itk::CudaFeatures::detail

#endif
