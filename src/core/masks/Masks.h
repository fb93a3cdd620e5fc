// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_masks_Masks_h
#define CudaImageFeatures_src_masks_Masks_h

#include "CudaImageFeatures/PixelSet.h"
#include "core/masks/Steps.h"

// The steps that morphology, components and distances share.
namespace itk::CudaFeatures::detail
{
/** Returns the pixels in a box of `input` whose values are in the set. */
[[nodiscard]] Mask
FindValues(const Processor & processor, const Volume & input, const Box & box, const PixelSet & values);

[[nodiscard]] inline PixelSet
ComplementOf(const PixelSet & values)
{
  return { values.lower, values.upper, !values.isComplement, values.rangeHoldsNaN };
}

/** Returns the pixels of a mask that touch one outside it. The border counts as outside along the first `borderAxes`.
 */
[[nodiscard]] Mask
FindContour(const Processor & processor, const Mask & mask, bool fullyConnected, unsigned int borderAxes = 0);

struct Layer
{
  const Mask & mask;
  PixelValue   value;
};

/** Gives each pixel the value of the first of at most three layers that holds it. The other pixels get `rest`, or else
 * the value in `base`, if that is not null. It has the output's type, and may be the output itself. */
void
Paint(const Processor &          processor,
      const std::vector<Layer> & layers,
      const PixelValue &         rest,
      const Volume *             base,
      const Volume &             output);

/** The same, with the rest as `values` says. */
void
Paint(const Processor &          processor,
      const std::vector<Layer> & layers,
      const MaskValues &         values,
      const Volume &             input,
      const Volume &             output);

/** Replaces each value with the sum of those before it. */
void
SumThoseBefore(const Processor & processor, std::uint32_t * values, int count);

void
ValidateSameType(const Volume & input, const Volume & output);
} // namespace itk::CudaFeatures::detail

#endif
