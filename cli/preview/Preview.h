// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Preview_h
#define CudaImageFeatures_cli_Preview_h

#include "Raster.h"

namespace cli
{
/** How a result is best shown. */
enum class Look
{
  /** The middle ones. */
  Slices,
  /** The largest value along each line, for vessels. */
  Projections,
  /** Marks over the input's middle slices. */
  Edges,
  /** Dots over the slices that have the most. */
  Points
};

/** A colour picture of three orthogonal views at their true aspect, the input's above the result's; of a 2D image, the
 * two side by side. Scalars are grey, and the sizes of the first three components are red, green and blue. */
Raster
MakePreview(const Raster & input, const Raster & result, Look look);
} // namespace cli

#endif
