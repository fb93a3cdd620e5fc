// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/DeviceMemory.h"

#include "CudaImageFeatures/detail/Immortal.h"
#include "core/runtime/Handles.h"
#include "core/runtime/HostMemory.h"

#include <algorithm>
#include <fstream>
#include <list>
#include <mutex>

namespace itk::CudaFeatures::detail
{
namespace
{
/** The cache keeps at most the device's memory over this. */
constexpr std::size_t CacheDivisor = 4;
/** Left free for streams, textures and the kernels that CUDA loads at their first use. */
constexpr std::size_t HeadroomBytes = std::size_t{ 64 } << 20;
constexpr std::size_t MostCachedBlocks = 32;

struct Block
{
  int                         device;
  void *                      pointer;
  std::size_t                 bytes;
  Context                     context = nullptr;
  std::optional<OwnedTexture> texture = std::nullopt;
};

/** Keeps recently used blocks, since cudaMalloc is slow and cudaFree waits for the whole device. */
class Pool
{
public:
  std::shared_ptr<void>
  Allocate(std::size_t bytes)
  {
    const int         device = ResolveDevice(CurrentDevice);
    const std::size_t limit = GetMemoryLimitInBytes();
    std::unique_lock  lock(m_Mutex);
    if (bytes > Left(limit))
    {
      throw OutOfMemoryError(bytes, Left(limit));
    }
    // Under a limit, a larger block would take room that the caller's plan counts on.
    const std::size_t most = limit == NoMemoryLimit ? bytes + bytes / 4 : bytes;
    auto              block = std::find_if(m_Cached.begin(), m_Cached.end(), [&](const Block & b) {
      return b.device == device && b.bytes >= bytes && b.bytes <= most;
    });
    if (block != m_Cached.end())
    {
      m_CachedBytes -= block->bytes;
      m_InUse.splice(m_InUse.begin(), m_Cached, block);
    }
    else
    {
      Trim(Left(limit) - bytes);
      std::list<Block> fresh;
      fresh.push_back({ device, nullptr, bytes });
      fresh.front().pointer = Malloc(bytes);
      fresh.front().context = CurrentContext();
      m_InUse.splice(m_InUse.begin(), fresh);
    }
    block = m_InUse.begin();
    m_BytesInUse += block->bytes;
    GetCounters().peakDeviceBytes = std::max<std::uint64_t>(GetCounters().peakDeviceBytes, m_BytesInUse);
    Trim(Left(limit));
    lock.unlock();
    return { block->pointer, [this, block](void *) { GiveBack(block); } };
  }

  std::optional<BlockTexture>
  TextureAt(const void * address)
  {
    const auto offsetIn = [address](const Block & block) {
      return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(block.pointer);
    };
    const Context         context = CurrentContext();
    const DeviceLimits    limits = CurrentDeviceLimits();
    const std::lock_guard lock(m_Mutex);
    const auto            block = std::find_if(
      m_InUse.begin(), m_InUse.end(), [&](const Block & b) { return offsetIn(b) < b.bytes && b.context == context; });
    if (block == m_InUse.end() || static_cast<std::int64_t>(block->bytes / sizeof(uint4)) > limits.textureTexels ||
        reinterpret_cast<std::uintptr_t>(block->pointer) % limits.textureAlignment != 0)
    {
      return std::nullopt;
    }
    if (!block->texture)
    {
      block->texture = MakeTexture(block->pointer, block->bytes / sizeof(uint4) * sizeof(uint4));
    }
    return BlockTexture{ block->texture->Get(), static_cast<std::int64_t>(offsetIn(*block)) };
  }

  std::size_t
  BytesLeft()
  {
    const std::size_t     limit = GetMemoryLimitInBytes();
    const std::lock_guard lock(m_Mutex);
    return Left(limit);
  }

  void
  FreeCached()
  {
    const std::lock_guard lock(m_Mutex);
    Trim(0);
  }

