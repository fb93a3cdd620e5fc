// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Work_h
#define itkCudaFeatures_detail_Work_h

#include "CudaImageFeatures/Runtime.h"

#include <optional>
#include <typeinfo>

namespace itk
{
class LightObject;
}

// The choice between the GPU and the CPU, with its warning and its trace. It knows of no filter and no image.
namespace itk::CudaFeatures::detail
{
/** Something that either a GPU or the CPU can compute, such as one update of a filter.
 *
 * Each function whose name starts with Why returns words that can follow "because", or an empty string. */
class CudaImageFeatures_EXPORT Work
{
public:
  struct Transfers
  {
    std::uint64_t bytesUploaded = 0;
    std::uint64_t bytesDownloaded = 0;
  };

  Work() = default;
  Work(const Work &) = delete;
  Work &
  operator=(const Work &) = delete;
  virtual ~Work();

  /** The filter or other object whose work this is, from which an Advisor learns the sizes and parameters. */
  [[nodiscard]] virtual LightObject *
  GetOwner() const
  {
    return nullptr;
  }

  /** A reason here is a choice, so the CPU runs with no warning, even where a GPU is required. */
  virtual std::string
  WhyCPUIsQuicker()
  {
    return {};
  }

  /** Says why no GPU could take data of this kind. It is asked before CUDA starts. */
  [[nodiscard]] virtual std::string
  WhyDataNeedsCPU() const
  {
    return {};
  }

  /** Says why the kernels cannot take the present parameters. It is asked with the device current, except by
   * an Advisor. */
  [[nodiscard]] virtual std::string
  WhyParametersNeedCPU() const
  {
    return {};
  }

  /** Computes the result on `device`, which is current. It throws an UnavailableError to ask for the CPU. */
  virtual void
  RunOnGPU(int device) = 0;

  /** Lets go of what RunOnGPU held when it threw. Returns false if the inputs are spoilt, so that the work fails. */
  virtual bool
  AbandonGPU()
  {
    return true;
  }

  virtual void
  RunOnCPU() = 0;

  /** Returns the bytes that the work has moved, for the trace. */
  [[nodiscard]] virtual Transfers
  GetTransfers() const
  {
    return {};
  }
};

/** Why work runs on the CPU. */
struct Detour
{
  std::string reason;
  /** Whether the filters inside ITK's code keep to the CPU too. */
  bool coversInnerFilters = false;
  /** Each topic is warned of and summed up once. The reason itself may hold figures that change between updates. */
  std::string topic = reason;
};

/** Sees work before CUDA starts, and may keep it on the CPU, with no warning. */
using Advisor = std::optional<Detour> (*)(const Work & work, int device);

/** Sets the advisor of the process, or none. It is not asked where a GPU is required. */
CudaImageFeatures_EXPORT void
SetAdvisor(Advisor advisor);

/** Whether there is an advisor. The program then knows nothing of the module, and must not fail where ITK does not. */
CudaImageFeatures_EXPORT bool
IsGuest();

/** Runs `work` on `device` if it can, and otherwise warns once for each reason and runs it on the CPU.
 *
 * Returns whether it ran on the GPU. The trace gives the work the name of the class `owner`.
 * \throws Error if a GPU is required and cannot take the work, and whatever the work itself throws. */
CudaImageFeatures_EXPORT bool
RunOnGPUOrCPU(Work & work, const std::type_info & owner, bool gpuEnabled = true, int device = CurrentDevice);

/** Whether this thread is inside the CPU code of work that keeps all the work within it on the CPU too. */
CudaImageFeatures_EXPORT bool
IsKeptToCPU();
} // namespace itk::CudaFeatures::detail

#endif
