// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Handles_h
#define CudaImageFeatures_src_Handles_h

#include "core/runtime/Context.h"
#include "core/runtime/Counters.h"

#include <utility>

namespace itk::CudaFeatures::detail
{
/** Owns a CUDA handle of the current context. */
template <typename THandle, cudaError_t(CUDARTAPI * VDestroy)(THandle)>
class Owned
{
public:
  explicit Owned(THandle handle) noexcept
    : m_Handle(handle)
  {
    ++GetCounters().handles;
  }
  Owned(Owned && other) noexcept
    : m_Handle(std::exchange(other.m_Handle, THandle{}))
    , m_Context(other.m_Context)
  {}
  Owned &
  operator=(Owned && other) noexcept
  {
    std::swap(m_Handle, other.m_Handle);
    std::swap(m_Context, other.m_Context);
    return *this;
  }
  ~Owned()
  {
    if (m_Handle != THandle{})
    {
      ReleaseIn(m_Context, [this] { return VDestroy(m_Handle); });
      --GetCounters().handles;
    }
  }

  [[nodiscard]] THandle
  Get() const noexcept
  {
    return m_Handle;
  }

private:
  THandle m_Handle;
  Context m_Context = CurrentContext();
};

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;
using OwnedTexture = Owned<cudaTextureObject_t, cudaDestroyTextureObject>;

inline OwnedStream
MakeStream()
{
  cudaStream_t stream{};
  ITK_CUDA_FEATURES_CALL(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
  return OwnedStream(stream);
}

inline OwnedEvent
MakeEvent()
{
  cudaEvent_t event{};
  ITK_CUDA_FEATURES_CALL(cudaEventCreateWithFlags, &event, cudaEventDisableTiming);
  return OwnedEvent(event);
}

/** A linear texture of 16-byte texels over device memory. */
inline OwnedTexture
MakeTexture(const void * texels, std::size_t bytes)
{
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = const_cast<void *>(texels);
  resource.res.linear.desc = { 32, 32, 32, 32, cudaChannelFormatKindUnsigned };
  resource.res.linear.sizeInBytes = bytes;
  const cudaTextureDesc sampling{};
  cudaTextureObject_t   texture{};
  ITK_CUDA_FEATURES_CALL(cudaCreateTextureObject, &texture, &resource, &sampling, nullptr);
  return OwnedTexture(texture);
}
} // namespace itk::CudaFeatures::detail

#endif
