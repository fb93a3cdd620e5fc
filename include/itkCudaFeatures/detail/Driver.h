// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Driver_h
#define itkCudaFeatures_detail_Driver_h

#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/detail/Executor.h"
#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkProcessObject.h"

namespace itk::CudaFeatures::detail
{
/** What a filter gets for an update on the GPU: the volumes of its Images, each on the host or on the device. */
struct GPUUpdate
{
  const Executor &            executor;
  const std::vector<Volume> & inputs;
  const std::vector<Volume> & outputs;
  const Volume &              input = inputs.front();
  const Volume &              output = outputs.front();
};

/** The filter's side of an update. CudaFeaturesImageFilter describes these. */
class FilterHooks
{
public:
  [[nodiscard]] virtual Images
  GetImages() const = 0;
  [[nodiscard]] virtual std::string
  WhyOnCPU() const = 0;
  [[nodiscard]] virtual bool
  NeedsHostPixels() const = 0;
  virtual void
  AllocateOutputs() = 0;
  virtual void
  GenerateOnGPU(const GPUUpdate & update) = 0;
  virtual void
  GenerateOnCPU() = 0;

protected:
  ~FilterHooks() = default;
};

/** The part of CudaFeaturesImageFilter that does not depend on types. It turns an update into Work, and cleans up
 * after a failure. */
class CudaImageFeatures_EXPORT FilterDriver
{
public:
  FilterDriver(ProcessObject & filter, FilterHooks & hooks)
    : m_Filter(filter)
    , m_Hooks(hooks)
  {}

  /** Runs `update`, having asked the sources of the inputs to leave those on the device where they may. */
  void
  UpdateOutputData(const std::function<void()> & update);

  void
  GenerateData();

  bool gpuEnabled = true;
  bool ranOnGPU = false;
  int  device = CurrentDevice;
  /** Whether the filter stays on the CPU, silently, unless an input or an output is on the device anyway. */
  bool onlyInChains = false;
  /** Whether the filter's observers may read and write the pixels of its images, which must then be on the host. */
  bool observersReadOutput = true;
  /** Whether the filter has ITK's loop, which reports progress, checks for an abort and keeps its output after one. */
  bool iterates = false;

private:
  class Update;

  [[nodiscard]] bool
  ShowsPixelsAt(const EventObject & event) const;

  ProcessObject & m_Filter;
  FilterHooks &   m_Hooks;
};
} // namespace itk::CudaFeatures::detail

#endif
