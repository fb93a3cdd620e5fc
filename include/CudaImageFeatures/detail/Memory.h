// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Memory_h
#define CudaImageFeatures_detail_Memory_h

#include "CudaImageFeatures/Error.h"

#include <memory>

namespace itk::CudaFeatures::detail
{
/** What cudaMalloc gives in practice, and what a texture needs. */
inline constexpr std::size_t DeviceAlignment = 512;

/** Memory on the current device, counted against the limit. No work may be queued on it when it is given back.
 * \throws OutOfMemoryError */
CudaImageFeatures_EXPORT std::shared_ptr<void>
                         AllocateOnDevice(std::size_t bytes);

/** Untouched memory from `operator new[]`, on huge pages where the system has them; null when there is none. */
CudaImageFeatures_EXPORT void *
AllocateOnHost(std::size_t bytes) noexcept;

/** Pins a host buffer until Unpin, which must come before it is freed. Returns null where pinning does not pay or is
 * refused, and otherwise a lease that keeps the buffer pinned through ReleaseCachedMemory. */
CudaImageFeatures_EXPORT std::shared_ptr<void>
                         Pin(void * buffer, std::size_t bytes);

CudaImageFeatures_EXPORT void
Unpin(void * buffer) noexcept;
} // namespace itk::CudaFeatures::detail

#endif
