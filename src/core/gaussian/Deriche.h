// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Deriche_h
#define CudaImageFeatures_src_Deriche_h

#include "CudaImageFeatures/RecursiveGaussian.h"

#include <array>
#include <complex>

// Deriche, INRIA report 1893, fits a Gaussian and its derivatives at x >= 0 with two damped waves,
// (a cos(frequency x / sigma) + b sin(frequency x / sigma)) exp(decay x / sigma). The constants are those of the refit
// that ITK uses, in which all three orders share their poles.
namespace itk::CudaFeatures::detail
{
/** The weight of the sample k places back is the real part of the sum of weight x pole^k. Ahead it is the same,
 * negated for order 1. All weights are for a gain of 1. */
struct Waves
{
  using Pair = std::array<std::complex<long double>, 2>;

  int    order;
  double sigmaInPixels;
  Pair   poles;
  Pair   weights;
  /** The weight of a sample itself. */
  long double center;
  long double gain;
};

/** The recursion whose response to 1, x or x^2 / 2, for order 0, 1 or 2, is `gain`. */
Recursion
DericheRecursion(double sigmaInPixels, int order, double gain);

/** The inverse of DericheRecursion. \throws Error for any other recursion. */
CudaImageFeatures_EXPORT Waves
WavesOf(const Recursion & recursion);
} // namespace itk::CudaFeatures::detail

#endif
