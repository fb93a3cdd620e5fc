// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesDemonsFilter_h
#define itkCudaFeaturesDemonsFilter_h

#include "CudaImageFeatures/Demons.h"
#include "itkCudaFeatures/detail/DiscreteKernels.h"
#include "itkCudaFeatures/detail/Displacement.h"
#include "itkCudaFeaturesIterativeImageFilter.h"

namespace itk
{
/** \class CudaFeaturesDemonsFilter
 * \brief The base of this module's Demons filters.
 *
 * The images have scalar pixels, and the field float or double, which is also the type of the arithmetic. Each input
 * is uploaded once. GetMetric() and GetRMSChange() are current at each IterationEvent; an observer that reads nothing
 * else should go with ObserversReadOutputOff(), which saves a download of the field each time. The difference
 * function's own getters know only of iterations on the CPU.
 *
 * A replaced function or interpolator runs on the CPU, as does a problem that does not fit on the device.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
class ITK_TEMPLATE_EXPORT CudaFeaturesDemonsFilter : public CudaFeaturesIterativeImageFilter<TParent>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesDemonsFilter);

  using Self = CudaFeaturesDemonsFilter;
  using Superclass = CudaFeaturesIterativeImageFilter<TParent>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using typename Superclass::TimeStepType;

  itkOverrideGetNameOfClassMacro(CudaFeaturesDemonsFilter);

  [[nodiscard]] double
  GetMetric() const override
  {
    return m_Measures ? m_Measures->metric : TParent::GetMetric();
  }

  [[nodiscard]] const double &
  GetRMSChange() const override
  {
    return m_Measures ? m_Measures->rmsChange : TParent::GetRMSChange();
  }

protected:
  using typename Superclass::GPUUpdate;
  using typename Superclass::Images;
  using typename Superclass::Iteration;

  CudaFeaturesDemonsFilter() = default;
  ~CudaFeaturesDemonsFilter() override = default;

  [[nodiscard]] Images
  GetImages() const override;
  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override;
  [[nodiscard]] bool
  HasInputsForCPU() const override;

  std::unique_ptr<Iteration>
  BeginOnGPU(const GPUUpdate & update, bool resumes) override;
  void
  StepOnGPU() override;

  void
  InitializeIteration() override;
  void
  ApplyUpdate(const TimeStepType & dt) override;

private:
  using Function = typename TParent::DemonsRegistrationFunctionType;
  using Parameters = CudaFeatures::DemonsParameters;
  static_assert(CudaFeatures::detail::RequireScalarPixels<typename TParent::FixedImageType>::Value);
  static_assert(CudaFeatures::detail::RequireScalarPixels<typename TParent::MovingImageType>::Value);

  struct Measures
  {
    double metric;
    double rmsChange;
  };

  [[nodiscard]] Function &
  GetFunction() const
  {
    return dynamic_cast<Function &>(*this->GetDifferenceFunction());
  }

  [[nodiscard]] Parameters
  GetParameters() const;
  [[nodiscard]] Parameters::Gradient
  GetGradient() const;
  [[nodiscard]] CudaFeatures::FieldSmoothing
  GetSmoothing(bool smooths, const typename TParent::StandardDeviationsType & sigmas) const;

  /** Set while the last iteration is one of the GPU's, since the function's are private. */
  std::optional<Measures> m_Measures;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaFeaturesDemonsFilter.hxx"
#endif

#endif
