// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Runtime.h"
#include "core/execution/Lane.h"
#include "core/runtime/DeviceMemory.h"
#include "core/runtime/HostMemory.h"
#include "core/runtime/Textures.h"

// What the module holds between updates, the lanes included.
namespace itk::CudaFeatures
{
void
ReleaseCachedMemory()
{
  detail::DestroyAllTextures();
  detail::DestroyIdleLanes();
  detail::FreeCachedDeviceMemory();
  detail::ReleaseHostMemory();
}

Statistics
GetStatistics()
{
  const detail::Counters & counters = detail::GetCounters();
  return { counters.bytesUploaded,
           counters.bytesDownloaded,
           counters.peakDeviceBytes,
           counters.deviceBytes,
           counters.pinnedBytes };
}

void
ResetStatistics()
{
  detail::GetCounters().bytesUploaded = 0;
  detail::GetCounters().bytesDownloaded = 0;
  detail::ResetPeakDeviceBytes();
}
} // namespace itk::CudaFeatures
