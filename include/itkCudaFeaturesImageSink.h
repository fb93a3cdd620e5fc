// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesImageSink_h
#define itkCudaFeaturesImageSink_h

#include "itkCudaFeaturesImageFilter.h"
#include "itkImageSink.h"

namespace itk
{
/** \class CudaFeaturesImageSink
 * \brief The base of this module's filters whose result is a number or a table.
 *
 * TParent is an ImageSink. Each of its stream divisions goes to the GPU or the CPU by itself, so a subclass merges what
 * it finds in AddRegionOnGPU() with what the CPU's code has found. Pixels may be 64-bit integers too.
 *
 * An input that a chain has left on the device is used there. It is on the host afterwards unless the global
 * ReleaseDataFlag is on, since ITK's sinks do not release an input for its own flag.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaFeaturesImageSink : public CudaFeaturesImageFilter<TParent, true>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesImageSink);

  using Self = CudaFeaturesImageSink;
  using Superclass = CudaFeaturesImageFilter<TParent, true>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(CudaFeaturesImageSink);

  void
  GenerateData() override
  {
    TParent::GenerateData(); // NOLINT(bugprone-parent-virtual-call): the driver runs for each division instead.
  }

protected:
  using Volumes = std::vector<CudaFeatures::detail::Volume>;

  CudaFeaturesImageSink() = default;
  ~CudaFeaturesImageSink() override = default;

  /** Adds a region of the inputs to the result. If it throws, it must have added nothing. */
  virtual void
  AddRegionOnGPU(const CudaFeatures::detail::Executor & executor,
                 const Volumes &                        inputs,
                 const CudaFeatures::Box &              region) = 0;

  void
  GenerateDataOnCPU() override
  {
    TParent::StreamedGenerateData(this->GetCurrentRequestNumber());
  }

  /** The region of the present stream division. The input's source may have enlarged its requested region since. */
  [[nodiscard]] const typename TParent::InputImageRegionType &
  GetCurrentRegion() const
  {
    return m_CurrentRegion;
  }

  void
  GenerateNthInputRequestedRegion(unsigned int number) override
  {
    TParent::GenerateNthInputRequestedRegion(number);
    m_CurrentRegion = this->GetInput()->GetRequestedRegion();
  }

  void
  StreamedGenerateData(unsigned int) override
  {
    this->GetDriver().GenerateData();
  }

  /** A chain carries one region of an image. */
  [[nodiscard]] bool
  GetNeedsHostPixels() const override
  {
    return this->GetNumberOfStreamDivisions() > 1;
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<typename TParent::InputImageType>::Value);

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) final
  {
    const CudaFeatures::detail::Portion division(update.executor, 1.0 / this->GetNumberOfInputRequestedRegions());
    this->AddRegionOnGPU(division, update.inputs, CudaFeatures::detail::BoxOf(m_CurrentRegion));
  }

  typename TParent::InputImageRegionType m_CurrentRegion;
};
} // namespace itk

#endif
