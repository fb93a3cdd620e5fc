// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/Driver.h"

#include "CudaImageFeatures/detail/Device.h"
#include "CudaImageFeatures/detail/Immortal.h"
#include "CudaImageFeatures/detail/Validation.h"
#include "itkMultiThreaderBase.h"
#include "itkOutputWindow.h"

#include <algorithm>
#include <mutex>
#include <set>

namespace itk::CudaFeatures::detail
{
namespace
{
/** A consumer's request that its input be left on the device, and the place for it.
 *
 * ITK updates a source inside its consumer's update, on the same thread, so the requests form a stack. While the
 * pixels are here the image itself has none, which is how ITK shows a released image to everyone else. */
class ChainLink
{
public:
  ChainLink(DataObject * wanted, int onDevice)
    : image(wanted)
    , device(onDevice)
    , m_Outer(std::exchange(Innermost(), this))
  {}

  ~ChainLink()
  {
    Innermost() = m_Outer;
    if (pixels.data != nullptr)
    {
      image->ReleaseData();
    }
  }

  ChainLink(const ChainLink &) = delete;
  ChainLink &
  operator=(const ChainLink &) = delete;

  static ChainLink *
  For(const DataObject & data)
  {
    ChainLink * link = Innermost();
    while (link != nullptr && link->image.GetPointer() != &data)
    {
      link = link->m_Outer;
    }
    return link;
  }

  DataObject::Pointer image;
  int                 device;
  Volume              pixels;

private:
  static ChainLink *&
  Innermost()
  {
    thread_local ChainLink * innermost = nullptr;
    return innermost;
  }

  ChainLink * m_Outer;
};

/** While a filter with GPUEnabled off runs, so does the CPU code of inner filters that the factory has replaced. */
class CPUOnlyScope
{
public:
  explicit CPUOnlyScope(bool cpuOnly)
    : m_Outer(std::exchange(Active(), Active() || cpuOnly))
  {}
  ~CPUOnlyScope() { Active() = m_Outer; }
  CPUOnlyScope(const CPUOnlyScope &) = delete;
  CPUOnlyScope &
  operator=(const CPUOnlyScope &) = delete;

