// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/Check.h"

#include "CudaImageFeatures/detail/TestHooks.h"

#include <atomic>
#include <cstdlib>

#ifndef _WIN32
#  include <pthread.h>
#endif

namespace itk::CudaFeatures::detail
{
namespace
{
std::atomic<std::int64_t> callsUntilFault{ 0 };
std::atomic<int>          faultStatus{ cudaErrorUnknown };
std::atomic<const char *> whyOffLimits{ nullptr };
} // namespace

bool
InjectFault(std::int64_t call, int status) noexcept
{
  faultStatus = status;
  return callsUntilFault.exchange(call) > 0;
}

cudaError_t
TakeInjectedFault() noexcept
{
  const bool due = callsUntilFault.load(std::memory_order_relaxed) > 0 && callsUntilFault.fetch_sub(1) == 1;
  return due ? static_cast<cudaError_t>(faultStatus.load()) : cudaSuccess;
}

std::string
Describe(cudaError_t status)
{
  return std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + ", " + std::to_string(status) +
         ')';
}

bool
MeansNoKernels(cudaError_t status)
{
  return status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
         status == cudaErrorInvalidPtx || status == cudaErrorJitCompilerNotFound ||
         status == cudaErrorUnsupportedPtxVersion || status == cudaErrorJitCompilationDisabled;
}

void
Check(cudaError_t status, const char * call)
{
  if (status == cudaSuccess)
  {
    return;
  }
  // The error is cleared, or the caller's next cudaGetLastError() would report it again.
  cudaGetLastError();
  const std::string message = std::string(call) + " failed: " + Describe(status);
  if (MeansNoKernels(status) || status == cudaErrorMemoryAllocation || status == cudaErrorDevicesUnavailable ||
      status == cudaErrorDeviceAlreadyInUse || status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
      status == cudaErrorInitializationError)
  {
    throw UnavailableError(message);
  }
  throw Error(message);
}

void
CheckStatus(int status, const char * call)
{
  Check(UnlessInjected([status] { return status; }), call);
}

const char *
WhyCudaIsOffLimits() noexcept
{
  return whyOffLimits;
}

void
WatchForExitAndFork()
{
  [[maybe_unused]] static const int atExit = std::atexit([] { whyOffLimits = "the process is exiting"; });
#ifndef _WIN32
  [[maybe_unused]] static const int atFork =
    pthread_atfork(nullptr, nullptr, [] { whyOffLimits = "this process is a fork of one that had started CUDA"; });
#endif
}
} // namespace itk::CudaFeatures::detail
