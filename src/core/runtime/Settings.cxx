// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/detail/Immortal.h"
#include "core/runtime/Counters.h"
#include "core/runtime/DeviceMemory.h"
#include "core/runtime/Environment.h"

#include <cstdlib>
#include <mutex>
#include <optional>

namespace itk::CudaFeatures
{
namespace
{
/** A value that comes from the environment at first use, unless it was set before. */
template <typename T>
class Setting
{
public:
  void
  Set(T value)
  {
    const std::lock_guard lock(m_Mutex);
    m_Value = value;
  }

  T
  Get(const char * variable, T (*parse)(const char *, const char *))
  {
    const std::lock_guard lock(m_Mutex);
    if (!m_Value)
    {
      m_Value = parse(variable, std::getenv(variable));
    }
    return *m_Value;
  }

private:
  std::mutex       m_Mutex;
  std::optional<T> m_Value;
};

struct Settings
{
  Setting<bool>        requireGPU;
  Setting<bool>        trace;
  Setting<std::size_t> memoryLimit;
};
} // namespace

void
SetRequireGPU(bool require)
{
  detail::Immortal<Settings>().requireGPU.Set(require);
}

bool
GetRequireGPU()
{
  return detail::Immortal<Settings>().requireGPU.Get("ITK_CUDA_FEATURES_REQUIRE_GPU", detail::ParseSwitch);
}

void
SetTrace(bool trace)
{
  detail::Immortal<Settings>().trace.Set(trace);
}

bool
GetTrace()
{
  return detail::Immortal<Settings>().trace.Get("ITK_CUDA_FEATURES_TRACE", detail::ParseSwitch);
}

void
SetMemoryLimitInBytes(std::size_t bytes)
{
  detail::Immortal<Settings>().memoryLimit.Set(bytes);
  if (detail::GetCounters().deviceBytes > bytes)
  {
    detail::FreeCachedDeviceMemory();
  }
}

std::size_t
GetMemoryLimitInBytes()
{
  return detail::Immortal<Settings>().memoryLimit.Get("ITK_CUDA_FEATURES_MEMORY_LIMIT", detail::ParseMebibytes);
}
} // namespace itk::CudaFeatures
