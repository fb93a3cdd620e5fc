// SPDX-License-Identifier: Apache-2.0
#include "device/Textures.h"

#include "CudaImageFeatures/detail/StencilPlan.h"
#include "device/Handles.h"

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
MakeTexture(const StencilSlab & slab)
{
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = const_cast<char *>(static_cast<const char *>(slab.input)) + slab.textureBegin;
  resource.res.linear.desc = { 32, 32, 32, 32, cudaChannelFormatKindUnsigned };
  resource.res.linear.sizeInBytes = static_cast<std::size_t>(slab.textureEnd - slab.textureBegin);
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
DispatchStencil(const StencilProblem & problem, Stream stream, const std::function<void(const StencilSlab &)> & launch)
{
  const int device = ResolveDevice(CurrentDevice);
  for (StencilSlab & slab : PlanStencil(problem, CurrentDeviceLimits()))
  {
    if (slab.textureEnd == slab.textureBegin)
    {
      launch(slab);
      continue;
    }
    std::list<TextureInUse> entry;
    entry.push_back({ device, MakeTexture(slab), MakeEvent() });
    slab.texture = entry.front().texture.Get();
    try
    {
      launch(slab);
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
}
} // namespace itk::CudaFeatures::detail
