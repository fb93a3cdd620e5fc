// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Deriche_h
#define CudaImageFeatures_src_Deriche_h

#include "CudaImageFeatures/RecursiveGaussian.h"

// Deriche, INRIA report 1893, fits a Gaussian and its derivatives at x >= 0 with two damped waves,
// (a cos(frequency x / sigma) + b sin(frequency x / sigma)) exp(decay x / sigma). The constants are those of the refit
// that ITK uses, in which all three orders share their poles.
namespace itk::CudaFeatures::detail
{
inline constexpr Vec<double, 2> Decay{ -1.3932, -1.3732 };
inline constexpr Vec<double, 2> Frequency{ 0.6681, 2.0787 };

/** The recursion whose response to 1, x or x^2 / 2, for order 0, 1 or 2, is `gain`. */
Recursion
DericheRecursion(double sigmaInPixels, int order, double gain);
} // namespace itk::CudaFeatures::detail

#endif
