// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Footprint_h
#define CudaImageFeatures_detail_Footprint_h

#include "CudaImageFeatures/Error.h"
#include "CudaImageFeatures/Geometry.h"

namespace itk::CudaFeatures::detail
{
/** Says which pixels of an input the output needs, where the two lie on different grids.
 *
 * The output's pixel i reads those within `reach` of the continuous index first + perIndex i. Both indices count as
 * the boxes of the volumes do. A reach that is not finite stands for the whole axis. */
struct CudaImageFeatures_EXPORT Footprint
{
  Matrix<double, 3> perIndex = Identity<double, 3>();
  Vec<double, 3>    first{};
  Vec<double, 3>    reach{};

  /** The part of `buffer` that `region` needs. Where that lies outside, it is the nearest edge, and so never empty. */
  [[nodiscard]] Box
  Of(const Box & region, const Box & buffer) const;

  /** No region of this size needs a larger part of a buffer of that size. */
  [[nodiscard]] Extent
  MostFor(const Extent & region, const Extent & buffer) const;
};
} // namespace itk::CudaFeatures::detail

#endif
