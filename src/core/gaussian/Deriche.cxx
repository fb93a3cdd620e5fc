// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/Deriche.h"

#include <array>
#include <complex>

namespace itk::CudaFeatures::detail
{
namespace
{
using Wide = long double;
using Complex = std::complex<Wide>;
using Pair = std::array<Complex, 2>;

/** For each order, a - ib of each wave: the response k samples on is the real part of the sum of weight x pole^k. */
constexpr std::array<Pair, 3> Weights{ { { { { 1.3530, -1.8151 }, { -0.3531, -0.0902 } } },
                                         { { { -0.6724, 3.4327 }, { 0.6724, -0.6100 } } },
                                         { { { -1.3563, -5.2318 }, { 0.3446, 2.2355 } } } } };

/** The sum of k^power times the response over both sides, which for an odd power are taken as opposite. */
Wide
Moment(const Pair & weights, const Pair & poles, int power)
{
  Wide sum = 0;
  for (unsigned int i = 0; i < 2; ++i)
  {
    const Complex p = poles[i];
    const Complex rest = Wide{ 1 } - p;
    const Complex series = power == 0   ? (Wide{ 1 } + p) / rest
                           : power == 1 ? Wide{ 2 } * p / (rest * rest)
                                        : Wide{ 2 } * p * (Wide{ 1 } + p) / (rest * rest * rest);
    sum += (weights[i] * series).real();
  }
  return sum;
}
} // namespace

Recursion
DericheRecursion(double sigmaInPixels, int order, double gain)
{
  Pair poles;
  for (unsigned int i = 0; i < 2; ++i)
  {
    poles[i] = std::exp(Complex(Decay[i], Frequency[i]) / Wide{ sigmaInPixels });
  }
  Pair weights = Weights[order];
  if (order == 2)
  {
    // A share of the Gaussian itself makes the response to a constant vanish.
    const Wide share = Moment(weights, poles, 0) / Moment(Weights[0], poles, 0);
    weights = { weights[0] - share * Weights[0][0], weights[1] - share * Weights[0][1] };
  }
  const Wide scale = gain * std::array<Wide, 3>{ 1, -1, 2 }[order] / Moment(weights, poles, order);

  // Each wave is a ratio of polynomials in the delay, and the recursion is their sum over the common denominator.
  std::array<std::array<Wide, 3>, 2> denominators{};
  std::array<std::array<Wide, 3>, 2> numerators{};
  for (unsigned int i = 0; i < 2; ++i)
  {
    denominators[i] = { 1, -2 * poles[i].real(), std::norm(poles[i]) };
    numerators[i] = { weights[i].real(), -(weights[i] * std::conj(poles[i])).real(), 0 };
  }
  std::array<Wide, 5> denominator{};
  std::array<Wide, 5> numerator{};
  for (unsigned int i = 0; i < 3; ++i)
  {
    for (unsigned int j = 0; j < 3; ++j)
    {
      denominator[i + j] += denominators[0][i] * denominators[1][j];
      numerator[i + j] += scale * (numerators[0][i] * denominators[1][j] + numerators[1][i] * denominators[0][j]);
    }
  }

  // The other side is the mirror image, less the sample in the middle.
  Recursion recursion{ {}, {}, {}, sigmaInPixels };
  for (unsigned int k = 0; k < 4; ++k)
  {
    recursion.causal[k] = static_cast<double>(numerator[k]);
    recursion.anticausal[k] =
      static_cast<double>((order == 1 ? -1 : 1) * (numerator[k + 1] - numerator[0] * denominator[k + 1]));
    recursion.feedback[k] = static_cast<double>(denominator[k + 1]);
  }
  return recursion;
}
} // namespace itk::CudaFeatures::detail