  static bool &
  Active()
  {
    thread_local bool active = false;
    return active;
  }

private:
  bool m_Outer;
};

struct GivenWarnings
{
  std::mutex            mutex;
  std::set<std::string> reasons;
};

void
WarnOnce(const std::string & reason)
{
  auto &           given = Immortal<GivenWarnings>();
  std::unique_lock lock(given.mutex);
  if (Object::GetGlobalWarningDisplay() && given.reasons.insert(reason).second)
  {
    lock.unlock();
    OutputWindowDisplayWarningText(("WARNING: CudaImageFeatures runs on the CPU, because " + reason + ".\n").c_str());
  }
}

bool
HoldsPixels(const ChainLink * link)
{
  return link != nullptr && link->pixels.data != nullptr;
}

void
MoveToHost(ChainLink & link, ImageAccess & image, const Executor & executor)
{
  executor.Copy(link.pixels, image.AllocateForWriting());
  link.pixels = {};
}

void
CheckAbort(const ProcessObject & filter)
{
  if (filter.GetAbortGenerateData())
  {
    ProcessAborted aborted(__FILE__, __LINE__);
    aborted.SetDescription(std::string(filter.GetNameOfClass()) + " was aborted.");
    throw ProcessAborted(aborted);
  }
}

/** The device that holds the buffers of an itk::CudaImage, or else `device`. Waits for CudaCommon's work on them. */
int
FollowOwnDeviceBuffers(const Volume & source, const Volume & target, int device, bool mayChange)
{
  for (const Volume * volume : { &source, &target })
  {
    if (volume->IsOnDevice() && !volume->owner)
    {
      const int holder = DeviceOf(volume->data);
      if (holder != device && !mayChange)
      {
        throw Error("The filter runs on device " + std::to_string(device) + ", but its itk::CudaImage is on device " +
                    std::to_string(holder) + '.');
      }
      device = holder;
      const DeviceScope scope(holder);
      FinishDefaultStream();
    }
    mayChange = mayChange && !volume->IsOnDevice();
  }
  return device;
}
} // namespace

FilterDriver::FilterDriver(ProcessObject & filter, FilterHooks hooks)
  : m_Filter(filter)
  , m_Hooks(std::move(hooks))
{}

void
FilterDriver::UpdateOutputData(DataObject * input, const std::function<void()> & update)
{
  // The flag is read here because ITK switches it off for the length of GenerateData.
  const bool      asks = input != nullptr && input->ShouldIReleaseData() && gpuEnabled && !m_Hooks.needsHostPixels();
  const ChainLink link(asks ? input : nullptr, device);
  try
  {
    update();
  }
  catch (...)
  {
    ranOnGPU = false;
    // Otherwise an output whose region alone has changed would pass for up to date.
    for (const auto & output : m_Filter.GetOutputs())
    {
      if (output)
      {
        output->ReleaseData();
      }
    }
    // After a failure upstream ITK leaves this filter marked as updating, and its next update would do nothing.
    m_Filter.ResetPipeline();
    throw;
  }
}

void
FilterDriver::GenerateData(ImageAccess & input, ImageAccess & output)
{
  ranOnGPU = false;
  try
  {
    if (!gpuEnabled || CPUOnlyScope::Active())
    {
      GenerateOnCPU(input);
      return;
    }
    const bool required = GetRequireGPU();
    // A bad value is an error with or without a GPU.
    GetMemoryLimitInBytes();
    if (const std::string reason = WhyOnCPU(); reason.empty())
    {
      GenerateOnGPU(input, output);
      ranOnGPU = true;
    }
    else if (required)
    {
      throw Error("A GPU is required (ITK_CUDA_FEATURES_REQUIRE_GPU), but " + reason + '.');
    }
    else
    {
      WarnOnce(reason);
      GenerateOnCPU(input);
    }
  }
  catch (const Error & error)
  {
    throw ExceptionObject(
      __FILE__, __LINE__, std::string(m_Filter.GetNameOfClass()) + ": " + error.what(), ITK_LOCATION);
  }
}

std::string
FilterDriver::WhyOnCPU() const
{
  std::string reason = WhyNoGPU(device);
  if (!reason.empty())
  {
    return reason;
  }
  const DeviceScope scope(device);
  return m_Hooks.whyOnCPU();
}

void
FilterDriver::GenerateOnCPU(ImageAccess & input)
{
  if (ChainLink * link = ChainLink::For(input.Data()); HoldsPixels(link))
  {
    const DeviceScope scope(link->device);
    MoveToHost(*link, input, MakeExecutor());
  }
  const CPUOnlyScope scope(!gpuEnabled);
  m_Hooks.generateOnCPU();
}

void
FilterDriver::GenerateOnGPU(ImageAccess & input, ImageAccess & output)
{
  // First, since an itk::CudaImage changes the current device at will.
  const DeviceScope callersDevice(CurrentDevice);
  const int         preferred = ResolveDevice(device);
  const Volume      request = output.Request();
  if (PixelCount(request.box.size) == 0)
  {
    m_Hooks.allocateOutputs();
    return;
  }

  ChainLink * upstream = ChainLink::For(input.Data());
  Volume      source = HoldsPixels(upstream) ? upstream->pixels : input.ForReading();
  ValidateInputHolds(source.data, source.box, request.box);

  ChainLink * downstream = ChainLink::For(output.Data());
  bool        keepsOnDevice = downstream != nullptr && !output.HasOwnDeviceBuffer() && !m_Hooks.needsHostPixels() &&
                       ResolveDevice(downstream->device) == preferred;
  Volume target = keepsOnDevice ? Volume{} : output.ForWriting(m_Hooks.allocateOutputs);
  // An in-place filter has just shared its input's buffer with the output, which may have moved it to the device.
  if (!HoldsPixels(upstream) && input.HasOwnDeviceBuffer())
  {
    source = input.ForReading();
  }

  const int chosen = FollowOwnDeviceBuffers(source, target, preferred, device == CurrentDevice);
  keepsOnDevice = keepsOnDevice && chosen == preferred;

  const DeviceScope scope(chosen);
  const auto        executor = MakeExecutor();
  for (;;)
  {
    try
    {
      if (keepsOnDevice)
      {
        output.Data().ReleaseData();
        target = MakeDeviceVolume(request.box, request.pixel);
      }
      else if (target.data == nullptr)
      {
        target = output.ForWriting(m_Hooks.allocateOutputs);
      }
      m_Hooks.generateOnGPU({ executor, source, target });
      break;
    }
    catch (const OutOfMemoryError &)
    {
      // A chain that does not fit goes through the host: first the output, then the input.
      if (keepsOnDevice)
      {
        keepsOnDevice = false;
        target = {};
      }
      else if (HoldsPixels(upstream))
      {
        MoveToHost(*upstream, input, executor);
        source = input.ForReading();
      }
      else
      {
        throw;
      }
    }
  }
  m_Filter.UpdateProgress(1.0F);
  if (keepsOnDevice)
  {
    downstream->device = chosen;
    downstream->pixels = target;
  }
}

ThreadedExecutor
FilterDriver::MakeExecutor() const
{
  MultiThreaderBase * threader = m_Filter.GetMultiThreader();
  ProcessObject *     filter = &m_Filter;
  const ThreadIdType  threads = std::min({ filter->GetNumberOfWorkUnits(),
                                           threader->GetMaximumNumberOfThreads(),
                                           MultiThreaderBase::GetGlobalMaximumNumberOfThreads() });
  return ThreadedExecutor({ static_cast<int>(threads),
                            [threader](int count, const std::function<void(int)> & work) {
                              threader->ParallelizeArray(
                                0, count, [&work](SizeValueType index) { work(static_cast<int>(index)); }, nullptr);
                            },
                            [filter](double step) {
                              filter->IncrementProgress(static_cast<float>(step));
                              CheckAbort(*filter);
                            } });
}
} // namespace itk::CudaFeatures::detail
