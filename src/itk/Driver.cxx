// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/Driver.h"

#include "CudaImageFeatures/detail/Device.h"
#include "CudaImageFeatures/detail/ThreadedExecutor.h"
#include "CudaImageFeatures/detail/Validation.h"
#include "itk/Chains.h"
#include "itkCudaFeatures/detail/Reports.h"
#include "itkMultiThreaderBase.h"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <list>
#include <optional>

namespace itk::CudaFeatures::detail
{
namespace
{
/** While a filter runs on the CPU by choice, or because the GPU turned it down, so does the CPU code of inner filters
 * that the factory has replaced. */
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

/** Switches the outputs' ReleaseDataFlag off meanwhile. ITK's Demons filters hand their output to inner filters,
 * which would release it. */
class KeepOutputsScope
{
public:
  explicit KeepOutputsScope(ProcessObject & filter)
  {
    for (const auto & output : filter.GetOutputs())
    {
      if (output && output->GetReleaseDataFlag())
      {
        m_Flagged.push_back(output);
        output->ReleaseDataFlagOff();
      }
    }
  }
  ~KeepOutputsScope()
  {
    for (const auto & output : m_Flagged)
    {
      output->ReleaseDataFlagOn();
    }
  }
  KeepOutputsScope(const KeepOutputsScope &) = delete;
  KeepOutputsScope &
  operator=(const KeepOutputsScope &) = delete;

private:
  std::vector<DataObject::Pointer> m_Flagged;
};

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

/** Why an update runs on the CPU. */
struct Detour
{
  std::string reason;
  /** Whether the filters inside ITK's code keep to the CPU too. */
  bool coversInnerFilters = false;
  /** Of the warning. The reason may hold figures that change from one update to the next. */
  std::string topic = reason;
};

template <typename TPredicate>
bool
AnyImage(const std::vector<std::unique_ptr<ImageAccess>> & images, const TPredicate & predicate)
{
  return std::any_of(images.begin(), images.end(), [&](const auto & image) { return image && predicate(*image); });
}
} // namespace

ImageAccess::~ImageAccess() = default;

Volume
ImageAccess::AllocateForWriting()
{
  ReuseMemory();
  Allocate();
  return ForWriting();
}

Images::Images() = default;
Images::Images(Images &&) noexcept = default;
Images::~Images() = default;

void
Images::AddInput(std::unique_ptr<ImageAccess> image)
{
  inputs.push_back(std::move(image));
}

void
Images::AddOutput(std::unique_ptr<ImageAccess> image)
{
  outputs.push_back(std::move(image));
}

/** One call of GenerateData. */
class FilterDriver::Update
{
public:
  explicit Update(FilterDriver & driver)
    : m_Driver(driver)
    , m_Filter(driver.m_Filter)
    , m_Hooks(driver.m_Hooks)
    , m_Images(m_Hooks.GetImages())
  {}

  void
  Run()
  {
    const bool            traces = GetTrace();
    const auto            start = std::chrono::steady_clock::now();
    std::optional<Detour> detour = ChosenDetour();
    if (!detour)
    {
      // A bad value is an error with or without a GPU.
      const bool required = GetRequireGPU();
      GetMemoryLimitInBytes();
      detour = TryGPU();
      if (detour && required)
      {
        throw Error("A GPU is required (ITK_CUDA_FEATURES_REQUIRE_GPU), but " + detour->reason + '.');
      }
      if (detour)
      {
        WarnOfFallback(detour->topic, detour->reason);
      }
    }
    if (detour)
    {
      GenerateOnCPU(detour->coversInnerFilters);
    }
    m_Driver.ranOnGPU = !detour;
    if (traces)
    {
      Trace(detour, std::chrono::steady_clock::now() - start);
    }
  }

private:
  /** The reasons that are no fallback. None of them starts CUDA. */
  std::optional<Detour>
  ChosenDetour()
  {
    if (!m_Driver.gpuEnabled || CPUOnlyScope::Active())
    {
      return Detour{ m_Driver.gpuEnabled ? "the filter around it runs there" : "GPUEnabled is off", true };
    }
    const auto comesFromDevice = [](ImageAccess & image) {
      return image.HasOwnDeviceBuffer() || ChainLink::Holding(image.Data()) != nullptr;
    };
    const auto goesToDevice = [](ImageAccess & image) {
      return image.HasOwnDeviceBuffer() || ChainLink::For(image.Data()) != nullptr;
    };
    if (m_Driver.onlyInChains && !AnyImage(m_Images.inputs, comesFromDevice) &&
        !AnyImage(m_Images.outputs, goesToDevice))
    {
      m_Images.outputs.front()->ReuseMemory();
      return Detour{ "its images are on the host, and moving them would take longer" };
    }
    return std::nullopt;
  }

