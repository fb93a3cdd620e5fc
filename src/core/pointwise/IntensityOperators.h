// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_IntensityOperators_h
#define CudaImageFeatures_src_IntensityOperators_h

#include "CudaImageFeatures/Intensity.h"
#include "CudaImageFeatures/detail/Arithmetic.h"
#include "CudaImageFeatures/detail/FloatPair.h"
#include "core/pointwise/Pointwise.h"

// These give ITK's bits, so where it multiplies and adds in double they do too. Nothing else is done in double.
namespace itk::CudaFeatures::detail
{
/** A range of doubles that is tested with integer instructions. NaN is neither below nor above it. */
struct KeyedRange
{
  double lowest;
  double highest;

  /** Returns -1 below the range, 1 above it, and otherwise 0. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  SideOf(double value) const
  {
    constexpr std::int64_t Infinity = std::int64_t{ 0x7ff } << 52;
    // With -0 moved up to 0, infinities are at -Infinity and Infinity.
    const auto rank = [](double real) {
      const std::int64_t key = SortKey(real);
      return key < 0 ? key + 1 : key;
    };
    const std::int64_t key = rank(value);
    return key < rank(lowest) && key >= -Infinity ? -1 : key > rank(highest) && key <= Infinity ? 1 : 0;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Nearest(double value, int side) const
  {
    return side < 0 ? lowest : side > 0 ? highest : value;
  }
};

template <typename TReal>
struct ClampOperator : PointwiseOperator<TReal>
{
  explicit ClampOperator(const ClampParameters & parameters)
    : lowerBound(static_cast<TReal>(parameters.lowerBound))
    , upperBound(static_cast<TReal>(parameters.upperBound))
  {}

  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(TReal value) const
  {
    return value < lowerBound ? lowerBound : value > upperBound ? upperBound : value;
  }

  TReal lowerBound;
  TReal upperBound;
};

template <typename TReal>
struct BinaryThresholdOperator : PointwiseOperator<TReal>
{
  explicit BinaryThresholdOperator(const BinaryThresholdParameters & parameters)
    : lower(RoundedUp<TReal>(parameters.lowerThreshold))
    , upper(RoundedDown<TReal>(parameters.upperThreshold))
    , inside(static_cast<TReal>(parameters.insideValue))
    , outside(static_cast<TReal>(parameters.outsideValue))
  {}

  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(TReal value) const
  {
    return lower <= value && value <= upper ? inside : outside;
  }

  TReal lower;
  TReal upper;
  TReal inside;
  TReal outside;
};

template <typename TReal>
struct WindowingOperator : PointwiseOperator<TReal>
{
  explicit WindowingOperator(const IntensityWindowingParameters & parameters)
    : lower(RoundedUp<TReal>(parameters.windowMinimum))
    , upper(RoundedDown<TReal>(parameters.windowMaximum))
    , below(parameters.outputMinimum)
    , above(parameters.outputMaximum)
    , scale((above - below) / (parameters.windowMaximum - parameters.windowMinimum))
    , shift(below - parameters.windowMinimum * scale)
  {}

  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(TReal value) const
  {
    return value < lower ? below : value > upper ? above : RoundedProduct(value, scale) + shift;
  }

  TReal  lower;
  TReal  upper;
  double below;
  double above;
  double scale;
  double shift;
};

template <typename TReal>
struct RescaleOperator : PointwiseOperator<TReal>
{
  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(TReal value) const
  {
    const double result = RoundedProduct(value, findings.scale) + findings.shift;
    return range.Nearest(result, range.SideOf(result));
  }

  RescaleFindings findings;
  KeyedRange      range;
};

/** ITK's Math::AlmostEquals, by which its rescaling takes an image for constant. */
template <typename T>
ITK_CUDA_FEATURES_HOST_DEVICE bool
AlmostEqual(T a, T b)
{
  if constexpr (IsReal<T>)
  {
    constexpr int Steps = 4;
    constexpr T   Epsilon = std::is_same_v<T, float> ? 0x1p-23 : 0x1p-52;
    const auto    low = SortKey(Min(a, b));
    return std::fabs(a - b) <= static_cast<T>(0.1 * Epsilon) ||
           (std::signbit(a) == std::signbit(b) && SortKey(Max(a, b)) - low <= Steps);
  }
  else
  {
    return a == b;
  }
}

template <typename TInput>
ITK_CUDA_FEATURES_HOST_DEVICE RescaleFindings
FindRescaling(TInput least, TInput greatest, const KeyedRange & range, bool likeITK)
{
  RescaleFindings findings{ static_cast<double>(least), static_cast<double>(greatest), 0, 0 };
  if (likeITK ? !AlmostEqual(least, greatest) : least < greatest)
  {
    findings.scale = (range.highest - range.lowest) / (findings.inputMaximum - findings.inputMinimum);
  }
  else if (likeITK && !AlmostEqual(greatest, TInput{}))
  {
    findings.scale = (range.highest - range.lowest) / findings.inputMaximum;
  }
  findings.shift = range.lowest - RoundedProduct(findings.inputMinimum, findings.scale);
  return findings;
}

template <typename TReal>
struct ShiftScaleOperator : PointwiseOperator<TReal>
{
  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(TReal value)
  {
    const double result = (value + parameters.shift) * parameters.scale;
    const int    side = range.SideOf(result);
    underflows += side < 0 ? 1 : 0;
    overflows += side > 0 ? 1 : 0;
    return range.Nearest(result, side);
  }

