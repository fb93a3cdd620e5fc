// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Device.h"

#include "CudaImageFeatures/detail/Immortal.h"
#include "CudaImageFeatures/detail/TestHooks.h"
#include "core/runtime/Check.h"
#include "core/runtime/Context.h"
#include "core/runtime/Counters.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace itk::CudaFeatures
{
namespace detail
{
/** Whether the current device can load code built with this module's architectures. */
cudaError_t
ProbeKernels();

namespace
{
std::atomic<std::int64_t> textureTexelsForTests{ 0 };

struct DeviceFacts
{
  std::string  whyUnusable;
  DeviceLimits limits;
};

struct KnownDevices
{
  std::mutex                 mutex;
  std::map<int, DeviceFacts> facts;
};

DeviceFacts
Examine(int device)
{
  const DeviceScope scope(device);
  WatchForExitAndFork();
  KeepContextAlive(device);
  const cudaError_t status = UnlessInjected(ProbeKernels);
  if (MeansNoKernels(status))
  {
    cudaGetLastError();
    return { "this build has no kernels that device " + std::to_string(device) +
               " and its driver can run: " + Describe(status),
             {} };
  }
  Check(status, "cudaFuncGetAttributes");

  std::size_t                 texels = 0;
  int                         alignment = 0;
  int                         sharedBytes = 0;
  const cudaChannelFormatDesc format{ 32, 32, 32, 32, cudaChannelFormatKindUnsigned };
  ITK_CUDA_FEATURES_CALL(cudaDeviceGetTexture1DLinearMaxWidth, &texels, &format, device);
  ITK_CUDA_FEATURES_CALL(cudaDeviceGetAttribute, &alignment, cudaDevAttrTextureAlignment, device);
  ITK_CUDA_FEATURES_CALL(cudaDeviceGetAttribute, &sharedBytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  return { {}, { static_cast<std::int64_t>(texels), alignment, sharedBytes } };
}

const DeviceFacts &
FactsOf(int device)
{
  auto &                known = Immortal<KnownDevices>();
  const std::lock_guard lock(known.mutex);
  const auto            found = known.facts.find(device);
  return (found != known.facts.end() ? found : known.facts.emplace(device, Examine(device)).first)->second;
}
} // namespace

int
ResolveDevice(int device)
{
  if (device == CurrentDevice)
  {
    ITK_CUDA_FEATURES_CALL(cudaGetDevice, &device);
  }
  return device;
}

int
DeviceOf(const void * pointer)
{
  cudaPointerAttributes attributes{};
  ITK_CUDA_FEATURES_CALL(cudaPointerGetAttributes, &attributes, pointer);
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged)
  {
    throw Error("The image's GPU buffer is not device memory.");
  }
  return attributes.device;
}

void
FinishDefaultStream()
{
  ITK_CUDA_FEATURES_CALL(cudaStreamSynchronize, cudaStreamLegacy);
}

std::int64_t
CountLiveHandles() noexcept
{
  return GetCounters().handles;
}

void
LimitTextureTexels(std::int64_t texels) noexcept
{
  textureTexelsForTests = texels;
}

DeviceLimits
CurrentDeviceLimits()
{
  const DeviceFacts & facts = FactsOf(ResolveDevice(CurrentDevice));
  if (!facts.whyUnusable.empty())
  {
    throw UnavailableError("No usable GPU: " + facts.whyUnusable);
  }
  DeviceLimits limits = facts.limits;
  if (const std::int64_t texels = textureTexelsForTests; texels > 0)
  {
    limits.textureTexels = std::min(limits.textureTexels, texels);
  }
  return limits;
}
} // namespace detail

std::string
WhyNoGPU(int device)
{
  if (const char * reason = detail::WhyCudaIsOffLimits())
  {
    return reason;
  }
  int               count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess)
  {
    cudaGetLastError();
    const bool noDriver = status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary;
    return (noDriver ? "there is no NVIDIA driver for CUDA " + std::to_string(CUDART_VERSION / 1000) + ": "
            : status == cudaErrorInitializationError
              ? "CUDA cannot start, as in a fork of a process that had started it: "
              : "CUDA has no device to offer: ") +
           detail::Describe(status);
  }
  detail::WatchForExitAndFork();
  if (device < CurrentDevice || device >= count)
  {
    throw Error("There is no CUDA device " + std::to_string(device) + ": this process sees " + std::to_string(count) +
                '.');
  }
  try
  {
    return detail::FactsOf(detail::ResolveDevice(device)).whyUnusable;
  }
  catch (const UnavailableError & error)
  {
    // This is not remembered, since a device that is busy or full may be free the next time.
    return error.what();
  }
}

std::string
DescribeGPU(int device)
{
  cudaDeviceProp properties{};
  int            driver = 0;
  ITK_CUDA_FEATURES_CALL(cudaGetDeviceProperties, &properties, detail::ResolveDevice(device));
  ITK_CUDA_FEATURES_CALL(cudaDriverGetVersion, &driver);
  const auto version = [](int number) {
    return std::to_string(number / 1000) + '.' + std::to_string(number % 1000 / 10);
  };
  return std::string(properties.name) + ", " + std::to_string(properties.totalGlobalMem >> 20) +
         " MiB, compute capability " + std::to_string(properties.major) + '.' + std::to_string(properties.minor) +
         ", driver for CUDA " + version(driver) + ", runtime " + version(CUDART_VERSION);
}
} // namespace itk::CudaFeatures
