// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Convolution_h
#define CudaImageFeatures_Convolution_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/PairedTaps.h"

#include <vector>

namespace itk::CudaFeatures
{
inline constexpr int MaximumConvolutionRadius = 64;

/** A weighted sum along one axis, of each component on its own. For LaunchStencil.
 *
 * With TReal double it rounds as itk::NeighborhoodOperatorImageFilter does, to the bit. That matters for integer
 * outputs, which truncate. Pixels that fit a float get there with pairs of floats, and take doubles only for the sums
 * that are too close to call. TReal may be float, for a plain sum, when the input and the output are. */
template <typename TInput, typename TOutput, unsigned int VDimension, typename TReal = double>
struct ConvolutionOperator : StencilOperator<TInput, TOutput, VDimension>
{
  static_assert(RequireRealOrSameOutput<TInput, TOutput>::Value);
  static_assert(std::is_same_v<TReal, double> ||
                  (std::is_same_v<TReal, float> && std::is_same_v<TInput, float> && std::is_same_v<TOutput, float>),
                "CudaImageFeatures supports convolution in double, and in float for float pixels.");
  static constexpr int  Components = 0;
  static constexpr bool PerComponent = true;
  static constexpr bool HasFixedOffsets = false;

  /** `taps` has an odd length and starts with the weight of the lowest index. */
  ConvolutionOperator(unsigned int direction, const std::vector<double> & taps)
    : axis(direction)
    , radius(static_cast<int>(taps.size() / 2))
  {
    detail::ValidateAxis(direction, VDimension);
    if (taps.size() % 2 == 0 || taps.size() > MostTaps)
    {
      throw Error("A convolution needs an odd number of taps, at most " + std::to_string(MostTaps) + ", not " +
                  std::to_string(taps.size()) + '.');
    }
    for (unsigned int i = 0; i < taps.size(); ++i)
    {
      weights[i] = static_cast<TReal>(taps[i]);
    }
    if constexpr (UsesPairs)
    {
      pairs = detail::PairedTaps<MostTaps>(taps, std::is_integral_v<TInput>);
    }
  }

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    Vec<int, 3> result{};
    result[axis] = radius;
    return result;
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    if constexpr (UsesPairs && std::is_same_v<TOutput, float>)
    {
      if (float result{}; !bitExact && pairs.TakeDerivative(at, axis, radius, result))
      {
        return result;
      }
    }
    if constexpr (UsesPairs)
    {
      if (TOutput result{}; pairs.Round(pairs.Sum(at, axis, radius), bitExact, result))
      {
        return result;
      }
    }
    if constexpr (std::is_integral_v<TOutput> && FitsFloat<TOutput>)
    {
      return static_cast<TOutput>(static_cast<int>(Sum<1>(at)));
    }
    else
    {
      return static_cast<TOutput>(Sum<1>(at));
    }
  }

  template <int VRadius, typename TNeighborhood>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  Sum(const TNeighborhood & at) const
  {
    const auto term = [&](int tap, int step) {
      if constexpr (std::is_same_v<TReal, double>)
      {
        return detail::RoundedProduct(weights[tap], at.Along(axis, step));
      }
      else
      {
        return weights[tap] * at.Along(axis, step);
      }
    };
    if constexpr (VRadius <= MostUnrolledRadius)
    {
      if (radius != VRadius)
      {
        return Sum<VRadius + 1>(at);
      }
      TReal sum = term(0, -VRadius);
      ITK_CUDA_FEATURES_UNROLL
      for (int tap = 1; tap <= 2 * VRadius; ++tap)
      {
        sum += term(tap, tap - VRadius);
      }
      return sum;
    }
    else
    {
      TReal sum = term(0, -radius);
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int tap = 1; tap < 2 * radius; tap += 2)
      {
        sum = sum + term(tap, tap - radius) + term(tap + 1, tap + 1 - radius);
      }
      return sum;
    }
  }

  static constexpr bool UsesPairs = std::is_same_v<TReal, double> && FitsFloat<TInput> && FitsFloat<TOutput>;
  /** Unrolled sums are twice as fast. In double only the derivatives get one, as there are many instantiations. */
  static constexpr int          MostUnrolledRadius = std::is_same_v<TReal, float> ? 8 : UsesPairs ? 0 : 1;
  static constexpr unsigned int MostTaps = 2 * MaximumConvolutionRadius + 1;
  unsigned int                  axis;
  int                           radius;
  Vec<TReal, MostTaps>          weights{};
  /** Turning this off is quicker. A float output may then differ from ITK's by two units in its last place, or for a
   * smoothed derivative in the last place of the differences that it sums. */
  bool                                                              bitExact = true;
  std::conditional_t<UsesPairs, detail::PairedTaps<MostTaps>, bool> pairs{};
};

namespace detail
{
/** Gives the same bits sooner for a few taps. Its code would slow the derivatives down, so it has a kernel of its own.
 */
template <unsigned int VDimension>
struct ShortConvolutionOperator : ConvolutionOperator<float, float, VDimension>
{
  static constexpr int MostRadius = 6;
  using ConvolutionOperator<float, float, VDimension>::ConvolutionOperator;

  static bool
  Takes(const std::vector<double> & taps)
  {
    return taps.size() > 1 && taps.size() / 2 <= MostRadius;
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE float
  operator()(const TNeighborhood & at) const
  {
    float      result = 0;
    const auto sum = this->pairs.template BiasedSum<MostRadius>(at, this->axis, this->radius);
    return this->pairs.Round(sum, true, result) ? result : static_cast<float>(this->template Sum<1>(at));
  }
};
} // namespace detail
} // namespace itk::CudaFeatures

#endif
