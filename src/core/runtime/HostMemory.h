// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_HostMemory_h
#define CudaImageFeatures_src_HostMemory_h

#include "CudaImageFeatures/detail/Memory.h"

#include <istream>

namespace itk::CudaFeatures::detail
{
/** What Linux could lend without swapping, from the text of /proc/meminfo. It is 0 if that does not say. */
CudaImageFeatures_EXPORT std::size_t
                         AvailableHostBytes(std::istream && meminfo);

inline constexpr std::size_t HugePageBytes = std::size_t{ 2 } << 20;

/** One huge page, pinned unless the system refuses. Unlike cudaMallocHost, this clears the memory outside the driver's
 * lock, so that several threads can do it at once. */
std::shared_ptr<void>
AllocatePinnedPage();

/** Frees the buffers that are kept for reuse, and unpins the others. */
void
ReleaseHostMemory() noexcept;
} // namespace itk::CudaFeatures::detail

#endif