  void
  ResetPeak()
  {
    const std::lock_guard lock(m_Mutex);
    GetCounters().peakDeviceBytes = m_BytesInUse;
  }

private:
  [[nodiscard]] std::size_t
  Left(std::size_t limit) const
  {
    return limit - std::min(limit, m_BytesInUse);
  }

  std::size_t
  AvailableOnDevice()
  {
    std::size_t available = 0;
    std::size_t total = 0;
    ITK_CUDA_FEATURES_CALL(cudaMemGetInfo, &available, &total);
    int isIntegrated = 0;
    ITK_CUDA_FEATURES_CALL(cudaDeviceGetAttribute, &isIntegrated, cudaDevAttrIntegrated, ResolveDevice(CurrentDevice));
    if (isIntegrated != 0)
    {
      // Such a GPU shares the host's memory, and the driver counts the page cache as used.
      available = std::max(available, AvailableHostBytes(std::ifstream("/proc/meminfo")));
    }
    m_MostCachedBytes = total / CacheDivisor;
    return available - std::min(available, HeadroomBytes);
  }

  /** Asks first, since under WSL2 and on Jetson cudaMalloc does not fail, but takes from the host. */
  void *
  Malloc(std::size_t bytes)
  {
    std::size_t available = AvailableOnDevice();
    if (bytes > available && !m_Cached.empty())
    {
      Trim(0);
      available = AvailableOnDevice();
    }
    void *            pointer = nullptr;
    const cudaError_t status =
      bytes > available ? cudaErrorMemoryAllocation : ITK_CUDA_FEATURES_TRY(cudaMalloc, &pointer, bytes);
    if (status == cudaErrorMemoryAllocation)
    {
      cudaGetLastError();
      throw OutOfMemoryError(bytes, std::min(available, AvailableOnDevice()));
    }
    Check(status, "cudaMalloc");
    GetCounters().deviceBytes += bytes;
    return pointer;
  }

  void
  GiveBack(std::list<Block>::iterator block)
  {
    const std::lock_guard lock(m_Mutex);
    m_BytesInUse -= block->bytes;
    m_CachedBytes += block->bytes;
    // A block too large to keep goes to the end, so that it does not push the others out first.
    m_Cached.splice(block->bytes > m_MostCachedBytes ? m_Cached.end() : m_Cached.begin(), m_InUse, block);
    Trim(m_MostCachedBytes);
  }

  void
  Trim(std::size_t bytesToKeep)
  {
    while (m_CachedBytes > bytesToKeep || m_Cached.size() > MostCachedBlocks)
    {
      const Block oldest = std::move(m_Cached.back());
      m_Cached.pop_back();
      ReleaseIn(oldest.context, [&oldest] { return cudaFree(oldest.pointer); });
      m_CachedBytes -= oldest.bytes;
      GetCounters().deviceBytes -= oldest.bytes;
    }
  }

  std::mutex       m_Mutex;
  std::list<Block> m_InUse;
  /** The most recently used one comes first. */
  std::list<Block> m_Cached;
  std::size_t      m_BytesInUse = 0;
  std::size_t      m_CachedBytes = 0;
  std::size_t      m_MostCachedBytes = 0;
};
} // namespace

std::shared_ptr<void>
AllocateOnDevice(std::size_t bytes)
{
  return Immortal<Pool>().Allocate(bytes);
}

std::size_t
BytesLeftUnderLimit()
{
  return Immortal<Pool>().BytesLeft();
}

std::optional<BlockTexture>
TextureOfBlockAt(const void * address)
{
  return Immortal<Pool>().TextureAt(address);
}

void
FreeCachedDeviceMemory() noexcept
{
  Immortal<Pool>().FreeCached();
}

void
ResetPeakDeviceBytes() noexcept
{
  Immortal<Pool>().ResetPeak();
}
} // namespace itk::CudaFeatures::detail
