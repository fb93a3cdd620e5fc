// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_StructureTensor_h
#define CudaImageFeatures_StructureTensor_h

#include "CudaImageFeatures/LaunchFilter.h"

namespace itk::CudaFeatures
{
/** The outer product of the Gaussian gradient with itself, smoothed, for LaunchFilter. The input has scalar pixels.
 * The output holds the upper triangle, row by row, as float or double; the images in between are floats. */
struct StructureTensorParameters
{
  /** The gradient is rotated by its direction. */
  Grid grid;
  /** Both sigmas are in physical units. */
  double gradientSigma = 1;
  double integrationSigma = 2;
  /** Multiplies the gradient by its sigma. */
  bool normalizeAcrossScale = false;
  bool approximate = false;
};

inline int
OutputComponents(const StructureTensorParameters & parameters, int)
{
  return static_cast<int>(parameters.grid.dimension * (parameters.grid.dimension + 1) / 2);
}

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor &                  executor,
    const StructureTensorParameters & parameters,
    const Volume &                    input,
    const Volume &                    output);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
