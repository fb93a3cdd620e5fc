// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesDemonsFilter_h
#define itkCudaFeaturesDemonsFilter_h

#include "CudaImageFeatures/Demons.h"
#include "itkCudaFeatures/detail/DemonsFunction.h"
#include "itkCudaFeatures/detail/DiscreteKernels.h"
#include "itkCudaFeatures/detail/Displacement.h"
#include "itkCudaFeaturesIterativeImageFilter.h"

namespace itk
{
/** \class CudaFeaturesDemonsFilter
 * \brief The base of this module's Demons filters.
 *
 * The images have scalar pixels, and the field float or double, which is also the type of the arithmetic. Each input
 * is uploaded once, unless IterationEvent has an observer. GetMetric() and GetRMSChange() are current at each such
 * event; an observer that reads nothing else should go with ObserversReadOutputOff(), which saves the transfers.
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

protected:
  using typename Superclass::GPUUpdate;
  using typename Superclass::Images;
  using typename Superclass::Iteration;

  CudaFeaturesDemonsFilter();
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
  using FunctionOfITK = typename TParent::DemonsRegistrationFunctionType;
  using Function = CudaFeatures::detail::ReportingDemonsFunction<FunctionOfITK>;
  using Parameters = CudaFeatures::DemonsParameters;
  static_assert(CudaFeatures::detail::RequireScalarPixels<typename TParent::FixedImageType>::Value);
  static_assert(CudaFeatures::detail::RequireScalarPixels<typename TParent::MovingImageType>::Value);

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

  const CudaFeatures::detail::SquaringRule m_SquaringRule{ CudaFeatures::detail::SquaringRuleOfITK() };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaFeaturesDemonsFilter.hxx"
#endif

#endif
