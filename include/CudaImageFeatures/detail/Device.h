// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Device_h
#define CudaImageFeatures_detail_Device_h

#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/Types.h"

#include <memory>

struct CUctx_st;

namespace itk::CudaFeatures::detail
{
inline constexpr int WarpSize = 32;

/** Throws unless `status`, a cudaError_t, is success. */
CudaImageFeatures_EXPORT void
CheckStatus(int status, const char * call);

/** The device's number, where `device` may be CurrentDevice. */
CudaImageFeatures_EXPORT int
ResolveDevice(int device);

/** The device that holds `pointer`. */
CudaImageFeatures_EXPORT int
DeviceOf(const void * pointer);

/** Waits for the work that other libraries have queued on the default stream. */
CudaImageFeatures_EXPORT void
FinishDefaultStream();

/** Returns a pointer that expires with the graph that `stream` is capturing, and with all copies of that graph. It is
 * empty if the stream is not capturing. */
CudaImageFeatures_EXPORT std::weak_ptr<void>
                         LifeOfCapture(Stream stream);

struct DeviceLimits
{
  std::int64_t textureTexels;
  std::int64_t textureAlignment;
  int          sharedBytes;
};

CudaImageFeatures_EXPORT DeviceLimits
CurrentDeviceLimits();

/** Makes a device current on this thread. The context that was current, or the lack of
 * one, comes back at the end, whoever changed it. */
class CudaImageFeatures_EXPORT DeviceScope
{
public:
  explicit DeviceScope(int device);
  ~DeviceScope();
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &
  operator=(const DeviceScope &) = delete;

private:
  int        m_Device;
  CUctx_st * m_Previous;
};
} // namespace itk::CudaFeatures::detail

#endif
