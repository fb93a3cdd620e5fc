// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/Context.h"

#include <cuda.h>

// cudaSetDevice creates a context, so using it to go back to device 0 would take memory there from a process that
// only ever wanted another. The driver's calls do not; the runtime hands them out, so libcuda is not linked.
namespace itk::CudaFeatures::detail
{
namespace
{
template <typename TFunction>
TFunction *
FindInDriver(const char * name)
{
  void * function = nullptr;
#if CUDART_VERSION >= 12050
  constexpr unsigned int Version = 12000;
  Check(cudaGetDriverEntryPointByVersion(name, &function, Version, cudaEnableDefault, nullptr), name);
#else
  Check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault, nullptr), name);
#endif
  if (function == nullptr)
  {
    throw UnavailableError(std::string("The NVIDIA driver has no ") + name + '.');
  }
  return reinterpret_cast<TFunction *>(function);
}

struct Driver
{
  decltype(&cuCtxGetCurrent)          getCurrent = FindInDriver<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxSetCurrent)          setCurrent = FindInDriver<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  decltype(&cuDevicePrimaryCtxRetain) retain =
    FindInDriver<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  decltype(&cuDevicePrimaryCtxRelease) release =
    FindInDriver<decltype(cuDevicePrimaryCtxRelease)>("cuDevicePrimaryCtxRelease");
  decltype(&cuDevicePrimaryCtxGetState) getState =
    FindInDriver<decltype(cuDevicePrimaryCtxGetState)>("cuDevicePrimaryCtxGetState");
};

const Driver &
GetDriver()
{
  static const Driver driver;
  return driver;
}

Context
RetainContext(int device)
{
  Context context = nullptr;
  // The driver's statuses have the runtime's numbers.
  Check(ITK_CUDA_FEATURES_TRY(GetDriver().retain, &context, device), "cuDevicePrimaryCtxRetain");
  return context;
}
} // namespace

void
KeepContextAlive(int device)
{
  RetainContext(device);
}

Context
CurrentContext() noexcept // NOLINT(bugprone-exception-escape): GetDriver has succeeded by then.
{
  Context context = nullptr;
  GetDriver().getCurrent(&context);
  return context;
}

Context
ExchangeContext(Context context) noexcept // NOLINT(bugprone-exception-escape): the same.
{
  Context previous = CurrentContext();
  if (previous != context)
  {
    GetDriver().setCurrent(context);
  }
  return previous;
}

void
FinishAllDevices() noexcept // NOLINT(bugprone-exception-escape): the same.
{
  int count = 0;
  ReleaseQuietly([&count] { return cudaGetDeviceCount(&count); });
  for (int device = 0; device < count; ++device)
  {
    unsigned int flags = 0;
    int          isActive = 0;
    Context      context = nullptr;
    if (GetDriver().getState(device, &flags, &isActive) == CUDA_SUCCESS && isActive != 0 &&
        GetDriver().retain(&context, device) == CUDA_SUCCESS)
    {
      ReleaseIn(context, [] { return cudaDeviceSynchronize(); });
      GetDriver().release(device);
    }
  }
}

DeviceScope::DeviceScope(int device)
  : m_Device(ResolveDevice(device))
  , m_Previous(ExchangeContext(RetainContext(m_Device)))
{}

DeviceScope::~DeviceScope()
{
  ReleaseQuietly([this] {
    ExchangeContext(m_Previous);
    return static_cast<cudaError_t>(GetDriver().release(m_Device));
  });
}
} // namespace itk::CudaFeatures::detail
