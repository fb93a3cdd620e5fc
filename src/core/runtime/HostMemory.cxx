// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/HostMemory.h"

#include "CudaImageFeatures/Geometry.h"
#include "CudaImageFeatures/detail/Immortal.h"
#include "core/runtime/Context.h"
#include "core/runtime/Counters.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <list>
#include <map>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#ifdef _WIN32
#  define NOMINMAX
#  include <windows.h>
#else
#  include <sys/mman.h>
#  include <sys/resource.h>
#  include <unistd.h>
#endif

namespace itk::CudaFeatures::detail
{
namespace
{
/** Smaller buffers come from the heap, where they share pages with other objects. */
constexpr std::size_t LeastPinnedBytes = std::size_t{ 32 } << 20;
/** The host's memory over the first of these may be pinned, and over the second may be kept for reuse. */
constexpr std::size_t PinnedDivisor = 4;
constexpr std::size_t KeptDivisor = 8;
constexpr std::size_t MostKeptBuffers = 16;
/** The heap reuses smaller ones by itself. */
constexpr std::size_t LeastKeptBytes = std::size_t{ 256 } << 10;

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
      FinishAllDevices(); // A copy that the buffer's owner has queued may still be reading it.
      ReleaseIn(m_Context, [this] { return cudaHostUnregister(m_Buffer); });
      GetCounters().pinnedBytes -= m_Bytes;
    }
  }

  Registration(const Registration &) = delete;
  Registration &
  operator=(const Registration &) = delete;

  /** Returns 0 if pinning was refused. */
  [[nodiscard]] std::size_t
  Bytes() const
  {
    return m_Bytes;
  }

private:
  void *      m_Buffer;
  std::size_t m_Bytes;
  Context     m_Context = CurrentContext();
};

struct Buffer
{
  void *      memory;
  std::size_t bytes;
  bool        written = false;
  /** This is null until pinning has been tried. */
  std::shared_ptr<Registration> registration = nullptr;

  [[nodiscard]] std::shared_ptr<void>
  Lease() const
  {
    return registration && registration->Bytes() > 0 ? registration : nullptr;
  }
};

/** First touches of small pages would take longer than the transfer. */
void
PreferHugePages([[maybe_unused]] void * buffer, [[maybe_unused]] std::size_t bytes) noexcept
{
#ifdef MADV_HUGEPAGE
  if (buffer != nullptr && std::align(HugePageBytes, HugePageBytes, buffer, bytes) != nullptr)
  {
    madvise(buffer, bytes / HugePageBytes * HugePageBytes, MADV_HUGEPAGE);
  }
#endif
}

void *
NewPages(std::size_t bytes) noexcept
{
  void * buffer = ::operator new[](bytes, std::nothrow);
  PreferHugePages(buffer, bytes);
  return buffer;
}

struct PinnedPage
{
  static constexpr std::align_val_t Alignment{ HugePageBytes };

  std::unique_ptr<void, void (*)(void *)> memory{ ::operator new(HugePageBytes, Alignment),
                                                  [](void * page) { ::operator delete(page, Alignment); } };
  std::optional<Registration>             registration;
};

/** Keeps freed buffers, pinned or not, since touching new pages takes as long as filling them. */
struct Pool
{
  std::mutex                     mutex;
  std::map<const void *, Buffer> inUse;
  /** The most recently freed one comes first. */
  std::list<Buffer> kept;
  std::size_t       keptBytes = 0;

  void
  Trim(std::size_t bytesToKeep)
  {
    for (; keptBytes > bytesToKeep || kept.size() > MostKeptBuffers; kept.pop_back())
    {
      keptBytes -= kept.back().bytes;
      kept.back().registration = nullptr;
      ::operator delete[](kept.back().memory);
    }
  }
};

std::size_t
AskForHostMemory()
{
#ifdef _WIN32
  MEMORYSTATUSEX status{ sizeof(MEMORYSTATUSEX) };
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
#else
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  for (const char * path : { "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes" })
  {
    if (std::size_t limit = 0; std::ifstream(path) >> limit)
    {
      bytes = std::min(bytes, limit);
    }
  }
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? std::min<std::size_t>(bytes, limit.rlim_cur) : bytes;
#endif
}
} // namespace

