// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Check_h
#define CudaImageFeatures_src_Check_h

#include "CudaImageFeatures/detail/Device.h"

#include <cuda_runtime_api.h>

#include <string>

namespace itk::CudaFeatures::detail
{
/** The status that a test has asked the next CUDA call to fail with, or else success. */
cudaError_t
TakeInjectedFault() noexcept;

/** The error's text, name and number. */
std::string
Describe(cudaError_t status);

/** Whether the device and its driver cannot run the code in this build. */
bool
MeansNoKernels(cudaError_t status);

/** Throws an Error that names the call and the cause: an UnavailableError where the GPU has turned the work down. */
void
Check(cudaError_t status, const char * call);

/** Why this process must leave CUDA alone, or null: it has begun to exit, or it is the child of a fork. */
const char *
WhyCudaIsOffLimits() noexcept;

/** Call after CUDA has started, so that an exit is noticed before the runtime's own exit handlers run. */
void
WatchForExitAndFork();

/** Runs a call that gives something back. Destructors cannot throw, so a failure is dropped. */
template <typename TCall>
void
ReleaseQuietly(const TCall & call) noexcept // NOLINT(bugprone-exception-escape): as in CurrentContext.
{
  if (WhyCudaIsOffLimits() == nullptr && call() != cudaSuccess)
  {
    cudaGetLastError();
  }
}

template <typename TCall>
cudaError_t
UnlessInjected(const TCall & call)
{
  const cudaError_t fault = TakeInjectedFault();
  return fault != cudaSuccess ? fault : static_cast<cudaError_t>(call());
}
} // namespace itk::CudaFeatures::detail

/** The status of a CUDA call, for callers that expect some failures. */
#define ITK_CUDA_FEATURES_TRY(function, ...) \
  ::itk::CudaFeatures::detail::UnlessInjected([&] { return function(__VA_ARGS__); })

#define ITK_CUDA_FEATURES_CALL(function, ...) \
  ::itk::CudaFeatures::detail::Check(ITK_CUDA_FEATURES_TRY(function, __VA_ARGS__), #function)

#endif
