// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Counters_h
#define CudaImageFeatures_src_Counters_h

#include <atomic>
#include <cstdint>

namespace itk::CudaFeatures::detail
{
struct Counters
{
  std::atomic<std::uint64_t> bytesUploaded;
  std::atomic<std::uint64_t> bytesDownloaded;
  std::atomic<std::uint64_t> peakDeviceBytes;
  std::atomic<std::uint64_t> deviceBytes;
  std::atomic<std::uint64_t> pinnedBytes;
  std::atomic<std::int64_t>  handles;
};

inline Counters &
GetCounters() noexcept
{
  static Counters counters{};
  return counters;
}
} // namespace itk::CudaFeatures::detail

#endif
