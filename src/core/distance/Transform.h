// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_distance_Transform_h
#define CudaImageFeatures_src_distance_Transform_h

#include "CudaImageFeatures/Distance.h"
#include "core/masks/Steps.h"

namespace itk::CudaFeatures::detail
{
/** Fills a volume of float or double with the distances to `target`, as the parameters say. They have a sign if
 * `inside` is not null. The volume and the masks have one box. */
void
FindDistances(const Processor &             processor,
              const DistanceMapParameters & parameters,
              const Mask &                  target,
              const Mask *                  inside,
              const Volume &                output);

/** Throws unless the spacing is positive, and the squares of all distances are far from the limits of a float. */
void
ValidateDistances(const Vec<double, 3> & spacing, const Extent & size);
} // namespace itk::CudaFeatures::detail

#endif
