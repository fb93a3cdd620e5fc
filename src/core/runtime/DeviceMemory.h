// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_DeviceMemory_h
#define CudaImageFeatures_src_DeviceMemory_h

#include "CudaImageFeatures/detail/Memory.h"

#include <optional>

namespace itk::CudaFeatures::detail
{
/** What the memory limit leaves, counting cached blocks as free. */
std::size_t
BytesLeftUnderLimit();

struct BlockTexture
{
  unsigned long long texture;
  /** The texture starts this far before the address that was asked for. */
  std::int64_t bytesBefore;
};

/** The texture over the whole block that holds `address`, if that came from AllocateOnDevice and a texture can span it.
 * It lasts as long as the block. Making one takes a lock of the driver, for which lanes would otherwise queue at each
 * piece. */
std::optional<BlockTexture>
TextureOfBlockAt(const void * address);

void
FreeCachedDeviceMemory() noexcept;

void
ResetPeakDeviceBytes() noexcept;
} // namespace itk::CudaFeatures::detail

#endif
