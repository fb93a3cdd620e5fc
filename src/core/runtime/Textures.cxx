// SPDX-License-Identifier: Apache-2.0
#include "core/runtime/Textures.h"

#include "CudaImageFeatures/detail/Immortal.h"
#include "core/runtime/DeviceMemory.h"
#include "core/runtime/Handles.h"

#include <list>
#include <memory>
#include <mutex>
#include <optional>

namespace itk::CudaFeatures::detail
{
namespace
{
/** Launchers do not wait for their kernels, so each texture is kept until an event behind its kernel has passed, or,
 * where the kernel was captured, until its graph and all the copies of that are gone. */
struct TextureInUse
{
  Context                   context;
  OwnedTexture              texture;
  std::optional<OwnedEvent> finished = std::nullopt;
  /** Expires with the graph. */
  std::weak_ptr<void> graph = {};
};

struct TexturesInUse
{
  std::mutex              mutex;
  std::list<TextureInUse> queued;
  std::list<TextureInUse> captured;
};

/** Lets this thread create and query things while any thread captures a graph. None of them concerns that graph. */
class RelaxedCapture
{
public:
  RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&m_Mode); }
  ~RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&m_Mode); }
  RelaxedCapture(const RelaxedCapture &) = delete;
  RelaxedCapture &
  operator=(const RelaxedCapture &) = delete;

private:
  cudaStreamCaptureMode m_Mode = cudaStreamCaptureModeRelaxed;
};

/** A graph's destructors may not call CUDA, so this one only lets a pointer expire. */
std::weak_ptr<void>
LifeOf(cudaGraph_t graph)
{
  using Token = std::shared_ptr<void>;
  auto                token = std::make_unique<Token>(std::make_shared<char>());
  std::weak_ptr<void> life = *token;
  cudaUserObject_t    object{};
  const cudaHostFn_t  destroy = [](void * owned) { delete static_cast<Token *>(owned); };
  ITK_CUDA_FEATURES_CALL(cudaUserObjectCreate, &object, token.get(), destroy, 1, cudaUserObjectNoDestructorSync);
  static_cast<void>(token.release()); // NOLINT(bugprone-unused-return-value): the object owns it now.
  const cudaError_t status = ITK_CUDA_FEATURES_TRY(cudaGraphRetainUserObject, graph, object);
  ReleaseQuietly([object] { return cudaUserObjectRelease(object); });
  Check(status, "cudaGraphRetainUserObject");
  return life;
}

bool
GraphIsGone(const TextureInUse & entry)
{
  return entry.graph.expired();
}

/** Destroys finished textures, oldest first, until `patience` unfinished ones have been met. */
void
DestroyFinished(Context context, std::size_t patience) noexcept
{
  std::list<TextureInUse> finished;
  auto &                  inUse = Immortal<TexturesInUse>();
  const std::lock_guard   lock(inUse.mutex);
  for (auto next = inUse.queued.begin(); next != inUse.queued.end() && patience > 0;)
  {
    const auto entry = next++;
    if (entry->context != context)
    {
      continue;
    }
    if (cudaEventQuery(entry->finished->Get()) == cudaErrorNotReady)
    {
      --patience;
    }
    else
    {
      finished.splice(finished.end(), inUse.queued, entry);
    }
  }
}
} // namespace

std::weak_ptr<void>
LifeOfCapture(Stream stream)
{
  cudaStreamCaptureStatus capture{};
  cudaGraph_t             graph{};
  ITK_CUDA_FEATURES_CALL(cudaStreamGetCaptureInfo, stream, &capture, nullptr, &graph);
  return capture == cudaStreamCaptureStatusActive ? LifeOf(graph) : std::weak_ptr<void>();
}

void
DestroyAllTextures()
{
  auto &                inUse = Immortal<TexturesInUse>();
  const std::lock_guard lock(inUse.mutex);
  for (; !inUse.queued.empty(); inUse.queued.pop_front())
  {
    const TextureInUse & entry = inUse.queued.front();
    ReleaseIn(entry.context, [&entry] { return cudaEventSynchronize(entry.finished->Get()); });
  }
  inUse.captured.remove_if(GraphIsGone);
}

void
LaunchWithTexture(const void *                                                  texels,
                  std::size_t                                                   bytes,
                  Stream                                                        stream,
                  const std::function<void(unsigned long long, std::int64_t)> & launch)
{
  const RelaxedCapture relaxed;
  if (const auto ofBlock = TextureOfBlockAt(texels))
  {
    launch(ofBlock->texture, ofBlock->bytesBefore);
    return;
  }
  const std::weak_ptr<void> graph = LifeOfCapture(stream);
  auto &                    inUse = Immortal<TexturesInUse>();
  std::list<TextureInUse>   entry;
  OwnedTexture              texture = MakeTexture(texels, bytes);
  entry.push_back({ CurrentContext(), std::move(texture) });
  if (!graph.expired())
  {
    entry.front().graph = graph;
    launch(entry.front().texture.Get(), 0);
    const std::lock_guard lock(inUse.mutex);
    inUse.captured.remove_if(GraphIsGone);
    inUse.captured.splice(inUse.captured.end(), entry);
    return;
  }

  entry.front().finished = MakeEvent();
  try
  {
    launch(entry.front().texture.Get(), 0);
    ITK_CUDA_FEATURES_CALL(cudaEventRecord, entry.front().finished->Get(), stream);
  }
  catch (...)
  {
    // The kernel may be queued with no event behind it.
    ReleaseQuietly([stream] { return cudaStreamSynchronize(stream); });
    throw;
  }
  // This tidies up while the kernel runs, with bounded effort however long the queue is.
  DestroyFinished(entry.front().context, 2);
  const std::lock_guard lock(inUse.mutex);
  inUse.queued.splice(inUse.queued.end(), entry);
}
} // namespace itk::CudaFeatures::detail