  std::optional<Detour>
  TryGPU()
  try
  {
    const auto isOpaque = [](ImageAccess & image) { return !image.IsPlain(); };
    if (AnyImage(m_Images.inputs, isOpaque) || AnyImage(m_Images.outputs, isOpaque))
    {
      return Detour{ "the pixels of an adaptor, or of an Image of VariableLengthVector, are not in one buffer" };
    }
    if (std::string reason = WhyNoGPU(m_Driver.device); !reason.empty())
    {
      return Detour{ reason };
    }
    // Before any image is touched, since an itk::CudaImage changes the current device at will.
    const int         preferred = ResolveDevice(m_Driver.device);
    const DeviceScope scope(preferred);
    if (std::string reason = m_Hooks.WhyOnCPU(); !reason.empty())
    {
      return Detour{ reason };
    }
    GenerateOnGPU(preferred);
    return std::nullopt;
  }
  catch (const UnavailableError & error)
  {
    if (HasOverwrittenInput())
    {
      throw;
    }
    m_Outputs.clear();
    m_Inputs.clear();
    std::string cause = error.what();
    cause.erase(cause.find_last_not_of('.') + 1);
    const bool isMemory = dynamic_cast<const OutOfMemoryError *>(&error) != nullptr;
    return Detour{ "the GPU cannot take the work: " + cause, true, isMemory ? "device memory" : cause };
  }

  [[nodiscard]] bool
  HasOverwrittenInput() const
  {
    return m_Executor && std::any_of(m_Inputs.begin(), m_Inputs.end(), [this](const Volume & input) {
             return input.data != nullptr && m_Executor->HasWritten(input);
           });
  }

  void
  GenerateOnCPU(bool coversInnerFilters)
  {
    while (MoveAnInputToHost())
    {}
    const CPUOnlyScope scope(coversInnerFilters);
    m_Hooks.GenerateOnCPU();
  }

  void
  GenerateOnGPU(int preferred)
  {
    const Box region = m_Images.outputs.front()->Request().box;
    if (PixelCount(region.size) == 0)
    {
      m_Hooks.AllocateOutputs();
      return;
    }
    FindInputs(region);
    std::vector<ChainLink *> links;
    for (const auto & output : m_Images.outputs)
    {
      ChainLink * link = output ? ChainLink::For(output->Data()) : nullptr;
      const bool  keeps = link != nullptr && !output->HasOwnDeviceBuffer() && !m_Hooks.NeedsHostPixels() &&
                         !m_Driver.ShowsPixelsAt(EndEvent()) && ResolveDevice(link->device) == preferred;
      links.push_back(keeps ? link : nullptr);
      m_Outputs.push_back(output && !keeps ? AllocateOutput(*output) : Volume{});
    }
    // An in-place filter has just shared its input's buffer with the output, which may have moved it to the device.
    FindInputs(region);

    const int         chosen = FollowOwnDeviceBuffers(preferred);
    const DeviceScope scope(chosen);
    MakeExecutor();
    // A chain that does not fit goes through the host: first the outputs, then the inputs.
    for (bool keeps = chosen == preferred; !TryWithLinks(links, keeps, region); keeps = false)
    {}
    m_Filter.UpdateProgress(1.0F);
    for (std::size_t i = 0; i < links.size(); ++i)
    {
      if (links[i] != nullptr && m_Outputs[i].IsOnDevice())
      {
        links[i]->device = chosen;
        links[i]->pixels = m_Outputs[i];
      }
    }
  }

