// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Metrics_h
#define itkCudaFeatures_detail_Metrics_h

#include "CudaImageFeatures/Metric.h"
#include "itkANTSNeighborhoodCorrelationImageToImageMetricv4.h"
#include "itkCorrelationImageToImageMetricv4.h"
#include "itkCudaFeatures/detail/Displacement.h"
#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkImageMaskSpatialObject.h"
#include "itkMattesMutualInformationImageToImageMetricv4.h"
#include "itkMeanSquaresImageToImageMetricv4.h"

// ITK's v4 metrics, in the terms of the core.
namespace itk::CudaFeatures::detail
{
template <typename TImage>
PlacedVolume
PlacedVolumeOf(const TImage & image)
{
  return { PlacedGridOf(image), TypedImageAccess(image).ForReading() };
}

/** The mask is null, or one of which IsPlainMask holds. */
template <typename TImage>
MaskedImage
MaskedImageOf(const TImage & image, const SpatialObject<TImage::ImageDimension> * mask)
{
  using Mask = ImageMaskSpatialObject<TImage::ImageDimension>;
  return { PlacedVolumeOf(image),
           mask != nullptr ? PlacedVolumeOf(*static_cast<const Mask *>(mask)->GetImage()) : PlacedVolume{} };
}

template <unsigned int VDimension>
bool
IsPlainMask(const SpatialObject<VDimension> * object)
{
  using Mask = ImageMaskSpatialObject<VDimension>;
  if (!IsExactly<Mask>(object))
  {
    return object == nullptr;
  }
  const auto & mask = static_cast<const Mask &>(*object);
  const auto & toWorld = *mask.GetObjectToWorldTransform();
  return mask.GetImage() != nullptr && !mask.GetUseMaskValue() && toWorld.GetMatrix().GetVnlMatrix().is_identity() &&
         toWorld.GetOffset().GetNorm() == 0;
}

/** Describes a metric that is, or derives from, one of the four. */
template <typename... TArguments>
Similarity
SimilarityOf(const ImageToImageMetricv4<TArguments...> & metric)
{
  using Kind = Similarity::Kind;
  Similarity similarity{ Kind::MeanSquares, std::is_same_v<decltype(metric.GetValue()), float> };
  if (const auto * mattes = dynamic_cast<const MattesMutualInformationImageToImageMetricv4<TArguments...> *>(&metric))
  {
    similarity.kind = Kind::Mattes;
    similarity.bins =
      static_cast<int>(Min<SizeValueType>(mattes->GetNumberOfHistogramBins(), Similarity::MostBins + 1));
  }
  if (const auto * local =
        dynamic_cast<const ANTSNeighborhoodCorrelationImageToImageMetricv4<TArguments...> *>(&metric))
  {
    similarity.kind = Kind::NeighborhoodCorrelation;
    similarity.radius = PerAxis<std::int64_t>(local->GetRadius());
  }
  if (dynamic_cast<const CorrelationImageToImageMetricv4<TArguments...> *>(&metric) != nullptr)
  {
    similarity.kind = Kind::Correlation;
  }
  return similarity;
}

/** Says which setting of a metric the kernels lack, to follow the word "because", or gives an empty string. */
template <typename... TArguments>
std::string
WhyMetricNeedsCPU(const ImageToImageMetricv4<TArguments...> & metric)
{
  using Metric = ImageToImageMetricv4<TArguments...>;
  using Coordinate = typename Metric::CoordinateRepresentationType;
  using Difference = typename Metric::DefaultMovingImageGradientCalculator;
  if (!IsExactly<LinearInterpolateImageFunction<typename Metric::FixedImageType, Coordinate>>(
        metric.GetFixedInterpolator()) ||
      !IsExactly<LinearInterpolateImageFunction<typename Metric::MovingImageType, Coordinate>>(
        metric.GetMovingInterpolator()))
  {
    return "an interpolator of the metric is not the linear one";
  }
  const auto * calculator = metric.GetMovingImageGradientCalculator();
  const auto * difference = IsExactly<Difference>(calculator) ? static_cast<const Difference *>(calculator) : nullptr;
  if (!metric.GetGradientSourceIncludesMoving() || metric.GetGradientSourceIncludesFixed() ||
      (!metric.GetUseMovingImageGradientFilter() &&
       (difference == nullptr || !difference->GetUseImageDirection() ||
        !IsInstanceOf(difference->GetInterpolator(), "LinearInterpolateImageFunction"))))
  {
    return "the metric does not take its gradients from the moving image in ITK's usual way";
  }
  return metric.GetUseFloatingPointCorrection() ? "the metric rounds each point's derivative" : "";
}

inline constexpr const char * WhyMaskNeedsCPU = "a mask is not a plain ImageMaskSpatialObject";
} // namespace itk::CudaFeatures::detail

#endif
