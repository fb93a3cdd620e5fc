// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesImageMetric_hxx
#define itkCudaFeaturesImageMetric_hxx

#include "itkCudaFeatures/detail/Transforms.h"

namespace itk
{
template <typename TParent>
void
CudaFeaturesImageMetric<TParent>::Initialize()
{
  this->ReleaseCore();
  TParent::Initialize();
}

template <typename TParent>
void
CudaFeaturesImageMetric<TParent>::GetValueAndDerivativeExecute() const
{
  using CudaFeatures::detail::Describe;
  if (m_TimeOfCore != this->GetTimeOfInputs())
  {
    this->ReleaseCore();
  }
  const auto onGPU = [this](const CudaFeatures::detail::Processor & processor) {
    if (!m_Core)
    {
      m_Core = std::make_unique<Core>(processor, this->GetSetup());
      m_TimeOfCore = this->GetTimeOfInputs();
    }
    const Core::Result result = m_Core->Evaluate(processor,
                                                 Describe(*this->m_FixedTransform).chain,
                                                 Describe(*this->m_MovingTransform).chain,
                                                 this->GetComputeDerivative());
    if (this->TakeResult(result) && this->GetComputeDerivative())
    {
      this->AddDerivative(result);
    }
  };
  const auto onCPU = [this] {
    TParent::InitializeForIteration();
    TParent::GetValueAndDerivativeExecute();
  };
  this->GetDriver().Run({ this->GetReasonToRunOnCPU(), onGPU, onCPU });
}

template <typename TParent>
bool
CudaFeaturesImageMetric<TParent>::TakeResult(const Core::Result & result) const
{
  this->m_NumberOfValidPoints = result.validPoints;
  this->m_Value = static_cast<typename TParent::MeasureType>(result.value);
  return this->VerifyNumberOfValidPoints(this->m_Value, *this->m_DerivativeResult);
}

template <typename TParent>
std::string
CudaFeaturesImageMetric<TParent>::GetReasonToRunOnCPU() const
{
  using namespace CudaFeatures::detail;
  if (!this->m_FixedTransform->IsLinear() || !this->m_MovingTransform->IsLinear())
  {
    return "a transform of the metric is not linear";
  }
  if (!IsPlainMask(this->GetFixedImageMask()) || !IsPlainMask(this->GetMovingImageMask()))
  {
    return WhyMaskNeedsCPU;
  }
  return this->GetNumberOfDomainPoints() == 0 ? "the metric has no points" : WhyMetricNeedsCPU(*this);
}

template <typename TParent>
auto
CudaFeaturesImageMetric<TParent>::GetSetup() const -> Core::Setup
{
  using namespace CudaFeatures::detail;
  Core::Setup setup{ SimilarityOf(*this),
                     MaskedImageOf(*this->m_FixedImage, this->GetFixedImageMask()),
                     MaskedImageOf(*this->m_MovingImage, this->GetMovingImageMask()),
                     {},
                     PlacedGridOf(*this->GetVirtualImage()),
                     BoxOf(this->GetVirtualRegion()),
                     {},
                     this->GetRanges() };
  if (this->m_UseMovingImageGradientFilter)
  {
    if (!this->m_MovingImageGradientImage ||
        !this->m_MovingImageGradientImage->IsSameImageGeometryAs(this->m_MovingImage) ||
        this->m_MovingImageGradientImage->GetBufferedRegion() != this->m_MovingImage->GetBufferedRegion())
    {
      throw CudaFeatures::UnavailableError("The gradient image does not lie on the moving image's grid.");
    }
    setup.gradient = PlacedVolumeOf(*this->m_MovingImageGradientImage).pixels;
  }
  if (this->m_UseSampledPointSet)
  {
    const auto & points = this->m_VirtualSampledPointSet->GetPoints()->CastToSTLConstContainer();
    static_assert(sizeof(points.front()) == Dimension * sizeof(float));
    setup.points = { const_cast<float *>(points.front().data()),
                     { {}, { static_cast<std::int64_t>(points.size()), 1, 1 } },
                     { CudaFeatures::ScalarTypeOf<float>, Dimension } };
  }
  return setup;
}

template <typename TParent>
ModifiedTimeType
CudaFeaturesImageMetric<TParent>::GetTimeOfInputs() const
{
  const Object * const inputs[] = { this,
                                    this->m_FixedImage,
                                    this->m_MovingImage,
                                    this->m_FixedImageMask,
                                    this->m_MovingImageMask,
                                    this->m_VirtualSampledPointSet };
  ModifiedTimeType     time = 0;
  for (const Object * input : inputs)
  {
    time = std::max(time, input != nullptr ? input->GetMTime() : 0);
  }
  return time;
}

template <typename TParent>
void
CudaFeaturesImageMetric<TParent>::AddDerivative(const Core::Result & result) const
{
  // The slope of the Jacobian along each axis comes from a long step, which leaves it none of the rounding.
  constexpr double Step = 1024;
  const auto       jacobianAt = [&](unsigned int stepped) {
    typename TParent::MovingTransformType::InputPointType point;
    for (unsigned int axis = 0; axis < Dimension; ++axis)
    {
      point[axis] = result.center[axis] + (axis == stepped ? Step : 0);
    }
    typename TParent::MovingTransformType::JacobianType jacobian(Dimension, this->GetNumberOfLocalParameters());
    this->m_MovingTransform->ComputeJacobianWithRespectToParameters(point, jacobian);
    return jacobian;
  };
  const auto          atCenter = jacobianAt(Dimension);
  std::vector<double> sums(atCenter.cols());
  for (unsigned int along = 0; along < Dimension; ++along)
  {
    const auto further = jacobianAt(along);
    for (unsigned int parameter = 0; parameter < sums.size(); ++parameter)
    {
      sums[parameter] += result.force[along] * atCenter(along, parameter);
      for (unsigned int axis = 0; axis < Dimension; ++axis)
      {
        sums[parameter] += result.moments[axis][along] * (further(axis, parameter) - atCenter(axis, parameter)) / Step;
      }
    }
  }
  std::copy(sums.begin(), sums.end(), this->m_DerivativeResult->begin());
}
} // namespace itk

#endif
