// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_MetricEffort_h
#define CudaImageFeatures_src_MetricEffort_h

#include "factory/Effort.h"
#include "itkImageToImageMetricv4.h"
#include "itkSyNImageRegistrationMethod.h"

// The work of ITK's v4 registration, whose coarse levels are small and tell of the fine ones that follow.
namespace itk::CudaFeatures::detail
{
template <typename... TArguments>
Effort
EffortOf(const ImageToImageMetricv4<TArguments...> & metric)
{
  const double pixels = metric.GetFixedImage()->GetBufferedRegion().GetNumberOfPixels();
  const bool   isCoarse = metric.GetVirtualRegion().GetNumberOfPixels() < pixels;
  return { { 1, "EvaluationOfMetric", Steps::Per::Update },
           { static_cast<double>(metric.GetNumberOfDomainPoints()), "PointOfMetric", Steps::Per::Update },
           { isCoarse ? pixels : 0, "PixelOfLinearPyramid", Steps::Per::LaterUpdates } };
}

template <typename... TArguments>
Effort
EffortOf(const SyNImageRegistrationMethod<TArguments...> & method)
{
  // The method may have point sets and no image, and then has no work for the GPU.
  const auto * fixed = dynamic_cast<const typename SyNImageRegistrationMethod<TArguments...>::FixedImageType *>(
    const_cast<SyNImageRegistrationMethod<TArguments...> &>(method).GetIndexedInputs().front().GetPointer());
  Effort effort;
  for (auto level = method.GetCurrentLevel(); fixed != nullptr && level < method.GetNumberOfLevels(); ++level)
  {
    double pixels = fixed->GetBufferedRegion().GetNumberOfPixels();
    for (const double factor : method.GetShrinkFactorsPerDimension(level))
    {
      pixels /= std::fmax(factor, 1);
    }
    const auto per = level == method.GetCurrentLevel() ? Steps::Per::Update : Steps::Per::LaterUpdates;
    const auto iterations =
      SureIterations(method.GetNumberOfIterationsPerLevel()[level], method.GetConvergenceThreshold());
    effort.push_back({ pixels, "LevelOfSyN", per });
    effort.push_back({ pixels * iterations, "IterationOfSyN", per });
  }
  return effort;
}
} // namespace itk::CudaFeatures::detail

#endif
