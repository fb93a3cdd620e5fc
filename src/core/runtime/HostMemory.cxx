// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/HostMemory.h"

#include "CudaImageFeatures/Geometry.h"
#include "CudaImageFeatures/detail/Immortal.h"
#include "core/runtime/Check.h"
#include "core/runtime/Counters.h"

#include <map>
#include <mutex>
#include <new>

#ifdef __linux__
#  include <sys/mman.h>
#endif

namespace itk::CudaFeatures::detail
{
namespace
{
/** Smaller buffers come from the heap, where they share pages with other objects. */
constexpr std::size_t LeastPinnedBytes = std::size_t{ 32 } << 20;
constexpr std::size_t MostPinnedBytes = std::size_t{ 16 } << 30;

class Registration
{
public:
  Registration(void * buffer, std::size_t bytes)
    : m_Buffer(buffer)
    , m_Bytes(bytes)
  {
    const cudaError_t status = ITK_CUDA_FEATURES_TRY(cudaHostRegister, buffer, bytes, cudaHostRegisterPortable);
    // Pinning only saves time, so a system that will not do it is no error.
    if (status == cudaErrorMemoryAllocation || status == cudaErrorHostMemoryAlreadyRegistered ||
        status == cudaErrorNotSupported || status == cudaErrorInvalidValue || status == cudaErrorOperatingSystem)
    {
      cudaGetLastError();
      m_Bytes = 0;
      return;
    }
    Check(status, "cudaHostRegister");
    GetCounters().pinnedBytes += bytes;
  }

  ~Registration()
  {
    if (m_Bytes > 0)
    {
      ReleaseQuietly([this] { return cudaHostUnregister(m_Buffer); });
      GetCounters().pinnedBytes -= m_Bytes;
    }
  }

  Registration(const Registration &) = delete;
  Registration &
  operator=(const Registration &) = delete;

  /** 0 when pinning was refused. */
  [[nodiscard]] std::size_t
  Bytes() const
  {
    return m_Bytes;
  }

private:
  void *      m_Buffer;
  std::size_t m_Bytes;
};

struct Registrations
{
  std::mutex                                      mutex;
  std::map<void *, std::shared_ptr<Registration>> byBuffer;
};
} // namespace

void *
AllocateOnHost(std::size_t bytes) noexcept
{
  void * buffer = ::operator new[](bytes, std::nothrow);
#ifdef MADV_HUGEPAGE
  // First touches of small pages would take longer than the transfer.
  constexpr std::size_t HugePage = std::size_t{ 2 } << 20;
  void *                aligned = buffer;
  if (buffer != nullptr && std::align(HugePage, HugePage, aligned, bytes) != nullptr)
  {
    madvise(aligned, bytes / HugePage * HugePage, MADV_HUGEPAGE);
  }
#endif
  return buffer;
}

std::shared_ptr<void>
Pin(void * buffer, std::size_t bytes)
{
  if (bytes < LeastPinnedBytes)
  {
    return nullptr;
  }
  auto &                registrations = Immortal<Registrations>();
  const std::lock_guard lock(registrations.mutex);
  auto                  found = registrations.byBuffer.find(buffer);
  if (found == registrations.byBuffer.end())
  {
    if (GetCounters().pinnedBytes + bytes > MostPinnedBytes)
    {
      return nullptr;
    }
    found = registrations.byBuffer.emplace(buffer, std::make_shared<Registration>(buffer, bytes)).first;
  }
  return found->second->Bytes() >= bytes ? found->second : nullptr;
}

void
Unpin(void * buffer) noexcept
{
  auto &                registrations = Immortal<Registrations>();
  const std::lock_guard lock(registrations.mutex);
  registrations.byBuffer.erase(buffer);
}

void
UnpinAll() noexcept
{
  auto &                registrations = Immortal<Registrations>();
  const std::lock_guard lock(registrations.mutex);
  registrations.byBuffer.clear();
}
} // namespace itk::CudaFeatures::detail
