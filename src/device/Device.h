// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Device_h
#define CudaImageFeatures_src_Device_h

#include "CudaImageFeatures/Runtime.h"

#include <atomic>

namespace itk::CudaFeatures::detail
{
/** The device's number, where `device` may be CurrentDevice. */
int
ResolveDevice(int device);

/** The device that holds `pointer`. */
int
DeviceOf(const void * pointer);

/** Waits for the work that other libraries have queued on the default stream. */
void
FinishDefaultStream();

/** Makes a device current on this thread. The one that was current comes back at the end, whoever changed it. */
class DeviceScope
{
public:
  explicit DeviceScope(int device);
  ~DeviceScope();
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &
  operator=(const DeviceScope &) = delete;

private:
  int m_Previous;
};

struct Counters
{
  std::atomic<std::uint64_t> bytesUploaded;
  std::atomic<std::uint64_t> bytesDownloaded;
  std::atomic<std::uint64_t> peakDeviceBytes;
  std::atomic<std::uint64_t> deviceBytes;
  std::atomic<std::uint64_t> pinnedBytes;
  std::atomic<std::int64_t>  handles;
};

Counters &
GetCounters() noexcept;

/** A process-wide object that is never destroyed, so that filters in static variables can outlive everything else. */
template <typename T>
T &
Immortal()
{
  static T * const instance = new T();
  return *instance;
}
} // namespace itk::CudaFeatures::detail

#endif