  /** Returns false where device memory ran out and more can be on the host the next time. */
  bool
  TryWithLinks(const std::vector<ChainLink *> & links, bool keepsOnDevice, const Box & region)
  try
  {
    for (std::size_t i = 0; i < links.size(); ++i)
    {
      ImageAccess * output = m_Images.outputs[i].get();
      if (links[i] != nullptr && keepsOnDevice)
      {
        output->Data().ReleaseData();
        m_Outputs[i] = MakeDeviceVolume(output->Request().box, output->Request().pixel);
      }
      else if (links[i] != nullptr && (m_Outputs[i].data == nullptr || m_Outputs[i].IsOnDevice()))
      {
        m_Outputs[i] = AllocateOutput(*output);
      }
    }
    m_Hooks.GenerateOnGPU({ *m_Executor, m_Inputs, m_Outputs });
    return true;
  }
  catch (const OutOfMemoryError &)
  {
    if (HasOverwrittenInput())
    {
      throw;
    }
    if (!keepsOnDevice || std::count(links.begin(), links.end(), nullptr) == static_cast<std::ptrdiff_t>(links.size()))
    {
      if (!MoveAnInputToHost())
      {
        throw;
      }
      FindInputs(region);
    }
    return false;
  }

  void
  FindInputs(const Box & outputRegion)
  {
    m_Inputs.clear();
    for (const auto & input : m_Images.inputs)
    {
      const ChainLink * link = input ? ChainLink::Holding(input->Data()) : nullptr;
      m_Inputs.push_back(link != nullptr ? link->pixels : input ? input->ForReading() : Volume{});
      if (input)
      {
        // A halo may be missing, and is then a border, as in ITK.
        const Box request = input->Request().box;
        ValidateInputHolds(
          m_Inputs.back().data, m_Inputs.back().box, request.Contains(outputRegion) ? outputRegion : request);
      }
    }
  }

  /** Only a sole output goes through ITK's AllocateOutputs, which may run in place but also allocates unused ones. */
  Volume
  AllocateOutput(ImageAccess & output)
  {
    if (m_Filter.GetNumberOfOutputs() > 1)
    {
      return output.AllocateForWriting();
    }
    output.ReuseMemory();
    m_Hooks.AllocateOutputs();
    return output.ForWriting();
  }

  bool
  MoveAnInputToHost()
  {
    return AnyImage(m_Images.inputs, [this](ImageAccess & input) {
      ChainLink * link = ChainLink::Holding(input.Data());
      if (link != nullptr)
      {
        const DeviceScope scope(link->device);
        MakeExecutor();
        m_Executor->Copy(link->pixels, input.AllocateForWriting());
        link->pixels = {};
      }
      return link != nullptr;
    });
  }

  /** The device that holds the buffers of an itk::CudaImage, or else `device`. Waits for CudaCommon's work on them. */
  [[nodiscard]] int
  FollowOwnDeviceBuffers(int device) const
  {
    const auto isChained = [](const Volume & volume) { return volume.IsOnDevice() && volume.owner; };
    bool mayChange = m_Driver.device == CurrentDevice && std::none_of(m_Inputs.begin(), m_Inputs.end(), isChained);
    for (const auto * volumes : { &m_Inputs, &m_Outputs })
    {
      for (const Volume & volume : *volumes)
      {
        if (!volume.IsOnDevice() || isChained(volume))
        {
          continue;
        }
        const int holder = DeviceOf(volume.data);
        if (holder != device && !mayChange)
        {
          throw Error("The filter runs on device " + std::to_string(device) + ", but its itk::CudaImage is on device " +
                      std::to_string(holder) + '.');
        }
        device = holder;
        mayChange = false;
        const DeviceScope scope(holder);
        FinishDefaultStream();
      }
    }
    return device;
  }

