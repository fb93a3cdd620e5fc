// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Context_h
#define CudaImageFeatures_src_Context_h

#include "core/runtime/Check.h"

namespace itk::CudaFeatures::detail
{
using Context = CUctx_st *;

/** Holds the device's primary context for good, so that it does not end with the last DeviceScope. */
void
KeepContextAlive(int device);

// These three are for use once CUDA has started.

Context
CurrentContext() noexcept;

/** Returns the context that was current. */
Context
ExchangeContext(Context context) noexcept;

/** Waits for what anyone in the process has queued on any device. It starts no context. */
void
FinishAllDevices() noexcept;

/** ReleaseQuietly in the context of the thing's making. On a thread with none, it would create one on device 0. */
template <typename TCall>
void
ReleaseIn(Context context, const TCall & call) noexcept
{
  if (WhyCudaIsOffLimits() == nullptr)
  {
    Context previous = ExchangeContext(context);
    ReleaseQuietly(call);
    ExchangeContext(previous);
  }
}
} // namespace itk::CudaFeatures::detail

#endif
