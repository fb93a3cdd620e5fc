// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Check_h
#define CudaImageFeatures_src_Check_h

#include "CudaImageFeatures/detail/Device.h"

#include <cuda_runtime_api.h>

#include <string>

namespace itk::CudaFeatures::detail
{
/** Whether a test has asked for the next CUDA call to fail. */
bool
TakeInjectedFault() noexcept;

/** The error's text, name and number. */
std::string
Describe(cudaError_t status);

/** Throws an Error that names the call and the cause. */
void
Check(cudaError_t status, const char * call);

/** True once the process has begun to exit, when CUDA may be gone and must be left alone. */
bool
IsExiting() noexcept;

/** Call after CUDA has started, so that IsExiting() turns true before the runtime's own exit handlers run. */
void
WatchForExit();

/** Runs a call that gives something back. Destructors cannot throw, so a failure is dropped. */
template <typename TCall>
void
ReleaseQuietly(const TCall & call) noexcept
{
  if (!IsExiting() && call() != cudaSuccess)
  {
    cudaGetLastError();
  }
}
} // namespace itk::CudaFeatures::detail

/** The status of a CUDA call, for callers that expect some failures. */
#define ITK_CUDA_FEATURES_TRY(function, ...) \
  (::itk::CudaFeatures::detail::TakeInjectedFault() ? cudaErrorUnknown : function(__VA_ARGS__))

#define ITK_CUDA_FEATURES_CALL(function, ...) \
  ::itk::CudaFeatures::detail::Check(ITK_CUDA_FEATURES_TRY(function, __VA_ARGS__), #function)

#endif
