// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_masks_Steps_h
#define CudaImageFeatures_src_masks_Steps_h

#include "core/execution/Processing.h"
#include "core/masks/Bits.h"

// How the steps of an algorithm on masks get their volumes and their memory, on either kind of processor.
namespace itk::CudaFeatures::detail
{
/** All volumes are where the processor works, with boxes that count from the output's start. */
using Steps = std::function<void(const Processor &, const std::vector<Volume> & inputs, const Volume & output)>;

/** Runs steps whose result depends on no pixel further away than `reach`. They take the input's box for the image. */
void
RunInPieces(const Processor & processor,
            const Volume &    input,
            const Volume &    output,
            const Extent &    reach,
            const Steps &     steps);

/** Runs steps that need all of the output's box at once. An output with no data gives only that box. */
void
RunWhole(const Processor & processor, const std::vector<Volume> & inputs, const Volume & output, const Steps & steps);

[[nodiscard]] Rows
RowsOf(const Box & box);

[[nodiscard]] Mask
AllocateMask(const Processor & processor, const Box & box);

[[nodiscard]] Box
Grown(const Box & box, const Extent & radius);
} // namespace itk::CudaFeatures::detail

#endif
