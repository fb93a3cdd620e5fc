// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/Check.h"

#include "CudaImageFeatures/detail/TestHooks.h"

#include <atomic>
#include <cstdlib>

namespace itk::CudaFeatures::detail
{
namespace
{
std::atomic<std::int64_t> callsUntilFault{ 0 };
std::atomic<bool>         exiting{ false };
} // namespace

bool
InjectFault(std::int64_t call) noexcept
{
  return callsUntilFault.exchange(call) > 0;
}

bool
TakeInjectedFault() noexcept
{
  return callsUntilFault.load(std::memory_order_relaxed) > 0 && callsUntilFault.fetch_sub(1) == 1;
}

std::string
Describe(cudaError_t status)
{
  return std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + ", " + std::to_string(status) +
         ')';
}

void
Check(cudaError_t status, const char * call)
{
  if (status != cudaSuccess)
  {
    // Cleared, or the caller's next cudaGetLastError() would report it again.
    cudaGetLastError();
    throw Error(std::string(call) + " failed: " + Describe(status));
  }
}

void
CheckStatus(int status, const char * call)
{
  Check(TakeInjectedFault() ? cudaErrorUnknown : static_cast<cudaError_t>(status), call);
}

bool
IsExiting() noexcept
{
  return exiting;
}

void
WatchForExit()
{
  [[maybe_unused]] static const int registered = std::atexit([] { exiting = true; });
}
} // namespace itk::CudaFeatures::detail
