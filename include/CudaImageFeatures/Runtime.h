// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Runtime_h
#define CudaImageFeatures_Runtime_h

#include "CudaImageFeatures/Error.h"

#include <cstdint>
#include <limits>
#include <string>

/** Process-wide settings and state. Every function here is thread-safe. */
namespace itk::CudaFeatures
{
/** Stands for the calling thread's current CUDA device. */
inline constexpr int CurrentDevice = -1;

inline constexpr std::size_t NoMemoryLimit = std::numeric_limits<std::size_t>::max();

/** Makes filters throw, naming the reason, where they would fall back to the CPU.
 * Until it is set, the value comes from ITK_CUDA_FEATURES_REQUIRE_GPU. */
CudaImageFeatures_EXPORT void
SetRequireGPU(bool require);
CudaImageFeatures_EXPORT bool
GetRequireGPU();

/** Makes each update of a filter print where it ran and why, its time and the bytes that it moved, and the factory
 * name the filters that it could have overridden. Until it is set, the value comes from ITK_CUDA_FEATURES_TRACE. */
CudaImageFeatures_EXPORT void
SetTrace(bool trace);
CudaImageFeatures_EXPORT bool
GetTrace();

/** Caps the device memory that the module holds, over all devices.
 * Until it is set, the value comes from ITK_CUDA_FEATURES_MEMORY_LIMIT, which is in MiB. */
CudaImageFeatures_EXPORT void
                         SetMemoryLimitInBytes(std::size_t bytes);
CudaImageFeatures_EXPORT std::size_t
                         GetMemoryLimitInBytes();

/** Why the filters cannot run on `device`; empty when they can. */
CudaImageFeatures_EXPORT std::string
                         WhyNoGPU(int device = CurrentDevice);

/** The device's name, memory and driver version, on one line. */
CudaImageFeatures_EXPORT std::string
                         DescribeGPU(int device = CurrentDevice);

/** Frees all device and host memory that is kept for reuse. Images keep their pixels. */
CudaImageFeatures_EXPORT void
ReleaseCachedMemory();

struct Statistics
{
  /** Totals since ResetStatistics(). */
  std::uint64_t bytesUploaded;
  std::uint64_t bytesDownloaded;
  /** The most device memory in use at one time since ResetStatistics(). */
  std::uint64_t peakDeviceBytes;
  /** Held now, whether in use or kept for reuse. */
  std::uint64_t deviceBytes;
  std::uint64_t pinnedBytes;
};

CudaImageFeatures_EXPORT Statistics
GetStatistics();
CudaImageFeatures_EXPORT void
ResetStatistics();
} // namespace itk::CudaFeatures

#endif
