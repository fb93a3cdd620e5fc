// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/Textures.h"

#include "CudaImageFeatures/detail/Immortal.h"
#include "core/runtime/Handles.h"

#include <list>
#include <mutex>

namespace itk::CudaFeatures::detail
{
namespace
{
/** Launchers do not wait for their kernels, so each texture is kept until an event behind its kernel has passed. */
struct TextureInUse
{
  int          device;
  OwnedTexture texture;
  OwnedEvent   finished;
};

struct TexturesInUse
{
  std::mutex              mutex;
  std::list<TextureInUse> textures;
};

OwnedTexture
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

/** Destroys finished textures, oldest first, until `patience` unfinished ones have been met. */
void
DestroyFinished(int device, std::size_t patience) noexcept
{
  std::list<TextureInUse> finished;
  auto &                  inUse = Immortal<TexturesInUse>();
  const std::lock_guard   lock(inUse.mutex);
  for (auto next = inUse.textures.begin(); next != inUse.textures.end() && patience > 0;)
  {
    const auto entry = next++;
    if (entry->device != device)
    {
      continue;
    }
    if (cudaEventQuery(entry->finished.Get()) == cudaErrorNotReady)
    {
      --patience;
    }
    else
    {
      finished.splice(finished.end(), inUse.textures, entry);
    }
  }
}
} // namespace

void
DestroyAllTextures()
{
  auto &                inUse = Immortal<TexturesInUse>();
  const std::lock_guard lock(inUse.mutex);
  while (!inUse.textures.empty())
  {
    const DeviceScope scope(inUse.textures.front().device);
    ReleaseQuietly([&inUse] { return cudaEventSynchronize(inUse.textures.front().finished.Get()); });
    inUse.textures.pop_front();
  }
}

void
LaunchWithTexture(const void *                                    texels,
                  std::size_t                                     bytes,
                  Stream                                          stream,
                  const std::function<void(unsigned long long)> & launch)
{
  const int               device = ResolveDevice(CurrentDevice);
  std::list<TextureInUse> entry;
  entry.push_back({ device, MakeTexture(texels, bytes), MakeEvent() });
  try
  {
    launch(entry.front().texture.Get());
    ITK_CUDA_FEATURES_CALL(cudaEventRecord, entry.front().finished.Get(), stream);
  }
  catch (...)
  {
    // The kernel may be queued with no event behind it.
    ReleaseQuietly([stream] { return cudaStreamSynchronize(stream); });
    throw;
  }
  // While the kernel runs, and with bounded effort however long the queue is.
  DestroyFinished(device, 2);
  auto &                inUse = Immortal<TexturesInUse>();
  const std::lock_guard lock(inUse.mutex);
  inUse.textures.splice(inUse.textures.end(), entry);
}
} // namespace itk::CudaFeatures::detail
