// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesDiffusionImageFilter_h
#define itkCudaFeaturesDiffusionImageFilter_h

#include "CudaImageFeatures/Diffusion.h"
#include "itkCudaFeaturesIterativeImageFilter.h"

namespace itk
{
/** \class CudaFeaturesDiffusionImageFilter
 * \brief The base of this module's anisotropic diffusion filters. TFunction is the one that TParent makes.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent, typename TFunction, CudaFeatures::AnisotropicDiffusionParameters::Kind VKind>
class ITK_TEMPLATE_EXPORT CudaFeaturesDiffusionImageFilter : public CudaFeaturesIterativeImageFilter<TParent>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesDiffusionImageFilter);

  using Self = CudaFeaturesDiffusionImageFilter;
  using Superclass = CudaFeaturesIterativeImageFilter<TParent>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(CudaFeaturesDiffusionImageFilter);

protected:
  CudaFeaturesDiffusionImageFilter() = default;
  ~CudaFeaturesDiffusionImageFilter() override = default;

  /** Refuses an interval of 0, by which ITK would divide. */
  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    if (this->GetConductanceScalingUpdateInterval() == 0 && !this->m_GradientMagnitudeIsFixed)
    {
      itkExceptionMacro("The ConductanceScalingUpdateInterval must be at least 1.");
    }
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return this->template HasFunction<TFunction>() ? "" : "the difference function of a diffusion has been replaced";
  }

  std::unique_ptr<typename Superclass::Iteration>
  BeginOnGPU(const typename Superclass::GPUUpdate & update, bool resumes) override
  {
    return this->BeginAlternation(update, resumes);
  }

  void
  InitializeIteration() override
  {
    if (this->GetIteration() == nullptr || this->m_GradientMagnitudeIsFixed)
    {
      TParent::InitializeIteration();
      return;
    }
    const bool measures = this->GetElapsedIterations() % std::max(this->GetConductanceScalingUpdateInterval(), 1U) == 0;
    const double average = measures
                             ? CudaFeatures::detail::AverageSquaredGradient(this->GetImage(), this->GetParameters())
                             : this->GetFunction().GetAverageGradientMagnitudeSquared();
    // With the flag on, the parent gives its warnings and leaves the pixels alone.
    const auto                                   clear = [](bool * flag) { *flag = false; };
    const std::unique_ptr<bool, decltype(clear)> clearing(&this->m_GradientMagnitudeIsFixed, clear);
    this->m_GradientMagnitudeIsFixed = true;
    TParent::InitializeIteration();
    this->GetFunction().SetAverageGradientMagnitudeSquared(average);
  }

  void
  StepOnGPU() override
  {
    CudaFeatures::detail::Step(
      this->GetImage(), this->GetParameters(), this->GetFunction().GetAverageGradientMagnitudeSquared());
  }

private:
  [[nodiscard]] TFunction &
  GetFunction() const
  {
    return dynamic_cast<TFunction &>(*this->GetDifferenceFunction());
  }

  [[nodiscard]] CudaFeatures::detail::Alternation &
  GetImage() const
  {
    return static_cast<CudaFeatures::detail::Alternation &>(*this->GetIteration());
  }

  [[nodiscard]] CudaFeatures::AnisotropicDiffusionParameters
  GetParameters() const
  {
    return { VKind,
             this->GetGridOfFunction(),
             1,
             this->GetFunction().GetTimeStep(),
             this->GetFunction().GetConductanceParameter() };
  }
};
} // namespace itk

#endif
