// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Lane_h
#define CudaImageFeatures_src_Lane_h

#include "CudaImageFeatures/detail/Volume.h"
#include "core/runtime/Handles.h"
#include "core/execution/Pieces.h"

#include <array>
#include <utility>

namespace itk::CudaFeatures::detail
{
/** Queues a copy between the strips of a volume and compact memory, both of which the device can reach by itself. */
void
CopyDirectly(void * volume, const std::vector<Strip> & strips, void * compact, bool toCompact, Stream stream);

/** One thread's way to the device: a stream, and two pinned buffers that are filled and emptied in turn. */
class Lane
{
public:
  explicit Lane(int device)
    : m_Device(device)
  {}

  [[nodiscard]] int
  Device() const
  {
    return m_Device;
  }
  [[nodiscard]] cudaStream_t
  GetStream() const
  {
    return m_Stream.Get();
  }

  /** Queues a copy of the strips of `volume` to compact device memory. */
  void
  Load(const Volume & volume, const std::vector<Strip> & strips, void * compact);

  /** Copies compact device memory to the strips. Pageable host memory is complete on return, and other memory when the
   * stream is. */
  void
  Store(void * compact, const Volume & volume, const std::vector<Strip> & strips);

  struct Traffic
  {
    std::uint64_t uploaded;
    std::uint64_t downloaded;
  };

  /** The bytes moved since the last call. */
  Traffic
  TakeTraffic()
  {
    return std::exchange(m_Traffic, {});
  }

private:
  struct Staging
  {
    void * memory = nullptr;
    /** This event follows the last copy that uses the memory. */
    OwnedEvent idle = MakeEvent();
  };

  Staging &
  NextStaging();

  int                    m_Device;
  OwnedStream            m_Stream = MakeStream();
  std::shared_ptr<void>  m_Pinned;
  std::array<Staging, 2> m_Staging;
  unsigned int           m_Turn = 0;
  Traffic                m_Traffic{};
};

/** The right to use up to `wanted` lanes on the current device; at least one, however many are in use.
 * Their streams exist before any work starts, so a device too full for them has been given none. */
class LaneLease
{
public:
  LaneLease(int device, int wanted);
  /** Waits for the lanes' streams, and keeps the lanes for reuse. */
  ~LaneLease();
  LaneLease(const LaneLease &) = delete;
  LaneLease &
  operator=(const LaneLease &) = delete;

  [[nodiscard]] int
  Count() const
  {
    return static_cast<int>(m_Lanes.size());
  }

  /** Each index belongs to one thread. */
  Lane &
  operator[](int index)
  {
    return *m_Lanes[index];
  }

  /** Waits for the lanes' streams, and throws if any of their work failed. */
  void
  Finish();

private:
  /** Takes idle lanes, and leaves null where there are none. */
  LaneLease(int device, int wanted, std::nullptr_t);

  std::vector<std::unique_ptr<Lane>> m_Lanes;
  bool                               m_Finished = false;
};

void
DestroyIdleLanes() noexcept;
} // namespace itk::CudaFeatures::detail

#endif
