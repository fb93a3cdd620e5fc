// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/Deriche.h"

#include "CudaImageFeatures/Error.h"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
namespace
{
using Wide = long double;
using Complex = std::complex<Wide>;
using Pair = Waves::Pair;

/** The poles are exp(exponent / sigma). */
constexpr Pair Exponents{ { { -1.3932, 0.6681 }, { -1.3732, 2.0787 } } };

/** Below this the response no longer changes, and the squares of the poles would leave the range of a double. */
constexpr double LeastSigma = 0.005;

/** For each order, a - ib of each wave: the response k samples on is the real part of the sum of weight x pole^k. */
constexpr std::array<Pair, 3> Weights{ { { { { 1.3530, -1.8151 }, { -0.3531, -0.0902 } } },
                                         { { { -0.6724, 3.4327 }, { 0.6724, -0.6100 } } },
                                         { { { -1.3563, -5.2318 }, { 0.3446, 2.2355 } } } } };

/** The sum of k^power times the response, over all k from 1 on. */
Wide
TailMoment(const Pair & weights, const Pair & poles, int power)
{
  Wide sum = 0;
  for (unsigned int i = 0; i < 2; ++i)
  {
    const Complex p = poles[i];
    const Complex rest = Wide{ 1 } - p;
    const Complex series = power == 0   ? p / rest
                           : power == 1 ? p / (rest * rest)
                                        : p * (Wide{ 1 } + p) / (rest * rest * rest);
    sum += (weights[i] * series).real();
  }
  return sum;
}

/** The response to a constant, of the symmetric filter that has these weights. */
Wide
Area(const Pair & weights, const Pair & poles)
{
  return (weights[0] + weights[1]).real() + 2 * TailMoment(weights, poles, 0);
}

Pair
PolesOf(double sigmaInPixels)
{
  const Wide sigma = std::max(sigmaInPixels, LeastSigma);
  return { std::exp(Exponents[0] / sigma), std::exp(Exponents[1] / sigma) };
}

Waves
ComputeWaves(double sigmaInPixels, int order)
{
  const Pair poles = PolesOf(sigmaInPixels);
  Pair       weights = Weights[order];
  if (order == 2)
  {
    // A share of the Gaussian itself makes the response to a constant vanish.
    const Wide share = Area(weights, poles) / Area(Weights[0], poles);
    weights = { weights[0] - share * Weights[0][0], weights[1] - share * Weights[0][1] };
  }
  const Wide scale =
    1 / (order == 0 ? Area(weights, poles) : (order == 1 ? -2 : 1) * TailMoment(weights, poles, order));
  // For order 2 the sum of the weights would be the same, but it cancels at a small sigma.
  const Wide center = scale * (order == 2 ? -2 * TailMoment(weights, poles, 0) : (weights[0] + weights[1]).real());
  return { order, sigmaInPixels, poles, { scale * weights[0], scale * weights[1] }, center, 1 };
}

/** A Hessian asks for the same few some 50 times, which would take longer than filtering a small volume. */
Waves
UnitWaves(double sigmaInPixels, int order)
{
  constexpr std::size_t           MostRemembered = 64;
  thread_local std::vector<Waves> recent;
  const auto                      found = std::find_if(recent.begin(), recent.end(), [&](const Waves & waves) {
    return waves.sigmaInPixels == sigmaInPixels && waves.order == order;
  });
  if (found != recent.end())
  {
    return *found;
  }
  if (recent.size() == MostRemembered)
  {
    recent.clear();
  }
  return recent.emplace_back(ComputeWaves(sigmaInPixels, order));
}
} // namespace

Recursion
DericheRecursion(double sigmaInPixels, int order, double gain)
{
  const Waves  waves = UnitWaves(sigmaInPixels, order);
  const Pair & poles = waves.poles;
  const Pair & weights = waves.weights;

  // Each wave's tail is a ratio of polynomials in the delay, and the recursion is their sum over the common
  // denominator.
  std::array<std::array<Wide, 3>, 2> denominators{};
  std::array<std::array<Wide, 3>, 2> numerators{};
  for (unsigned int i = 0; i < 2; ++i)
  {
    denominators[i] = { 1, -2 * poles[i].real(), std::norm(poles[i]) };
    numerators[i] = { 0, (weights[i] * poles[i]).real(), -weights[i].real() * std::norm(poles[i]) };
  }
  std::array<Wide, 5> denominator{};
  std::array<Wide, 5> tail{};
  for (unsigned int i = 0; i < 3; ++i)
  {
    for (unsigned int j = 0; j < 3; ++j)
    {
      denominator[i + j] += denominators[0][i] * denominators[1][j];
      tail[i + j] += gain * (numerators[0][i] * denominators[1][j] + numerators[1][i] * denominators[0][j]);
    }
  }

  Recursion recursion{ {}, {}, {}, sigmaInPixels };
  for (unsigned int k = 0; k < 4; ++k)
  {
    recursion.causal[k] = static_cast<double>(gain * waves.center * denominator[k] + tail[k]);
    recursion.anticausal[k] = static_cast<double>((order == 1 ? -1 : 1) * tail[k + 1]);
    recursion.feedback[k] = static_cast<double>(denominator[k + 1]);
  }
  return recursion;
}

Waves
WavesOf(const Recursion & recursion)
{
  constexpr Wide Tolerance = 1e-7;
  // The weights of a sample and of the next one tell the orders apart, and give the gain.
  const Wide center = recursion.causal[0];
  const Wide next = recursion.anticausal[0];
  for (int order = 0; order <= 2; ++order)
  {
    Waves        waves = UnitWaves(recursion.sigmaInPixels, order);
    const Pair & poles = waves.poles;
    const Wide   unitNext = (order == 1 ? -1 : 1) * (waves.weights[0] * poles[0] + waves.weights[1] * poles[1]).real();
    waves.gain = order == 1 ? next / unitNext : center / waves.center;
    if (std::abs(waves.gain * waves.center - center) + std::abs(waves.gain * unitNext - next) <=
        Tolerance * (std::abs(center) + std::abs(next)))
    {
      return waves;
    }
  }
  throw Error("The recursion is not Deriche's Gaussian, nor one of its derivatives, at this sigma.");
}
} // namespace itk::CudaFeatures::detail
