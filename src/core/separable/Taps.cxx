// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/DiscreteGaussian.h"

#include <algorithm>
#include <cmath>

namespace itk::CudaFeatures
{
namespace
{
/** From this variance on, the continuous Gaussian is the same to 1e-8. */
constexpr double ContinuousVariance = 1e8;
/** Beyond this many sigmas, and a margin for small ones, the weights are nothing to a double. */
constexpr double      Sigmas = 10;
constexpr std::size_t Margin = 32;

/** exp(-t) I_n(t), for n from 0 to `radius` or to where it vanishes. */
std::vector<double>
OneSide(double variance, std::size_t radius)
{
  const double reach = Sigmas * std::sqrt(variance) + Margin;
  if (variance >= ContinuousVariance)
  {
    std::vector<double> weights(static_cast<std::size_t>(std::min(reach, static_cast<double>(radius))) + 1);
    for (std::size_t n = 0; n < weights.size(); ++n)
    {
      constexpr double TwoPi = 6.283185307179586;
      const auto       x = static_cast<double>(n);
      weights[n] = std::exp(-x * x / (2 * variance)) / std::sqrt(TwoPi * variance);
    }
    return weights;
  }
  // The ratios I_n / I_(n-1) follow from the far end inwards, and cannot overflow. All the weights add up to 1.
  std::vector<double> weights(static_cast<std::size_t>(reach) + 2);
  for (std::size_t n = weights.size() - 2; n > 0; --n)
  {
    weights[n] = variance / (2 * static_cast<double>(n) + variance * weights[n + 1]);
  }
  weights[0] = 1;
  double sum = 1;
  for (std::size_t n = 1; n < weights.size(); ++n)
  {
    weights[n] *= weights[n - 1];
    sum += 2 * weights[n];
  }
  weights.resize(std::min(weights.size(), radius + 1));
  std::transform(weights.begin(), weights.end(), weights.begin(), [sum](double weight) { return weight / sum; });
  return weights;
}

/** The correlation with three taps, which is shorter by two. */
std::vector<double>
Differenced(const std::vector<double> & values, const Vec<double, 3> & taps)
{
  std::vector<double> result(values.size() - 2);
  for (std::size_t i = 0; i < result.size(); ++i)
  {
    result[i] = taps[0] * values[i] + taps[1] * values[i + 1] + taps[2] * values[i + 2];
  }
  return result;
}
} // namespace

std::vector<double>
DiscreteGaussianTaps(double variance, double maximumError, unsigned int maximumKernelWidth)
{
  if (!(variance >= 0) || std::isinf(variance))
  {
    throw Error("The variance of a discrete Gaussian must be finite, and not negative.");
  }
  if (!(maximumError > 0 && maximumError < 1))
  {
    throw Error("The maximum error of a discrete Gaussian must be between 0 and 1.");
  }
  // ITK takes a radius of 1 unasked, and looks at the width only from 2 on.
  const std::vector<double> side = OneSide(variance, std::max(maximumKernelWidth, 2U));
  std::size_t               radius = 1;
  double                    sum = side[0] + 2 * side[1];
  while (sum < 1 - maximumError && radius + 1 < side.size())
  {
    sum += 2 * side[++radius];
  }
  std::vector<double> taps(2 * radius + 1);
  for (std::size_t n = 0; n <= radius; ++n)
  {
    taps[radius - n] = taps[radius + n] = side[n] / sum;
  }
  return taps;
}

std::vector<double>
DerivativeTaps(const std::vector<double> & taps, unsigned int order)
{
  if (taps.size() % 2 == 0)
  {
    throw Error("A convolution needs an odd number of taps.");
  }
  if (order == 0)
  {
    return taps;
  }
  // The ends go on level, far enough for the result to grow by one less than the difference's radius.
  const std::size_t   padding = 2 * ((std::size_t{ order } + 1) / 2) - 1;
  std::vector<double> result(padding, taps.front());
  result.insert(result.end(), taps.begin(), taps.end());
  result.insert(result.end(), padding, taps.back());
  for (; order >= 2; order -= 2)
  {
    result = Differenced(result, { 1, -2, 1 });
  }
  return order == 1 ? Differenced(result, { -0.5, 0, 0.5 }) : result;
}
} // namespace itk::CudaFeatures
