// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Segment_h
#define CudaImageFeatures_src_Segment_h

#include "CudaImageFeatures/detail/Arithmetic.h"
#include "core/gaussian/Deriche.h"

// The arithmetic of a recursive Gaussian, in a form that many threads can share and that is accurate in float.
//
// A line is cut into segments of two halves. Within a half, the filter is a plain convolution. All that lies to one
// side of it acts through a state: for each of the two poles, the sum of those samples times the pole's powers. So a
// segment first measures what it adds to the states, a relay hands them along the line, and then it applies them.
//
// Two things keep an offset or an outlier from costing precision anywhere else:
// - A derivative is fed the differences of neighbouring samples, which an offset does not reach, unless it is wide.
// - Each segment takes its own level off what it is fed, and adds the response to that level back last. The level is
//   never larger than any of its samples, so no sample grows by it, and a plateau comes out exact.
namespace itk::CudaFeatures::detail
{
inline constexpr int SegmentLength = 16;
inline constexpr int HalfLength = SegmentLength / 2;

template <typename TReal>
using Segment = Vec<TReal, SegmentLength>;

template <typename TReal>
struct alignas(2 * sizeof(TReal)) Complex
{
  TReal real;
  TReal imaginary;
};

/** A number for each of the two poles. */
template <typename TReal>
struct alignas(16) State : Vec<Complex<TReal>, 2>
{};

template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE Complex<TReal>
                              MultiplyAdd(const Complex<TReal> & a, const Complex<TReal> & b, const Complex<TReal> & c)
{
  return { std::fma(a.real, b.real, std::fma(-a.imaginary, b.imaginary, c.real)),
           std::fma(a.real, b.imaginary, std::fma(a.imaginary, b.real, c.imaginary)) };
}

template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE Complex<TReal>
                              MultiplyAdd(const Complex<TReal> & a, TReal b, const Complex<TReal> & c)
{
  return { std::fma(a.real, b, c.real), std::fma(a.imaginary, b, c.imaginary) };
}

/** Differences cancel more as sigma grows. By 16 pixels, a segment is narrow enough for its level to be local. */
inline bool
TakesDifferences(const Waves & waves)
{
  return waves.order > 0 && waves.sigmaInPixels < SegmentLength;
}

/** What a derivative is fed. It is taken before any rounding, and halved so that it cannot overflow. */
template <typename TReal, typename TSample>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
HalfDifference(TSample next, TSample sample)
{
  using Exact = std::conditional_t<FitsFloat<TSample>, TReal, double>;
  constexpr Exact Half = 0.5;
  return static_cast<TReal>(std::fma(Half, static_cast<Exact>(next), -Half * static_cast<Exact>(sample)));
}

/** One pole's state on its way along a line, with the level that was taken off the samples in it. */
template <typename TReal>
struct Baton
{
  Complex<TReal> state;
  TReal          level;

  /** The state as it is seen from another level. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Complex<TReal>
                                              At(TReal otherLevel, const Complex<TReal> & steady) const
  {
    return MultiplyAdd(steady, level - otherLevel, state);
  }
};

/** The state that runs forward, and the one that runs backward. */
template <typename TReal>
using States = Vec<State<TReal>, 2>;

/** What a segment's samples add to the states, by its middle and by its end. */
template <typename TReal>
struct Measurement
{
  States<TReal> halfway;
  States<TReal> leaving;
};

/** What depends on sigma alone. */
template <typename TReal>
struct Poles
{
  Vec<State<TReal>, HalfLength> powers;
  /** The powers that cross a half, a segment, and a span of segments. */
  State<TReal> halfJump;
  State<TReal> segmentJump;
  State<TReal> spanJump;
  /** The state after an endless run of ones. */
  State<TReal> steady;
  /** A power of two by which samples and levels are multiplied, so that no state overflows. */
  TReal shrink;

