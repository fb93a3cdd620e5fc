// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/StepDriver.h"

#include "CudaImageFeatures/detail/Device.h"
#include "CudaImageFeatures/detail/ThreadedExecutor.h"
#include "itkCudaFeatures/detail/Work.h"
#include "itkMultiThreaderBase.h"

#include <atomic>

namespace itk::CudaFeatures::detail
{
namespace
{
std::atomic<bool> simulatesGPU{ false };

void
ParallelFor(std::int64_t count, const std::function<void(std::int64_t)> & work)
{
  MultiThreaderBase::New()->ParallelizeArray(
    0, count, [&work](SizeValueType index) { work(static_cast<std::int64_t>(index)); }, nullptr);
}

/** Runs on the current device. */
Work::Transfers
RunWithThreads(const StepDriver::Steps & steps)
{
  const auto             threads = static_cast<int>(MultiThreaderBase::GetGlobalDefaultNumberOfThreads());
  const ThreadedExecutor executor({ threads, ParallelFor, [](double) {} });
  steps(executor);
  return { executor.BytesUploaded(), executor.BytesDownloaded() };
}

void
WithErrorsOfITK(const Object & owner, const std::function<void()> & action)
try
{
  action();
}
catch (const Error & error)
{
  throw ExceptionObject(__FILE__, __LINE__, std::string(owner.GetNameOfClass()) + ": " + error.what(), ITK_LOCATION);
}
} // namespace

class StepDriver::TaskWork final : public Work
{
public:
  TaskWork(StepDriver & driver, const Task & task)
    : m_Driver(driver)
    , m_Task(task)
  {}

  [[nodiscard]] LightObject *
  GetOwner() const override
  {
    return const_cast<Object *>(&m_Driver.m_Owner);
  }

  [[nodiscard]] std::string
  WhyDataNeedsCPU() const override
  {
    return m_Task.refusal;
  }

  /** The plug-in asks this one before it starts CUDA. */
  [[nodiscard]] std::string
  WhyParametersNeedCPU() const override
  {
    return m_Task.refusal;
  }

  void
  RunOnGPU(int device) override
  {
    m_Driver.m_Holder = device;
    m_Transfers = RunWithThreads(m_Task.onGPU);
  }

  void
  RunOnCPU() override
  {
    m_Task.onCPU();
  }

  [[nodiscard]] Transfers
  GetTransfers() const override
  {
    return m_Transfers;
  }

private:
  StepDriver & m_Driver;
  const Task & m_Task;
  Transfers    m_Transfers;
};

void
StepDriver::Run(const Task & task)
{
  ranOnGPU = false;
  if (simulatesGPU && gpuEnabled && task.refusal.empty())
  {
    Resume(task.onGPU);
    ranOnGPU = true;
    return;
  }
  WithErrorsOfITK(m_Owner, [&] {
    TaskWork work(*this, task);
    ranOnGPU = RunOnGPUOrCPU(work, typeid(m_Owner), gpuEnabled, m_Holder != CurrentDevice ? m_Holder : device);
  });
}

void
StepDriver::Resume(const Steps & steps) const
{
  WithErrorsOfITK(m_Owner, [&] {
    if (simulatesGPU)
    {
      steps(Processor(ParallelFor));
      return;
    }
    const DeviceScope scope(m_Holder);
    RunWithThreads(steps);
  });
}

void
StepDriver::SimulateGPU(bool simulates)
{
  simulatesGPU = simulates;
}
} // namespace itk::CudaFeatures::detail
