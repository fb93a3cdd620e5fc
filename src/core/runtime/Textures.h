// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Textures_h
#define CudaImageFeatures_src_Textures_h

#include "CudaImageFeatures/Types.h"

#include <functional>

namespace itk::CudaFeatures::detail
{
/** Calls `launch` with a texture of 16-byte texels that holds these bytes of device memory, and with the number of
 * bytes that it holds before them. It outlives what `launch` queues on `stream`. */
void
LaunchWithTexture(const void *                                                  texels,
                  std::size_t                                                   bytes,
                  Stream                                                        stream,
                  const std::function<void(unsigned long long, std::int64_t)> & launch);

/** Waits for the kernels of every texture, on every device, and destroys all that no graph holds. */
void
DestroyAllTextures();
} // namespace itk::CudaFeatures::detail

#endif
