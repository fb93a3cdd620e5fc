// SPDX-License-Identifier: Apache-2.0
#ifndef RegisterWithSyN_Registration_h
#define RegisterWithSyN_Registration_h

#include "itkANTSNeighborhoodCorrelationImageToImageMetricv4.h"
#include "itkAffineTransform.h"
#include "itkCenteredTransformInitializer.h"
#include "itkConjugateGradientLineSearchOptimizerv4.h"
#include "itkDisplacementFieldTransformParametersAdaptor.h"
#include "itkSyNImageRegistrationMethod.h"

// An affine registration and then SyN, in plain ITK. Nothing here knows of a GPU.
namespace example
{
using Volume = itk::Image<float, 3>;
using Affine = itk::AffineTransform<double, 3>;
using Warp = itk::DisplacementFieldTransform<double, 3>;

inline constexpr unsigned int Levels = 3;

/** Both stages work on a quarter, on half, and then on all of the resolution. */
template <typename TMethod>
void
SetLevels(TMethod & method, const Volume * fixed, const Volume * moving)
{
  method.SetFixedImage(fixed);
  method.SetMovingImage(moving);
  method.SetNumberOfLevels(Levels);
  const itk::SizeValueType factors[Levels] = { 4, 2, 1 };
  const double             sigmas[Levels] = { 2, 1, 0 };
  method.SetShrinkFactorsPerLevel(itk::Array<itk::SizeValueType>(factors, Levels));
  method.SetSmoothingSigmasPerLevel(itk::Array<double>(sigmas, Levels));
  method.SmoothingSigmasAreSpecifiedInPhysicalUnitsOff();
}

/** Aligns the centres of mass, and then maximises the mutual information at a quarter of the voxels. */
inline Affine::Pointer
Align(const Volume * fixed, const Volume * moving)
{
  auto       affine = Affine::New();
  const auto initializer = itk::CenteredTransformInitializer<Affine, Volume, Volume>::New();
  initializer->SetTransform(affine);
  initializer->SetFixedImage(fixed);
  initializer->SetMovingImage(moving);
  initializer->MomentsOn();
  initializer->InitializeTransform();

  using Metric = itk::MattesMutualInformationImageToImageMetricv4<Volume, Volume>;
  const auto metric = Metric::New();
  metric->SetNumberOfHistogramBins(32);
  metric->UseMovingImageGradientFilterOff();
  const auto scales = itk::RegistrationParameterScalesFromPhysicalShift<Metric>::New();
  scales->SetMetric(metric);
  const auto optimizer = itk::ConjugateGradientLineSearchOptimizerv4::New();
  optimizer->SetScalesEstimator(scales);
  optimizer->SetUpperLimit(2);
  optimizer->SetEpsilon(0.2);
  optimizer->SetMaximumStepSizeInPhysicalUnits(0.2 * fixed->GetSpacing()[0]);
  optimizer->SetNumberOfIterations(100);
  optimizer->SetConvergenceWindowSize(10);
  optimizer->SetMinimumConvergenceValue(1e-6);

  const auto method = itk::ImageRegistrationMethodv4<Volume, Volume, Affine>::New();
  SetLevels(*method, fixed, moving);
  method->SetMetric(metric);
  method->SetMetricSamplingStrategy(itk::ImageRegistrationMethodv4Enums::MetricSamplingStrategy::REGULAR);
  method->SetMetricSamplingPercentage(0.25);
  method->MetricSamplingReinitializeSeed(1);
  method->SetOptimizer(optimizer);
  method->SetInitialTransform(affine);
  method->Update();
  return affine;
}

/** Sets up SyN with the neighbourhood correlation. A point goes through its result first, and then through `affine`. */
inline itk::SyNImageRegistrationMethod<Volume, Volume>::Pointer
MakeSyN(const Volume * fixed, const Volume * moving, const Affine * affine)
{
  const auto metric = itk::ANTSNeighborhoodCorrelationImageToImageMetricv4<Volume, Volume>::New();
  metric->UseMovingImageGradientFilterOff();

  auto syn = itk::SyNImageRegistrationMethod<Volume, Volume>::New();
  SetLevels(*syn, fixed, moving);
  syn->SetMetric(metric);
  syn->SetMovingInitialTransform(affine);
  const itk::SizeValueType iterations[Levels] = { 40, 30, 10 };
  syn->SetNumberOfIterationsPerLevel(itk::Array<itk::SizeValueType>(iterations, Levels));
  syn->SetGaussianSmoothingVarianceForTheTotalField(0);

  // An adaptor takes the fields to the grid of each level.
  std::vector<itk::TransformParametersAdaptorBase<Warp::Superclass>::Pointer> adaptors;
  for (unsigned int level = 0; level < Levels; ++level)
  {
    const auto shrink = itk::ShrinkImageFilter<Volume, Volume>::New();
    shrink->SetInput(fixed);
    shrink->SetShrinkFactors(syn->GetShrinkFactorsPerDimension(level));
    shrink->UpdateOutputInformation();
    const Volume & grid = *shrink->GetOutput();
    const auto     adaptor = itk::DisplacementFieldTransformParametersAdaptor<Warp>::New();
    adaptor->SetRequiredSize(grid.GetLargestPossibleRegion().GetSize());
    adaptor->SetRequiredOrigin(grid.GetOrigin());
    adaptor->SetRequiredSpacing(grid.GetSpacing());
    adaptor->SetRequiredDirection(grid.GetDirection());
    adaptors.emplace_back(adaptor);
    if (level == 0)
    {
      syn->GetModifiableTransform()->SetFixedParameters(adaptor->GetRequiredFixedParameters());
    }
  }
  syn->SetTransformParametersAdaptorsPerLevel(adaptors);
  return syn;
}
} // namespace example

#endif
