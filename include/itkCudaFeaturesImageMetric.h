// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesImageMetric_h
#define itkCudaFeaturesImageMetric_h

#include "itkCudaFeatures/detail/Metrics.h"
#include "itkCudaFeaturesRegistrationObject.h"

namespace itk
{
/** \class CudaFeaturesImageMetric
 * \brief The base of this module's v4 metrics, which run on a GPU under linear transforms.
 *
 * The first evaluation after Initialize() copies the images, the masks and the sampled points to the device. After
 * that, only parameters and sums travel. Under any other transform the parent's code runs.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaFeaturesImageMetric : public CudaFeaturesRegistrationObject<TParent>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesImageMetric);

  using Self = CudaFeaturesImageMetric;
  using Superclass = CudaFeaturesRegistrationObject<TParent>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(CudaFeaturesImageMetric);

  void
  Initialize() override;

protected:
  using Core = CudaFeatures::detail::LinearMetric;

  CudaFeaturesImageMetric() = default;
  ~CudaFeaturesImageMetric() override = default;

  /** The global correlation would go through the images here, which is left for when the CPU has been chosen. */
  void
  InitializeForIteration() const override
  {
    TParent::Superclass::InitializeForIteration(); // NOLINT(bugprone-parent-virtual-call)
  }

  void
  GetValueAndDerivativeExecute() const override;

  [[nodiscard]] virtual CudaFeatures::detail::IntensityRanges
  GetRanges() const
  {
    return {};
  }

  /** Gives the parent's members the result of an evaluation, but for the derivative. Returns whether it has one. */
  virtual bool
  TakeResult(const Core::Result & result) const;

private:
  static constexpr unsigned int Dimension = TParent::FixedImageDimension;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const;

  [[nodiscard]] Core::Setup
  GetSetup() const;

  /** When the metric, or anything that the device has a copy of, was last changed. */
  [[nodiscard]] ModifiedTimeType
  GetTimeOfInputs() const;

  void
  AddDerivative(const Core::Result & result) const;

  void
  ReleaseCore() const
  {
    m_Core.reset();
    this->GetDriver().LeaveDevice();
  }

  mutable std::unique_ptr<Core> m_Core;
  mutable ModifiedTimeType      m_TimeOfCore = 0;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaFeaturesImageMetric.hxx"
#endif

#endif
