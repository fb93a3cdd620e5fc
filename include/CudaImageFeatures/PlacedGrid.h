// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_PlacedGrid_h
#define CudaImageFeatures_PlacedGrid_h

#include "CudaImageFeatures/Geometry.h"

#include <optional>

namespace itk::CudaFeatures
{
/** A grid with the physical point of its index 0. */
struct PlacedGrid
{
  Grid           grid;
  Vec<double, 3> origin{};
  /** The inverse of the direction times the spacing, which is computed unless it is given. Its last bits decide
   * between two pixels that are equally near, so the ITK filters give ITK's. */
  std::optional<Matrix<double, 3>> indexPerPoint = std::nullopt;
};
} // namespace itk::CudaFeatures

#endif
