// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Launch_cuh
#define CudaImageFeatures_detail_Launch_cuh

#include "CudaImageFeatures/detail/Device.h"
#include "CudaImageFeatures/detail/Validation.h"

#include <cuda_runtime.h>

#include <limits>

namespace itk::CudaFeatures::detail
{
inline unsigned int
CheckedBlockCount(std::int64_t blocks)
{
  if (blocks > std::numeric_limits<int>::max())
  {
    throw Error("The image is too large for a CUDA grid.");
  }
  return static_cast<unsigned int>(blocks);
}

/** Queues a kernel, and reports a failure of this launch alone, whatever errors the caller has left pending. */
template <typename... TParameters>
void
LaunchKernel(void (*kernel)(TParameters...),
             dim3   blocks,
             dim3   threads,
             int    sharedBytes,
             Stream stream,
             const typename std::decay<TParameters>::type &... arguments)
{
  constexpr int SharedBytesWithoutOptIn = 48 * 1024;
  if (sharedBytes > SharedBytesWithoutOptIn)
  {
    // This always asks for the device's maximum, since a smaller value could undercut a launch on another thread.
    CheckStatus(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, CurrentDeviceLimits().sharedBytes),
      "cudaFuncSetAttribute");
  }
  void * addresses[] = { const_cast<void *>(static_cast<const void *>(&arguments))... };
  // The cast is for CUDA 12.0, whose template takes no function pointer.
  CheckStatus(cudaLaunchKernel(reinterpret_cast<const void *>(kernel), blocks, threads, addresses, sharedBytes, stream),
              "cudaLaunchKernel");
}
} // namespace itk::CudaFeatures::detail

#endif
