// SPDX-License-Identifier: Apache-2.0
#include "core/execution/Lane.h"

#include "CudaImageFeatures/detail/Immortal.h"
#include "core/runtime/HostMemory.h"

#include <algorithm>
#include <mutex>

namespace itk::CudaFeatures::detail
{
namespace
{
/** A staging buffer stays in a core's cache. Below half of this size, the calls cost more than that saves. */
constexpr std::size_t StagingBytes = HugePageBytes / 2;
/** This limits the lanes of all updates together. Past it, each further update gets one lane. */
constexpr int         MostLanesInUse = 32;
constexpr std::size_t MostIdleLanes = 16;

struct LanePool
{
  LanePool() { idle.reserve(MostIdleLanes + MostLanesInUse); }

  std::mutex mutex;
  /** The most recently used one comes last. */
  std::vector<std::unique_ptr<Lane>> idle;
  int                                inUse = 0;
};

std::size_t
TotalBytes(const std::vector<Strip> & strips)
{
  std::size_t bytes = 0;
  for (const Strip & strip : strips)
  {
    bytes += strip.bytes * strip.count;
  }
  return bytes;
}
} // namespace

void
CopyDirectly(void * volume, const std::vector<Strip> & strips, void * compact, bool toCompact, Stream stream)
{
  auto *                next = static_cast<char *>(compact);
  constexpr std::size_t LargestPitch = std::numeric_limits<int>::max();
  for (const Strip & strip : strips)
  {
    const std::size_t runsAtOnce = strip.pitch <= LargestPitch ? strip.count : 1;
    for (std::size_t run = 0; run < strip.count; run += runsAtOnce)
    {
      char *       strided = static_cast<char *>(volume) + strip.offset + run * strip.pitch;
      char *       to = toCompact ? next : strided;
      const char * from = toCompact ? strided : next;
      if (runsAtOnce == 1)
      {
        ITK_CUDA_FEATURES_CALL(cudaMemcpyAsync, to, from, strip.bytes, cudaMemcpyDefault, stream);
      }
      else
      {
        ITK_CUDA_FEATURES_CALL(cudaMemcpy2DAsync,
                               to,
                               toCompact ? strip.bytes : strip.pitch,
                               from,
                               toCompact ? strip.pitch : strip.bytes,
                               strip.bytes,
                               runsAtOnce,
                               cudaMemcpyDefault,
                               stream);
      }
      next += strip.bytes * runsAtOnce;
    }
  }
}

Lane::Staging &
Lane::NextStaging()
{
  if (!m_Pinned)
  {
    m_Pinned = AllocatePinnedPage();
    m_Staging[0].memory = m_Pinned.get();
    m_Staging[1].memory = static_cast<char *>(m_Pinned.get()) + StagingBytes;
  }
  return m_Staging[m_Turn++ % m_Staging.size()];
}

void
Lane::Load(const Volume & volume, const std::vector<Strip> & strips, void * compact)
{
  const std::size_t total = TotalBytes(strips);
  m_Traffic.uploaded += volume.IsOnDevice() ? 0 : total;
  if (volume.residence != Residence::Host)
  {
    CopyDirectly(volume.data, strips, compact, true, GetStream());
    return;
  }
  StripCursor cursor(strips);
  for (std::size_t done = 0; done < total; done += StagingBytes)
  {
    const std::size_t bytes = std::min(StagingBytes, total - done);
    const Staging &   staging = NextStaging();
    ITK_CUDA_FEATURES_CALL(cudaEventSynchronize, staging.idle.Get());
    cursor.Gather(volume.data, staging.memory, bytes);
    ITK_CUDA_FEATURES_CALL(
      cudaMemcpyAsync, static_cast<char *>(compact) + done, staging.memory, bytes, cudaMemcpyHostToDevice, GetStream());
    ITK_CUDA_FEATURES_CALL(cudaEventRecord, staging.idle.Get(), GetStream());
  }
}

void
Lane::Store(void * compact, const Volume & volume, const std::vector<Strip> & strips)
{
  const std::size_t total = TotalBytes(strips);
  m_Traffic.downloaded += volume.IsOnDevice() ? 0 : total;
  if (volume.residence != Residence::Host)
  {
    CopyDirectly(volume.data, strips, compact, false, GetStream());
    return;
  }
  const auto bytesFrom = [total](std::size_t done) { return std::min(StagingBytes, total - done); };
  const auto request = [&](std::size_t done) {
    const Staging & staging = NextStaging();
    ITK_CUDA_FEATURES_CALL(cudaMemcpyAsync,
                           staging.memory,
                           static_cast<const char *>(compact) + done,
                           bytesFrom(done),
                           cudaMemcpyDeviceToHost,
                           GetStream());
    ITK_CUDA_FEATURES_CALL(cudaEventRecord, staging.idle.Get(), GetStream());
    return &staging;
  };
  StripCursor     cursor(strips);
  const Staging * arriving = request(0);
  for (std::size_t done = 0; done < total; done += StagingBytes)
  {
    const Staging * next = done + StagingBytes < total ? request(done + StagingBytes) : nullptr;
    ITK_CUDA_FEATURES_CALL(cudaEventSynchronize, arriving->idle.Get());
    cursor.Scatter(arriving->memory, volume.data, bytesFrom(done));
    arriving = next != nullptr ? next : arriving;
  }
}

// Delegating makes the destructor give the lanes back if creating one throws.
LaneLease::LaneLease(int device, int wanted)
  : LaneLease(device, wanted, nullptr)
{
  for (auto & lane : m_Lanes)
  {
    if (!lane)
    {
      lane = std::make_unique<Lane>(device);
    }
  }
}

LaneLease::LaneLease(int device, int wanted, std::nullptr_t)
{
  auto &                pool = Immortal<LanePool>();
  const std::lock_guard lock(pool.mutex);
  m_Lanes.resize(std::max(1, std::min(wanted, MostLanesInUse - pool.inUse)));
  pool.inUse += Count();
  for (auto & lane : m_Lanes)
  {
    const auto found = std::find_if(
      pool.idle.rbegin(), pool.idle.rend(), [device](const auto & idle) { return idle->Device() == device; });
    if (found != pool.idle.rend())
    {
      lane = std::move(*found);
      pool.idle.erase(std::next(found).base());
    }
  }
}

LaneLease::~LaneLease()
{
  for (const auto & lane : m_Lanes)
  {
    if (lane && !m_Finished)
    {
      ReleaseQuietly([&lane] { return cudaStreamSynchronize(lane->GetStream()); });
    }
  }
  auto &                pool = Immortal<LanePool>();
  const std::lock_guard lock(pool.mutex);
  pool.inUse -= Count();
  for (auto lane = m_Lanes.rbegin(); lane != m_Lanes.rend(); ++lane)
  {
    if (*lane)
    {
      pool.idle.push_back(std::move(*lane));
    }
  }
  pool.idle.erase(pool.idle.begin(),
                  pool.idle.end() - static_cast<std::ptrdiff_t>(std::min(pool.idle.size(), MostIdleLanes)));
}

void
LaneLease::Finish()
{
  for (const auto & lane : m_Lanes)
  {
    ITK_CUDA_FEATURES_CALL(cudaStreamSynchronize, lane->GetStream());
  }
  m_Finished = true;
}

void
DestroyIdleLanes() noexcept
{
  auto &                pool = Immortal<LanePool>();
  const std::lock_guard lock(pool.mutex);
  pool.idle.clear();
}
} // namespace itk::CudaFeatures::detail