  ShiftScaleParameters parameters;
  KeyedRange           range;
  unsigned int         underflows = 0;
  unsigned int         overflows = 0;
};

template <typename TReal>
struct SigmoidOperator : PointwiseOperator<TReal>
{
  explicit SigmoidOperator(const SigmoidParameters & given)
    : parameters(given)
    , offset(Split(-given.beta))
    , rate(Split(Log2OfE / given.alpha))
    , range(static_cast<float>(given.outputMaximum - given.outputMinimum))
  {}

  /** Whether floats can hold what the operator derives from the parameters. */
  static bool
  SuitsFloat(const SigmoidParameters & given)
  {
    constexpr double Extreme = 1e30;
    const double     width = std::fabs(given.alpha);
    return width < Extreme && width > 1 / Extreme && std::fabs(given.beta) < Extreme &&
           std::fabs(given.outputMaximum - given.outputMinimum) <= std::numeric_limits<float>::max();
  }

  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(TReal value) const
  {
    if constexpr (std::is_same_v<TReal, double>)
    {
      const double share = 1 / (1 + std::exp((parameters.beta - value) / parameters.alpha));
      return RoundedProduct(parameters.outputMaximum - parameters.outputMinimum, share) + parameters.outputMinimum;
    }
    else
    {
      // Far out on the tails a float's error in the exponent would show, so it is a pair.
      constexpr float Ln2 = 0.69314718F;
      constexpr float LargestExponent = 250;
      const FloatPair centered = offset + value;
      const FloatPair exponent =
        (std::isfinite(centered.high) ? ExactSum(centered.high, centered.low) : centered) * rate;
      const float plain = std::isfinite(exponent.high) ? exponent.high : centered.high * rate.high;
      const bool  upper = plain > 0;
      // This takes the root, since the range may be as large as the power is small.
      const float root = FastExp2(-0.5F * std::fabs(plain));
      const float correction = std::fabs(plain) < LargestExponent ? 1 + (upper ? -Ln2 : Ln2) * exponent.low : 1;
      const float gap = range * root * (root * correction / (1 + root * root * correction));
      // This starts from the nearer end, in double, so that an integer output reaches the maximum only where ITK's sum
      // does.
      return (upper ? parameters.outputMaximum : parameters.outputMinimum) + (!upper ? gap : plain > 53 ? 0 : -gap);
    }
  }

  SigmoidParameters parameters;
  FloatPair         offset;
  FloatPair         rate;
  float             range;
};

template <typename TReal>
struct VectorMagnitudeOperator : PointwiseOperator<TReal>
{
  static constexpr int Inputs = 0;

  template <typename T>
  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(const T * values, std::int64_t index) const
  {
    const T * pixel = values + index * components;
    if constexpr (std::is_same_v<TReal, float>)
    {
      FloatPair sum{};
      float     largest = 0;
      for (int c = 0; c < components; ++c)
      {
        const auto value = static_cast<float>(pixel[c]);
        sum = sum + ExactProduct(value, value);
        largest = std::fmax(largest, std::fabs(value));
      }
      // This takes one step of Newton's method. Doubles are left for the few lengths that this cannot round with
      // certainty.
      const float     root = std::sqrt(sum.high);
      const FloatPair length{ root,
                              largest == 0 ? 0
                                           : (std::fma(-root, root, sum.high) + sum.low) * (0.5F * FastInverse(root)) };
      if ((largest == 0 || largest > 0x1p-40F) && RoundsAlike(length, root * 0x1p-44F * static_cast<float>(components)))
      {
        return double{ length.high } + length.low;
      }
    }
    double sum = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int c = 0; c < components; ++c)
    {
      const double value = pixel[c];
      sum += RoundedProduct(value, value);
    }
    return std::sqrt(sum);
  }

  int components;
};
} // namespace itk::CudaFeatures::detail

#endif
