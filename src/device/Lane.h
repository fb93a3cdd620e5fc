// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Lane_h
#define CudaImageFeatures_src_Lane_h

#include "CudaImageFeatures/detail/Executor.h"
#include "device/Handles.h"
#include "plan/Pieces.h"

#include <array>

namespace itk::CudaFeatures::detail
{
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

  /** The reverse. Pageable host memory is complete on return, and other memory when the stream is. */
  void
  Store(const void * compact, const Volume & volume, const std::vector<Strip> & strips);

private:
  struct FreePinned
  {
    void
    operator()(void * memory) const noexcept;
  };

  struct Staging
  {
    std::unique_ptr<void, FreePinned> memory;
    /** Behind the last copy that uses the memory. */
    OwnedEvent idle = MakeEvent();
  };

  Staging &
  NextStaging();

  int                    m_Device;
  OwnedStream            m_Stream = MakeStream();
  std::array<Staging, 2> m_Staging;
  unsigned int           m_Turn = 0;
};

/** The right to use up to `wanted` lanes on the current device; at least one, however many are in use. */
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

  /** Creates the lane at first use. Each index belongs to one thread. */
  Lane &
  operator[](int index);

  /** Waits for the lanes' streams, and throws if any of their work failed. */
  void
  Finish();

private:
  int                                m_Device;
  std::vector<std::unique_ptr<Lane>> m_Lanes;
  bool                               m_Finished = false;
};

inline constexpr int MostLanesOfAnUpdate = 16;

void
DestroyIdleLanes() noexcept;
} // namespace itk::CudaFeatures::detail

#endif
