// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_HostMemory_h
#define CudaImageFeatures_src_HostMemory_h

#include "CudaImageFeatures/detail/Memory.h"

namespace itk::CudaFeatures::detail
{
/** Frees the buffers that are kept for reuse, and unpins the others. */
void
ReleaseHostMemory() noexcept;
} // namespace itk::CudaFeatures::detail

#endif
