// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Adapter_h
#define CudaImageFeatures_cli_Adapter_h

#include "filters/ImageKind.h"

#include "itkCudaFeatures/detail/Driver.h"

namespace cli
{
/** Joins two filters whose image classes or geometries differ, on the device, and multiplies by a factor. It stands
 * for a cast between every two classes, which would each have to be compiled. */
class Adapter final
  : public itk::ProcessObject
  , private cuda::detail::FilterHooks
{
public:
  using Pointer = itk::SmartPointer<Adapter>;
  itkFactorylessNewMacro(Adapter);

  /** Returns the output. */
  itk::DataObject *
  Connect(itk::DataObject & input, const ImageKind & from, const ImageKind & to, const Layout & layout, double factor);

  void
  UpdateOutputData(itk::DataObject * output) override;

  cuda::detail::FilterDriver driver{ *this, *this };

private:
  void
  GenerateOutputInformation() override;
  void
  GenerateData() override;

  [[nodiscard]] cuda::detail::Images
  GetImages() const override;
  [[nodiscard]] std::string
  WhyOnCPU() const override;
  [[nodiscard]] bool
  NeedsHostPixels() const override;
  void
  AllocateOutputs() override;
  void
  GenerateOnGPU(const cuda::detail::GPUUpdate & update) override;
  void
  GenerateOnCPU() override;

  const ImageKind * m_From = nullptr;
  const ImageKind * m_To = nullptr;
  Layout            m_Layout;
  double            m_Factor = 1;
};
} // namespace cli

#endif