  /** Shrinks the samples and takes their level off them. Returns the level, shrunk too. */
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  TakeLevel(Segment<TReal> & samples) const
  {
    TReal least = std::fabs(samples[0]);
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 1; i < SegmentLength; ++i)
    {
      least = std::fmin(least, std::fabs(samples[i]));
    }
    const TReal level = std::copysign(least, samples[0]) * shrink;
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < SegmentLength; ++i)
    {
      samples[i] = std::fma(samples[i], shrink, -level);
    }
    return level;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Measurement<TReal>
                                              Measure(const Segment<TReal> & samples) const
  {
    Measurement<TReal> added{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int k = 0; k < 4; ++k)
    {
      const unsigned int backward = k / 2;
      const unsigned int pole = k % 2;
      const auto         crossed = [&](int half, Complex<TReal> state) {
        const auto before = [&](int distance) {
          const int i = (half + 1) * HalfLength - 1 - distance;
          return samples[backward != 0 ? SegmentLength - 1 - i : i];
        };
        ITK_CUDA_FEATURES_UNROLL
        for (int distance = HalfLength - 1; distance > 0; --distance)
        {
          state = MultiplyAdd(powers[distance][pole], before(distance), state);
        }
        return Complex<TReal>{ state.real + before(0), state.imaginary };
      };
      added.halfway[backward][pole] = crossed(0, {});
      added.leaving[backward][pole] = crossed(1, MultiplyAdd(halfJump[pole], added.halfway[backward][pole], {}));
    }
    return added;
  }
};

/** What turns the result for shrunk samples, and the shrunk level, into the output. */
template <typename TReal>
struct Gains
{
  TReal ofSamples;
  TReal ofLevel;
};

/** What depends on the order too. */
template <typename TReal>
struct Response
{
  /** The weights of what is fed, from HalfLength - 1 places back to as many ahead. */
  Vec<TReal, 2 * HalfLength - 1> taps;
  States<TReal>                  ofStates;

  /** Calls `store(i, result)` for each sample in turn, given the states that enter the segment. */
  template <typename TStore>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Apply(const Poles<TReal> &   poles,
        const Gains<TReal> &   gains,
        const Segment<TReal> & samples,
        TReal                  level,
        const States<TReal> &  halfway,
        const States<TReal> &  entering,
        const TStore &         store) const
  {
    const TReal base = gains.ofLevel * level;
    ITK_CUDA_FEATURES_UNROLL
    for (int half = 0; half < 2; ++half)
    {
      Vec<Complex<TReal>, 4> weighted{};
      ITK_CUDA_FEATURES_UNROLL
      for (int k = 0; k < 4; ++k)
      {
        const Complex<TReal> & outside = entering[k / 2][k % 2];
        const Complex<TReal>   state =
          k / 2 == half ? outside : MultiplyAdd(poles.halfJump[k % 2], outside, halfway[k / 2][k % 2]);
        weighted[k] = MultiplyAdd(ofStates[k / 2][k % 2], state, {});
      }
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < HalfLength; ++i)
      {
        TReal sum = 0;
        ITK_CUDA_FEATURES_UNROLL
        for (int k = 0; k < 4; ++k)
        {
          const int distance = k < 2 ? i : HalfLength - 1 - i;
          sum = distance == 0 ? sum + weighted[k].real
                              : MultiplyAdd(poles.powers[distance][k % 2], weighted[k], { sum, 0 }).real;
        }
        // From the far samples to the near ones, so that most roundings happen while the sum is small.
        ITK_CUDA_FEATURES_UNROLL
        for (int k = 2 * HalfLength - 1; k > 0; --k)
        {
          const int j = k % 2 == 0 ? i + k / 2 : i - k / 2;
          if (j >= 0 && j < HalfLength)
          {
            sum = std::fma(taps[HalfLength - 1 + j - i], samples[half * HalfLength + j], sum);
          }
        }
        store(half * HalfLength + i, std::fma(sum, gains.ofSamples, base));
      }
    }
  }
};

template <typename TReal>
Poles<TReal>
MakePoles(const Waves & waves, int segmentsOfSpan);

template <typename TReal>
Response<TReal>
MakeResponse(const Waves & waves);

template <typename TReal>
Gains<TReal>
MakeGains(const Waves & waves, const Poles<TReal> & poles)
{
  // A constant passes where it is fed to smoothing, and where it is a difference fed to a first derivative.
  const int  differences = TakesDifferences(waves) ? 1 : 0;
  const auto gain = static_cast<TReal>(waves.gain * (1 + differences) / poles.shrink);
  return { gain, waves.order == differences ? gain : 0 };
}
} // namespace itk::CudaFeatures::detail

#endif
