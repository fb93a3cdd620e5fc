// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Median_h
#define CudaImageFeatures_Median_h

#include "CudaImageFeatures/LaunchFilter.h"

namespace itk::CudaFeatures
{
/** MedianImageFilter, for LaunchFilter: the median of a box. The time grows slowly with the box up to a radius of 5,
 * and then steeply. */
struct MedianParameters
{
  unsigned int dimension;
  /** The third radius is used only in 3D. */
  Extent radius{ 1, 1, 1 };
  /** The result beside a NaN is undefined, as in ITK, unless this makes it NaN. */
  bool propagatesNaN = false;
};

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor & executor, const MedianParameters & parameters, const Volume & input, const Volume & output);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
