// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/Work.h"

#include "CudaImageFeatures/detail/Device.h"
#include "itkCudaFeatures/detail/Reports.h"

#include <atomic>
#include <chrono>
#include <iomanip>
#include <sstream>
#include <utility>

namespace itk::CudaFeatures::detail
{
namespace
{
thread_local bool    keptToCPU = false;
std::atomic<Advisor> advisorOfProcess{ nullptr };

/** While work runs on the CPU by choice, or because the GPU turned it down, so do the filters inside ITK's code that
 * the factory has replaced. */
class CPUOnlyScope
{
public:
  explicit CPUOnlyScope(bool cpuOnly)
    : m_Outer(std::exchange(keptToCPU, keptToCPU || cpuOnly))
  {}
  ~CPUOnlyScope() { keptToCPU = m_Outer; }
  CPUOnlyScope(const CPUOnlyScope &) = delete;
  CPUOnlyScope &
  operator=(const CPUOnlyScope &) = delete;

private:
  bool m_Outer;
};

/** Returns a reason that deserves no warning, if there is one. */
std::optional<Detour>
ChosenDetour(Work & work, bool gpuEnabled, int device)
{
  if (!gpuEnabled || keptToCPU)
  {
    return Detour{ gpuEnabled ? "the filter around it runs there" : "GPUEnabled is off", true };
  }
  if (const std::string reason = work.WhyCPUIsQuicker(); !reason.empty())
  {
    return Detour{ reason };
  }
  const Advisor advisor = advisorOfProcess;
  return advisor != nullptr && !GetRequireGPU() ? advisor(work, device) : std::nullopt;
}

/** Runs the work on the GPU, or returns why that could not be done. */
std::optional<Detour>
TryGPU(Work & work, int device)
try
{
  if (const std::string reason = work.WhyDataNeedsCPU(); !reason.empty())
  {
    return Detour{ reason };
  }
  if (const std::string reason = WhyNoGPU(device); !reason.empty())
  {
    return Detour{ reason };
  }
  // The device is fixed before the work touches its data, since an itk::CudaImage changes the current one at will.
  const int         resolved = ResolveDevice(device);
  const DeviceScope scope(resolved);
  if (const std::string reason = work.WhyParametersNeedCPU(); !reason.empty())
  {
    return Detour{ reason };
  }
  work.RunOnGPU(resolved);
  return std::nullopt;
}
catch (const UnavailableError & error)
{
  if (!work.AbandonGPU())
  {
    throw;
  }
  std::string cause = error.what();
  cause.erase(cause.find_last_not_of('.') + 1);
  const bool isMemory = dynamic_cast<const OutOfMemoryError *>(&error) != nullptr;
  return Detour{ "the GPU cannot take the work: " + cause, true, isMemory ? "the GPU has too little memory" : cause };
}

void
Trace(const std::type_info &                    owner,
      const std::optional<Detour> &             detour,
      std::chrono::duration<double, std::milli> time,
      const Work::Transfers &                   transfers)
{
  const std::string  name = ReadableTypeName(owner.name());
  const std::string  place = detour ? "on the CPU" : "on the GPU";
  std::ostringstream line;
  line << name << " ran " << place << " in " << std::fixed << std::setprecision(2) << time.count() << " ms, with "
       << transfers.bytesUploaded << " bytes up and " << transfers.bytesDownloaded << " down"
       << (detour ? ", because " + detour->reason : "") << '.';
  PrintTrace(line.str());
  AddToSummary(name, place + (detour ? ", because " + detour->topic : ""), time);
}
} // namespace

Work::~Work() = default;

void
SetAdvisor(Advisor advisor)
{
  advisorOfProcess = advisor;
}

bool
IsGuest()
{
  return advisorOfProcess != nullptr;
}

bool
RunOnGPUOrCPU(Work & work, const std::type_info & owner, bool gpuEnabled, int device)
{
  const bool            traces = GetTrace();
  const auto            start = std::chrono::steady_clock::now();
  std::optional<Detour> detour = ChosenDetour(work, gpuEnabled, device);
  if (!detour)
  {
    // Both settings are read here, so that a bad value is an error with or without a GPU.
    const bool required = GetRequireGPU();
    GetMemoryLimitInBytes();
    detour = TryGPU(work, device);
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
    const CPUOnlyScope scope(detour->coversInnerFilters);
    work.RunOnCPU();
  }
  if (traces)
  {
    Trace(owner, detour, std::chrono::steady_clock::now() - start, work.GetTransfers());
  }
  return !detour;
}

bool
IsKeptToCPU()
{
  return keptToCPU;
}
} // namespace itk::CudaFeatures::detail
