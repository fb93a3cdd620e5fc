// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/Driver.h"

#include "itk/ChainPlacement.h"
#include "itkCudaFeatures/detail/Work.h"
#include "itkMultiThreaderBase.h"

namespace itk::CudaFeatures::detail
{
namespace
{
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
} // namespace

/** One call of GenerateData. */
class FilterDriver::Update final : public Work
{
public:
  explicit Update(const FilterDriver & driver)
    : m_Driver(driver)
    , m_Filter(driver.m_Filter)
    , m_Hooks(driver.m_Hooks)
    , m_Images(m_Hooks.GetImages())
    , m_Placement(m_Filter, m_Hooks, m_Images, [this] { return ThreadsOfFilter(); })
  {}

  [[nodiscard]] LightObject *
  GetOwner() const override
  {
    return &m_Filter;
  }

  std::string
  WhyCPUIsQuicker() override
  {
    if (!m_Driver.onlyInChains || m_Placement.IsAnyImageOnDevice())
    {
      return {};
    }
    if (const auto & output = m_Images.outputs.front())
    {
      output->ReuseMemory();
    }
    return "its images are on the host, and moving them would take longer";
  }

  [[nodiscard]] std::string
  WhyDataNeedsCPU() const override
  {
    const auto isOpaque = [](ImageAccess & image) { return !image.IsPlain(); };
    return AnyImage(m_Images.inputs, isOpaque) || AnyImage(m_Images.outputs, isOpaque)
             ? "the pixels of an adaptor, or of an Image of VariableLengthVector, are not in one buffer"
             : "";
  }

  [[nodiscard]] std::string
  WhyParametersNeedCPU() const override
  {
    return m_Hooks.WhyOnCPU();
  }

  void
  RunOnGPU(int device) override
  {
    const bool mayKeepOutputs = !m_Hooks.NeedsHostPixels() && !m_Driver.ShowsPixelsAt(EndEvent());
    m_Placement.Generate(device, m_Driver.device != CurrentDevice, mayKeepOutputs);
  }

  bool
  AbandonGPU() override
  {
    const bool isIntact = !m_Placement.HasOverwrittenInput();
    m_Placement.ReleaseVolumes();
    return isIntact;
  }

  void
  RunOnCPU() override
  {
    m_Placement.MoveInputsToHost();
    m_Hooks.GenerateOnCPU();
  }

  [[nodiscard]] Transfers
  GetTransfers() const override
  {
    const ThreadedExecutor * executor = m_Placement.GetExecutor();
    return executor != nullptr ? Transfers{ executor->BytesUploaded(), executor->BytesDownloaded() } : Transfers{};
  }

private:
  /** Lends the executor the filter's threads, and passes its progress on to the filter's observers. */
  ThreadedExecutor::Host
  ThreadsOfFilter()
  {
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
    return { static_cast<int>(threads), parallelFor, addProgress };
  }

  const FilterDriver & m_Driver;
  ProcessObject &      m_Filter;
  FilterHooks &        m_Hooks;
  Images               m_Images;
  ChainPlacement       m_Placement;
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
  if (gpuEnabled && !IsKeptToCPU() && !m_Hooks.NeedsHostPixels() && !ShowsPixelsAt(StartEvent()) &&
      !ShowsPixelsAt(EndEvent()))
  {
    links = RequestInputsOnDevice(m_Filter, m_Hooks.GetImages(), device);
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
    Update update(*this);
    ranOnGPU = RunOnGPUOrCPU(update, typeid(m_Filter), gpuEnabled, device);
  }
  catch (const Error & error)
  {
    throw ExceptionObject(
      __FILE__, __LINE__, std::string(m_Filter.GetNameOfClass()) + ": " + error.what(), ITK_LOCATION);
  }
}
} // namespace itk::CudaFeatures::detail
