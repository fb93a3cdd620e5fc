// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_components_Components_h
#define CudaImageFeatures_src_components_Components_h

#include "CudaImageFeatures/PixelSet.h"
#include "core/masks/Steps.h"

namespace itk::CudaFeatures::detail
{
/** Keeps the components of `mask` that hold a seed, or with `keepsSeeded` off those that hold none. Both masks have one
 * box, and `seeds` receives the result. */
void
SelectComponents(const Processor & processor,
                 const Mask &      mask,
                 const Mask &      seeds,
                 bool              fullyConnected,
                 bool              keepsSeeded);

/** Numbers the components from 0, but skips the background. `*count` lies where the processor works. */
void
NumberComponents(const Processor &  processor,
                 const Mask &       mask,
                 bool               fullyConnected,
                 const PixelValue & background,
                 const Volume &     output,
                 std::uint32_t *    count);
} // namespace itk::CudaFeatures::detail

#endif
