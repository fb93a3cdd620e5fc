// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_TestHooks_h
#define CudaImageFeatures_detail_TestHooks_h

#include "CudaImageFeaturesExport.h"

#include <cstdint>

namespace itk::CudaFeatures::detail
{
/** Makes the `call`-th CUDA call from now fail with `status`, a cudaError_t that is cudaErrorUnknown by default; 0
 * disarms. Returns whether an earlier fault was still pending. */
CudaImageFeatures_EXPORT bool
InjectFault(std::int64_t call, int status = 999) noexcept;

/** Pretends that a texture holds at most this many texels; 0 restores the device's limit. */
CudaImageFeatures_EXPORT void
LimitTextureTexels(std::int64_t texels) noexcept;

/** Textures, streams and events that the module holds. */
CudaImageFeatures_EXPORT std::int64_t
                         CountLiveHandles() noexcept;
} // namespace itk::CudaFeatures::detail

#endif
