// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_DifferenceOfGaussians_h
#define CudaImageFeatures_DifferenceOfGaussians_h

#include "CudaImageFeatures/LaunchFilter.h"

#include <optional>

namespace itk::CudaFeatures
{
/** DifferenceOfGaussiansGradientImageFilter, for LaunchFilter. Despite its name it has no Gaussian: each component is
 * the pixel `width` ahead minus the one `width` behind, and all are 0 within `width` of any edge. */
struct DifferenceOfGaussiansGradientParameters
{
  unsigned int dimension;
  unsigned int width = 2;
  /** With a grid the result is a gradient: it is divided by the distance and multiplied by the grid's direction, and
   * the pixels at an edge repeat. */
  std::optional<Grid> grid = std::nullopt;
};

inline int
OutputComponents(const DifferenceOfGaussiansGradientParameters & parameters, int)
{
  return static_cast<int>(parameters.dimension);
}

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor &                                executor,
    const DifferenceOfGaussiansGradientParameters & parameters,
    const Volume &                                  input,
    const Volume &                                  output);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
