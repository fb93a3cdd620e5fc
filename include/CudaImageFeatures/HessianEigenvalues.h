// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_HessianEigenvalues_h
#define CudaImageFeatures_HessianEigenvalues_h

#include "CudaImageFeatures/LaunchFilter.h"

namespace itk::CudaFeatures
{
/** The ascending eigenvalues of the Gaussian Hessian, for LaunchFilter. The Hessian itself is never stored. The input
 * has scalar pixels, and the output holds float or double. Each eigenvalue is good to about 1e-6 of its pixel's
 * largest. */
struct HessianEigenvaluesParameters
{
  Grid grid;
  /** Sigma is in physical units. */
  double sigma = 1;
  bool   normalizeAcrossScale = false;
  bool   approximate = false;
  /** Orders them by magnitude, and not by value. */
  bool byMagnitude = false;
};

inline int
OutputComponents(const HessianEigenvaluesParameters & parameters, int)
{
  return static_cast<int>(parameters.grid.dimension);
}

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor &                     executor,
    const HessianEigenvaluesParameters & parameters,
    const Volume &                       input,
    const Volume &                       output);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
