// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Driver_h
#define itkCudaFeatures_detail_Driver_h

#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/detail/ThreadedExecutor.h"
#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkProcessObject.h"

namespace itk::CudaFeatures::detail
{
/** What a filter gets for an update on the GPU. Each volume may be on the host or on the device. */
struct GPUUpdate
{
  const Executor & executor;
  const Volume &   input;
  const Volume &   output;
};

/** The filter's side of an update. */
struct FilterHooks
{
  /** Why this update cannot use the GPU; empty when it can. */
  std::function<std::string()> whyOnCPU;
  /** Whether the filter's own code reads its input, or writes its output, on the host. */
  std::function<bool()>                  needsHostPixels;
  std::function<void()>                  allocateOutputs;
  std::function<void(const GPUUpdate &)> generateOnGPU;
  std::function<void()>                  generateOnCPU;
};

/** The part of CudaFeaturesImageFilter that does not depend on types: where to run, chains, and failures. */
class CudaImageFeatures_EXPORT FilterDriver
{
public:
  FilterDriver(ProcessObject & filter, FilterHooks hooks);

  /** Runs `update`, having asked the source of `input` to leave that on the device where it may. */
  void
  UpdateOutputData(DataObject * input, const std::function<void()> & update);

  void
  GenerateData(ImageAccess & input, ImageAccess & output);

  bool gpuEnabled = true;
  bool ranOnGPU = false;
  int  device = CurrentDevice;

private:
  [[nodiscard]] std::string
  WhyOnCPU() const;
  void
  GenerateOnCPU(ImageAccess & input);
  void
  GenerateOnGPU(ImageAccess & input, ImageAccess & output);
  [[nodiscard]] ThreadedExecutor
  MakeExecutor() const;

  ProcessObject & m_Filter;
  FilterHooks     m_Hooks;
};
} // namespace itk::CudaFeatures::detail

#endif
