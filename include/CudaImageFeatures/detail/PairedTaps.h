// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_PairedTaps_h
#define CudaImageFeatures_detail_PairedTaps_h

#include "CudaImageFeatures/detail/FloatPair.h"

#include <algorithm>
#include <vector>

namespace itk::CudaFeatures::detail
{
/** A weighted sum in pairs of floats, with a bound on how far ITK's sum in double can be from it. */
template <unsigned int VMostTaps>
class PairedTaps
{
public:
  PairedTaps() = default;

  PairedTaps(const std::vector<double> & taps, bool ofIntegers)
    : m_IsCentralDifference(taps.size() == 3 && taps[0] == -taps[2] && taps[1] == 0)
    , m_Order(DerivativeOrderOf(taps))
  {
    std::transform(taps.begin(), taps.end(), m_Weights.values, Split);
    const auto isShort = [](double tap) {
      return std::fabs(tap) <= 256 && std::ldexp(tap, 8) == std::rint(std::ldexp(tap, 8));
    };
    const auto isTiny = [](double tap) { return tap != 0 && std::fabs(tap) < 0x1p-100; };
    const auto terms = static_cast<float>(taps.size() + 2);
    m_RelativeError = std::any_of(taps.begin(), taps.end(), isTiny)                  ? HUGE_VALF
                      : ofIntegers && std::all_of(taps.begin(), taps.end(), isShort) ? 0
                                                                                     : terms * terms * 0x1p-47F;
  }

  /** A first or second derivative cancels before it is weighted, so plain floats nearly do. Returns false for other
   * taps. */
  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE bool
  TakeDerivative(const TNeighborhood & at, unsigned int axis, int radius, float & result) const
  {
    const auto pixel = [&](int step) { return static_cast<float>(at.Along(axis, step)); };
    if (m_Order == 0 || m_RelativeError == HUGE_VALF)
    {
      return false;
    }
    const float center = pixel(0);
    result = 0 * center;
    if (m_IsCentralDifference)
    {
      result += m_Weights[2].high * (pixel(1) - pixel(-1));
    }
    else
    {
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int step = radius; step > 0; --step)
      {
        const float before = pixel(-step);
        const float after = pixel(step);
        result +=
          m_Weights[radius + step].high * (m_Order == 1 ? after - before : SecondDifference(before, center, after));
      }
    }
    return std::fabs(result) < HUGE_VALF;
  }

  struct Estimate
  {
    FloatPair sum;
    /** The sum of the terms' magnitudes. */
    float size;
  };

  template <typename TNeighborhood>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Estimate
  Sum(const TNeighborhood & at, unsigned int axis, int radius) const
  {
    const auto pixel = [&](int step) { return static_cast<float>(at.Along(axis, step)); };
    if (m_IsCentralDifference)
    {
      const FloatPair difference = ExactSum(pixel(1), -pixel(-1));
      return { difference * m_Weights[2],
               std::fabs(m_Weights[2].high) * (std::fabs(pixel(1)) + std::fabs(pixel(-1))) + 0 * pixel(0) };
    }
    Estimate estimate{};
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int tap = 0; tap <= 2 * radius; ++tap)
    {
      const FloatPair term = m_Weights[tap] * pixel(tap - radius);
      estimate = { estimate.sum + term, estimate.size + std::fabs(term.high) };
    }
    return estimate;
  }

  /** Sum, over twice as fast, compiled for each radius from 1 to VRadius. It starts from a bias that outweighs all its
   * terms. Each step of it is then a float, so that one more fused product gives what the step has lost. The error is
   * up to twice that of a sum of pairs, so the size counts double.
   */
  template <int VRadius, typename TNeighborhood>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Estimate
  BiasedSum(const TNeighborhood & at, unsigned int axis, int radius) const
  {
    if constexpr (VRadius > 1)
    {
      if (radius < VRadius)
      {
        return BiasedSum<VRadius - 1>(at, axis, radius);
      }
    }
    float size = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (int tap = 0; tap <= 2 * VRadius; ++tap)
    {
      size = std::fma(std::fabs(m_Weights[tap].high), std::fabs(at.Along(axis, tap - VRadius)), size);
    }
    const float bias = RoundedProduct(2.5F, size);
    FloatPair   sum{ bias, 0 };
    ITK_CUDA_FEATURES_UNROLL
    for (int tap = 0; tap <= 2 * VRadius; ++tap)
    {
      const FloatPair & weight = m_Weights[tap];
      const float       value = at.Along(axis, tap - VRadius);
      const float       next = std::fma(weight.high, value, sum.high);
      sum = { next, std::fma(weight.low, value, sum.low) + std::fma(weight.high, value, sum.high - next) };
    }
    return { { sum.high - bias, sum.low }, 2 * size };
  }

  /** Returns false where only the sum in double can tell the result. Integers are always ITK's. */
  template <typename TOutput>
  ITK_CUDA_FEATURES_HOST_DEVICE bool
  Round(const Estimate & estimate, bool bitExact, TOutput & result) const
  {
    const FloatPair & sum = estimate.sum;
    // Outside this, the low parts underflow or the sum overflows.
    const bool  inRange = estimate.size == 0 || (estimate.size > 0x1p-80F && estimate.size < 0x1p126F);
    const float error = estimate.size * m_RelativeError;
    if constexpr (std::is_same_v<TOutput, float>)
    {
      result = sum.high + sum.low;
      // Where the terms cancel, as on a plateau, the error would be all that is left of the sum.
      return inRange && (bitExact ? RoundsAlike(sum, error) : error <= 0x1p-23F * std::fabs(result));
    }
    else
    {
      const float whole = std::rint(sum.high + sum.low);
      const float rest = (sum.high - whole) + sum.low;
      const bool  small = std::fabs(whole) < 0x1p22F;
      result = static_cast<TOutput>(static_cast<int>(small ? whole : 0) + (rest < 0 && whole > 0   ? -1
                                                                           : rest > 0 && whole < 0 ? 1
                                                                                                   : 0));
      return inRange && small && (std::fabs(rest) > error || error == 0 || (whole == 0 && error < 0.25F));
    }
  }

private:
  /** Returns 1 or 2 for the taps of such a derivative, however smoothed, and 0 for any others. */
  static int
  DerivativeOrderOf(const std::vector<double> & taps)
  {
    const std::size_t radius = taps.size() / 2;
    for (const int order : { 1, 2 })
    {
      double mismatch = 0;
      double ofConstant = taps[radius];
      double size = 0;
      double moment = 0;
      double largestMoment = 0;
      for (std::size_t step = 1; step <= radius; ++step)
      {
        const double before = taps[radius - step];
        const double after = taps[radius + step];
        const auto   power = static_cast<double>(order == 1 ? step : step * step);
        mismatch += std::fabs(order == 1 ? after + before : after - before);
        ofConstant += before + after;
        size += std::fabs(after);
        moment += power * after;
        largestMoment += power * std::fabs(after);
      }
      // The moment of a higher derivative vanishes.
      if (mismatch + std::fabs(ofConstant) <= 1e-12 * size && std::fabs(moment) > largestMoment / 2)
      {
        return order;
      }
    }
    return 0;
  }

  Vec<FloatPair, VMostTaps> m_Weights{};
  float                     m_RelativeError = 0;
  bool                      m_IsCentralDifference = false;
  int                       m_Order = 0;
};
} // namespace itk::CudaFeatures::detail

#endif
