// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Memory_h
#define CudaImageFeatures_detail_Memory_h

#include "CudaImageFeatures/Error.h"

#include <memory>

namespace itk::CudaFeatures::detail
{
/** cudaMalloc gives this alignment in practice, and a texture needs it. */
inline constexpr std::size_t DeviceAlignment = 512;

/** Memory on the current device, counted against the limit. No work may be queued on it when it is given back.
 * \throws OutOfMemoryError */
CudaImageFeatures_EXPORT std::shared_ptr<void>
                         AllocateOnDevice(std::size_t bytes);

/** What the process may use: the machine's memory, or less under a container's or the shell's limit. */
CudaImageFeatures_EXPORT std::size_t
                         HostMemoryBytes();

/** Memory from `operator new[]` with no values: a buffer that FreeOnHost has kept, or else untouched huge pages where
 * the system has them. Null when there is none. */
CudaImageFeatures_EXPORT void *
AllocateOnHost(std::size_t bytes) noexcept;

/** Takes back a buffer of AllocateOnHost, and returns false for any other. */
CudaImageFeatures_EXPORT bool
FreeOnHost(void * buffer) noexcept;

/** Unpins and forgets a buffer of AllocateOnHost, whose new owner will `delete[]` it. */
CudaImageFeatures_EXPORT void
DisownOnHost(void * buffer) noexcept;

// These return null for a buffer that is not pinned, and otherwise a lease that keeps it so through
// ReleaseCachedMemory.

CudaImageFeatures_EXPORT std::shared_ptr<void>
                         LeaseIfPinned(const void * buffer);

/** Pinning costs more than one transfer saves, so it waits for the second call on a large buffer of AllocateOnHost. */
CudaImageFeatures_EXPORT std::shared_ptr<void>
                         PinIfWrittenBefore(void * buffer);
} // namespace itk::CudaFeatures::detail

#endif