std::size_t
HostMemoryBytes()
{
  static const std::size_t bytes = AskForHostMemory();
  return bytes;
}

std::size_t
AvailableHostBytes(std::istream && meminfo)
{
  for (std::string name; meminfo >> name;)
  {
    if (std::size_t kibibytes = 0; name == "MemAvailable:" && meminfo >> kibibytes)
    {
      return kibibytes << 10;
    }
  }
  return 0;
}

std::shared_ptr<void>
AllocatePinnedPage()
{
  const auto page = std::make_shared<PinnedPage>();
  void *     memory = page->memory.get();
  PreferHugePages(memory, HugePageBytes);
  std::memset(memory, 0, HugePageBytes);
  page->registration.emplace(memory, HugePageBytes);
  return { page, memory };
}

void *
AllocateOnHost(std::size_t bytes) noexcept
{
  auto &           pool = Immortal<Pool>();
  std::unique_lock lock(pool.mutex);
  const auto       found = std::find_if(pool.kept.begin(), pool.kept.end(), [bytes](const Buffer & kept) {
    return kept.bytes >= bytes && kept.bytes - bytes <= bytes / 4;
  });
  Buffer           buffer{ nullptr, bytes };
  if (found != pool.kept.end())
  {
    buffer = std::move(*found);
    pool.keptBytes -= buffer.bytes;
    pool.kept.erase(found);
  }
  else if ((buffer.memory = NewPages(bytes)) == nullptr)
  {
    pool.Trim(0);
    buffer.memory = NewPages(bytes);
  }
  if (buffer.memory != nullptr)
  {
    pool.inUse.insert_or_assign(buffer.memory, buffer);
  }
  lock.unlock();
  // An asynchronous copy from ordinary memory has read it on return, so its last owner may have freed it at once. From
  // pinned memory that copy may not have begun.
  if (buffer.Lease())
  {
    FinishAllDevices();
  }
  return buffer.memory;
}

bool
FreeOnHost(void * buffer) noexcept
{
  auto &                pool = Immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  auto                  node = pool.inUse.extract(buffer);
  if (node.empty())
  {
    return false;
  }
  const std::size_t bytes = node.mapped().bytes;
  const std::size_t most = HostMemoryBytes() / KeptDivisor;
  if (bytes < LeastKeptBytes || bytes > most)
  {
    node = {};
    ::operator delete[](buffer);
    return true;
  }
  pool.keptBytes += bytes;
  pool.kept.push_front(std::move(node.mapped()));
  pool.Trim(most);
  return true;
}

void
DisownOnHost(void * buffer) noexcept
{
  auto &                pool = Immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  pool.inUse.erase(buffer);
}

std::shared_ptr<void>
LeaseIfPinned(const void * buffer)
{
  auto &                pool = Immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  const auto            found = pool.inUse.find(buffer);
  return found == pool.inUse.end() ? nullptr : found->second.Lease();
}

std::shared_ptr<void>
PinIfWrittenBefore(void * buffer)
{
  auto &                pool = Immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  const auto            found = pool.inUse.find(buffer);
  if (found == pool.inUse.end())
  {
    return nullptr;
  }
  Buffer & known = found->second;
  if (std::exchange(known.written, true) && !known.registration && known.bytes >= LeastPinnedBytes &&
      GetCounters().pinnedBytes + known.bytes <= HostMemoryBytes() / PinnedDivisor)
  {
    known.registration = std::make_shared<Registration>(buffer, known.bytes);
  }
  return known.Lease();
}

void
ReleaseHostMemory() noexcept
{
  auto &                pool = Immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  pool.Trim(0);
  for (auto & entry : pool.inUse)
  {
    entry.second.registration = nullptr;
  }
}
} // namespace itk::CudaFeatures::detail
