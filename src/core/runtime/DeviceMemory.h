// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_DeviceMemory_h
#define CudaImageFeatures_src_DeviceMemory_h

#include "CudaImageFeatures/detail/Memory.h"

namespace itk::CudaFeatures::detail
{
/** What the memory limit leaves, counting cached blocks as free. */
std::size_t
BytesLeftUnderLimit();

void
FreeCachedDeviceMemory() noexcept;

void
ResetPeakDeviceBytes() noexcept;
} // namespace itk::CudaFeatures::detail

#endif
