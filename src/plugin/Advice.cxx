// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Immortal.h"
#include "itkCudaFeatures/detail/Reports.h"
#include "itkCudaFeatures/detail/Work.h"
#include "itkImageBase.h"
#include "itkMultiThreaderBase.h"
#include "itkProcessObject.h"
#include "plugin/Exports.h"
#include "plugin/Ledger.h"

#include <cmath>
#include <list>
#include <map>
#include <mutex>
#include <typeindex>

// Where the plug-in's filters run. No clock is read, so a program takes the same way on every run.
namespace itk::CudaFeatures::plugin
{
namespace
{
using namespace detail;

struct Adopted
{
  std::mutex                                           mutex;
  std::list<std::vector<Entry>>                        families;
  std::map<std::type_index, decltype(Entry::effortOf)> efforts;
};

/** A class that no entry has is a part of another filter, and is never worth the GPU alone. */
Effort
EffortOf(const LightObject & owner)
{
  auto &                adopted = Immortal<Adopted>();
  const std::lock_guard lock(adopted.mutex);
  const auto            found = adopted.efforts.find(typeid(owner));
  return found != adopted.efforts.end() ? found->second(owner) : Effort{};
}

/** The requested pixels and their components, which are 0 for other data than an image. */
struct Amount
{
  double pixels = 0;
  double components = 0;
};

template <unsigned int VDimension = 3>
Amount
AmountOf(const DataObject * data)
{
  if (const auto * image = dynamic_cast<const ImageBase<VDimension> *>(data))
  {
    const double pixels = image->GetRequestedRegion().GetNumberOfPixels();
    return { pixels, pixels * image->GetNumberOfComponentsPerPixel() };
  }
  return VDimension == 3 ? AmountOf<2>(data) : Amount{};
}

/** Gives the pixels of the first output that is an image, or else of the first input, and the components of all. */
Amount
AmountOf(ProcessObject & filter)
{
  Amount all;
  for (const auto & images : { filter.GetOutputs(), filter.GetInputs() })
  {
    for (const auto & image : images)
    {
      const Amount amount = AmountOf(image);
      all.pixels = all.pixels > 0 ? all.pixels : amount.pixels;
      all.components += amount.components;
    }
  }
  return all;
}

Forecast
ForecastOf(LightObject & owner)
{
  // A metric is no filter. Its images stay on the device.
  auto *                 filter = dynamic_cast<ProcessObject *>(&owner);
  const Amount           amount = filter != nullptr ? AmountOf(*filter) : Amount{};
  const double           threads = filter != nullptr ? std::min(filter->GetNumberOfWorkUnits(),
                                                      filter->GetMultiThreader()->GetMaximumNumberOfThreads())
                                                     : MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  const std::string_view name = owner.GetNameOfClass() + std::string_view("Cuda").size();
  Forecast               forecast{ 0, SecondsOfUpdate + amount.components * SecondsOfTransfer };
  for (const Steps & steps : EffortOf(owner))
  {
    const double count = steps.count * (steps.per == Steps::Per::PixelOfOutput ? amount.pixels : 1);
    (steps.per == Steps::Per::LaterUpdates ? forecast.later : forecast.onCPU) +=
      count * SecondsOfStep(steps.kind.empty() ? name : steps.kind, threads);
  }
  return forecast;
}

/** Starts CUDA, and warns if that fails. */
std::string
FindWhyNoGPU(int device)
{
  std::string reason;
  try
  {
    reason = WhyNoGPU(device);
  }
  catch (const Error & error)
  {
    reason = error.what();
  }
  if (!reason.empty())
  {
    WarnOfFallback(reason, reason);
  }
  return reason;
}

std::optional<Detour>
Advise(const Work & work, int device)
{
  // Each thread keeps its own, since the order of two threads' filters changes from run to run.
  thread_local Ledger ledger;
  const Forecast      forecast = work.GetOwner() != nullptr ? ForecastOf(*work.GetOwner()) : Forecast{};
  const bool          wouldGain = forecast.onCPU > forecast.onGPU;
  // Work that the kernels lack must not start CUDA.
  if (wouldGain)
  {
    if (const std::string reason = work.WhyParametersNeedCPU(); !reason.empty())
    {
      return Detour{ reason };
    }
  }
  if (!ledger.Admits(forecast))
  {
    const std::string topic =
      wouldGain ? "the work so far would not repay the start of CUDA" : "moving its images would take longer";
    return Detour{ topic + " (ITK should take at least " + std::to_string(std::llround(forecast.onCPU * 1e3)) + " ms)",
                   true,
                   topic };
  }
  // A busy GPU is not tried again, since each try costs as much as a start.
  static const std::string & whyNoGPU = *new std::string(FindWhyNoGPU(device));
  return whyNoGPU.empty() ? std::nullopt : std::optional(Detour{ whyNoGPU, true });
}
} // namespace

const std::vector<Entry> *
Adopt(const std::vector<Entry> & entries)
{
  BypassOutputWindow();
  SetAdvisor(Advise);
  auto &                adopted = Immortal<Adopted>();
  const std::lock_guard lock(adopted.mutex);
  for (const Entry & entry : entries)
  {
    adopted.efforts.emplace(*entry.replacement, entry.effortOf);
  }
  return &adopted.families.emplace_back(entries);
}
} // namespace itk::CudaFeatures::plugin
