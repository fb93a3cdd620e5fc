// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesDemonsFilter_hxx
#define itkCudaFeaturesDemonsFilter_hxx

namespace itk
{
template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
CudaFeaturesDemonsFilter<TParent, VKind>::CudaFeaturesDemonsFilter()
{
  // A factory of the user's may have given the parent another function, which then stays.
  if (this->template HasFunction<FunctionOfITK>())
  {
    TParent::SetDifferenceFunction(Function::New());
  }
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
auto
CudaFeaturesDemonsFilter<TParent, VKind>::GetImages() const -> Images
{
  Images images;
  images.AddInput(CudaFeatures::detail::AccessTo(this->GetFixedImage()));
  images.AddInput(CudaFeatures::detail::AccessTo(this->GetMovingImage()));
  images.AddInput(CudaFeatures::detail::AccessTo(this->GetInput()));
  images.AddOutput(CudaFeatures::detail::AccessTo(this->GetOutput()));
  return images;
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
std::string
CudaFeaturesDemonsFilter<TParent, VKind>::GetReasonToRunOnCPU() const
{
  if (!this->template HasFunction<Function>())
  {
    return "the difference function of a Demons registration has been replaced";
  }
  return CudaFeatures::detail::IsExactly<typename Function::DefaultInterpolatorType>(
           this->GetFunction().GetMovingImageInterpolator())
           ? ""
           : "the interpolator of a Demons registration is not the linear one";
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
bool
CudaFeaturesDemonsFilter<TParent, VKind>::HasInputsForCPU() const
{
  return this->GetFixedImage()->GetBufferedRegion().GetNumberOfPixels() > 0 &&
         this->GetMovingImage()->GetBufferedRegion().GetNumberOfPixels() > 0;
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
auto
CudaFeaturesDemonsFilter<TParent, VKind>::BeginOnGPU(const GPUUpdate & update, bool resumes)
  -> std::unique_ptr<Iteration>
{
  const CudaFeatures::detail::DemonsVolumes volumes{
    update.inputs[0], update.inputs[1], resumes ? update.output : update.inputs[2], update.output
  };
  return std::make_unique<CudaFeatures::detail::DemonsIteration>(
    update.executor, this->GetParameters(), volumes, m_SquaringRule);
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
void
CudaFeaturesDemonsFilter<TParent, VKind>::StepOnGPU()
{
  if (const std::string reason = this->GetReasonToRunOnCPU(); !reason.empty())
  {
    throw CudaFeatures::Error("A chain has left the images on the device, and since then " + reason + '.');
  }
  auto & registration = static_cast<CudaFeatures::detail::DemonsIteration &>(*this->GetIteration());
  registration.Step(this->GetParameters());
  CudaFeatures::DemonsSums sums;
  registration.StoreSums(&sums, CudaFeatures::detail::Residence::Host);
  // With no pixel inside the moving image, ITK keeps the values that it has.
  if (sums.pixels > 0)
  {
    this->GetFunction().SetMeasures({ { sums.Metric(), sums.RMSChange() } });
  }
  this->SetRMSChange(this->GetFunction().GetRMSChange());
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
void
CudaFeaturesDemonsFilter<TParent, VKind>::InitializeIteration()
{
  if (this->GetIteration() == nullptr)
  {
    TParent::InitializeIteration();
  }
  else if (this->template HasFunction<Function>())
  {
    // ITK also smooths or warps here, which is a part of the GPU's step.
    this->GetFunction().SetFixedImage(this->GetFixedImage());
    this->GetFunction().SetMovingImage(this->GetMovingImage());
    this->GetFunction().SetDisplacementField(this->GetDisplacementField());
  }
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
void
CudaFeaturesDemonsFilter<TParent, VKind>::ApplyUpdate(const TimeStepType & dt)
{
  if (this->GetIteration() == nullptr && this->template HasFunction<Function>())
  {
    this->GetFunction().SetMeasures(std::nullopt);
  }
  Superclass::ApplyUpdate(dt);
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
auto
CudaFeaturesDemonsFilter<TParent, VKind>::GetParameters() const -> Parameters
{
  Parameters parameters{ VKind,
                         CudaFeatures::detail::PlacedGridOf(*this->GetFixedImage()),
                         CudaFeatures::detail::PlacedGridOf(*this->GetMovingImage()),
                         1,
                         this->GetGradient(),
                         this->GetSmoothing(this->GetSmoothDisplacementField(), this->GetStandardDeviations()),
                         this->GetSmoothing(this->GetSmoothUpdateField(), this->GetUpdateFieldStandardDeviations()),
                         this->GetIntensityDifferenceThreshold() };
  if constexpr (VKind != Parameters::Kind::Classic)
  {
    parameters.maximumUpdateStepLength = this->GetMaximumUpdateStepLength();
  }
  if constexpr (VKind == Parameters::Kind::Diffeomorphic)
  {
    parameters.firstOrderExponential = this->GetUseFirstOrderExp();
  }
  return parameters;
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
auto
CudaFeaturesDemonsFilter<TParent, VKind>::GetGradient() const -> Parameters::Gradient
{
  using Gradient = Parameters::Gradient;
  if constexpr (VKind == Parameters::Kind::Classic)
  {
    return this->GetUseMovingImageGradient() ? Gradient::MappedMoving : Gradient::Fixed;
  }
  else
  {
    switch (this->GetUseGradientType())
    {
      case TParent::GradientType::Symmetric:
        return Gradient::Symmetric;
      case TParent::GradientType::Fixed:
        return Gradient::Fixed;
      case TParent::GradientType::WarpedMoving:
        return Gradient::WarpedMoving;
      case TParent::GradientType::MappedMoving:
        return Gradient::MappedMoving;
    }
    throw CudaFeatures::Error("The gradient type is none of ITK's.");
  }
}

template <typename TParent, CudaFeatures::DemonsParameters::Kind VKind>
CudaFeatures::FieldSmoothing
CudaFeaturesDemonsFilter<TParent, VKind>::GetSmoothing(bool                                             smooths,
                                                       const typename TParent::StandardDeviationsType & sigmas) const
{
  CudaFeatures::detail::DiscreteKernels kernels;
  for (unsigned int axis = 0; smooths && axis < Superclass::Dimension; ++axis)
  {
    kernels.AddGaussian(sigmas[axis] * sigmas[axis], this->GetMaximumError(), this->GetMaximumKernelWidth());
  }
  return kernels.taps;
}
} // namespace itk

#endif
