// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_MetricEntries_h
#define CudaImageFeatures_src_MetricEntries_h

#include "factory/Entries.h"
#include "itkCudaANTSNeighborhoodCorrelationImageToImageMetricv4.h"
#include "itkCudaCorrelationImageToImageMetricv4.h"
#include "itkCudaMattesMutualInformationImageToImageMetricv4.h"
#include "itkCudaMeanSquaresImageToImageMetricv4.h"
#include "itkCudaSyNImageRegistrationMethod.h"

namespace itk::CudaFeatures::detail
{
template <typename TImage, typename TReal>
using RegistrationIn =
  TypeList<CudaANTSNeighborhoodCorrelationImageToImageMetricv4<TImage, TImage, TImage, TReal>,
           CudaCorrelationImageToImageMetricv4<TImage, TImage, TImage, TReal>,
           CudaMattesMutualInformationImageToImageMetricv4<TImage, TImage, TImage, TReal>,
           CudaMeanSquaresImageToImageMetricv4<TImage, TImage, TImage, TReal>,
           CudaSyNImageRegistrationMethod<TImage, TImage, DisplacementFieldTransform<TReal, TImage::ImageDimension>>>;

/** ITK computes in double by default, and ANTs in the type of its images. */
template <typename T, unsigned int VDimension>
struct MetricEntries
{
  using Input = Image<UsualReal<T>, VDimension>;

  using Type = Join<std::conditional_t<IsReal<T>, RegistrationIn<Input, double>, TypeList<>>,
                    std::conditional_t<std::is_same_v<T, float>, RegistrationIn<Input, float>, TypeList<>>>;
};

template <typename TObject>
IfListedIn<TObject, MetricEntries> Lists(Query<TObject>);
} // namespace itk::CudaFeatures::detail

#endif
