// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_StepDriver_h
#define itkCudaFeatures_detail_StepDriver_h

#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/detail/Processor.h"
#include "itkObject.h"

namespace itk::CudaFeatures::detail
{
/** The driver of objects that are no image filters, and that keep data on a device from one piece of work to the next.
 */
class CudaImageFeatures_EXPORT StepDriver
{
public:
  using Steps = std::function<void(const Processor &)>;

  struct Task
  {
    /** Says why the kernels cannot take the work, to follow the word "because". It is empty if they can. */
    std::string refusal;
    /** It throws an UnavailableError to ask for the CPU, and leaves the owner in a state from which that can go on. */
    Steps                 onGPU;
    std::function<void()> onCPU;
  };

  explicit StepDriver(const Object & owner)
    : m_Owner(owner)
  {}

  /** Chooses between the two, warns and traces. \throws ExceptionObject */
  void
  Run(const Task & task);

  /** Runs steps on the device that holds the owner's data. \throws ExceptionObject */
  void
  Resume(const Steps & steps) const;

  /** Call this once the owner holds nothing on a device, so that the next task may choose another. */
  void
  LeaveDevice()
  {
    m_Holder = CurrentDevice;
  }

  /** For tests: makes every driver run the kernels' steps on the CPU, as if that were a GPU. */
  static void
  SimulateGPU(bool simulates);

  bool gpuEnabled = true;
  bool ranOnGPU = false;
  int  device = CurrentDevice;

private:
  class TaskWork;

  const Object & m_Owner;
  int            m_Holder = CurrentDevice;
};
} // namespace itk::CudaFeatures::detail

#endif