  /** On the current device, unless there is one already. */
  void
  MakeExecutor()
  {
    if (m_Executor)
    {
      return;
    }
    MultiThreaderBase * threader = m_Filter.GetMultiThreader();
    const ThreadIdType  threads = std::min({ m_Filter.GetNumberOfWorkUnits(),
                                             threader->GetMaximumNumberOfThreads(),
                                             MultiThreaderBase::GetGlobalMaximumNumberOfThreads() });
    const auto          parallelFor = [threader](int count, const std::function<void(int)> & work) {
      threader->ParallelizeArray(
        0, count, [&work](SizeValueType index) { work(static_cast<int>(index)); }, nullptr);
    };
    const auto addProgress = [this](double step) {
      if (!m_Driver.iterates)
      {
        m_Filter.IncrementProgress(static_cast<float>(step));
        CheckAbort(m_Filter);
      }
    };
    m_Executor.emplace(ThreadedExecutor::Host{ static_cast<int>(threads), parallelFor, addProgress });
  }

  void
  Trace(const std::optional<Detour> & detour, std::chrono::duration<double, std::milli> time) const
  {
    std::ostringstream line;
    line << ReadableTypeName(typeid(m_Filter).name()) << " ran on the " << (detour ? "CPU" : "GPU") << " in "
         << std::fixed << std::setprecision(2) << time.count() << " ms, with "
         << (m_Executor ? m_Executor->BytesUploaded() : 0) << " bytes up and "
         << (m_Executor ? m_Executor->BytesDownloaded() : 0) << " down" << (detour ? ", because " + detour->reason : "")
         << '.';
    PrintTrace(line.str());
  }

  FilterDriver &                  m_Driver;
  ProcessObject &                 m_Filter;
  FilterHooks &                   m_Hooks;
  Images                          m_Images;
  std::optional<ThreadedExecutor> m_Executor;
  std::vector<Volume>             m_Inputs;
  std::vector<Volume>             m_Outputs;
};

bool
FilterDriver::ShowsPixelsAt(const EventObject & event) const
{
  return observersReadOutput && m_Filter.HasObserver(event);
}

void
FilterDriver::UpdateOutputData(const std::function<void()> & update)
{
  const auto fail = [this](bool keepsOutputs) {
    ranOnGPU = false;
    // Otherwise an output whose region alone has changed would pass for up to date.
    for (const auto & output : m_Filter.GetOutputs())
    {
      if (output && !keepsOutputs)
      {
        output->ReleaseData();
      }
    }
    // After a failure upstream ITK leaves this filter marked as updating, and its next update would do nothing.
    m_Filter.ResetPipeline();
  };
  std::list<ChainLink> links;
  if (gpuEnabled && !CPUOnlyScope::Active() && !m_Hooks.NeedsHostPixels() && !ShowsPixelsAt(StartEvent()) &&
      !ShowsPixelsAt(EndEvent()))
  {
    for (const auto & input : m_Hooks.GetImages().inputs)
    {
      // The flag is read here because ITK switches it off for the length of GenerateData.
      if (input && input->IsPlain() && input->Data().ShouldIReleaseData() &&
          !input->Data().HasObserver(ModifiedEvent()) && !IsNeededByOtherInputs(m_Filter, input->Data()))
      {
        links.emplace_back(input->Data(), device);
      }
    }
  }
  try
  {
    update();
  }
  catch (const ProcessAborted &)
  {
    fail(iterates && m_Filter.GetAbortGenerateData());
    throw;
  }
  catch (...)
  {
    fail(false);
    throw;
  }
}

void
FilterDriver::GenerateData()
{
  ranOnGPU = false;
  const KeepOutputsScope scope(m_Filter);
  try
  {
    Update(*this).Run();
  }
  catch (const Error & error)
  {
    throw ExceptionObject(
      __FILE__, __LINE__, std::string(m_Filter.GetNameOfClass()) + ": " + error.what(), ITK_LOCATION);
  }
}
} // namespace itk::CudaFeatures::detail
