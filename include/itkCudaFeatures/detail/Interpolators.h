// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Interpolators_h
#define itkCudaFeatures_detail_Interpolators_h

#include "CudaImageFeatures/Resample.h"
#include "itkBSplineInterpolateImageFunction.h"
#include "itkCudaFeatures/detail/Displacement.h"
#include "itkCudaFeatures/detail/ImageAccess.h"
#include "itkLabelImageGaussianInterpolateImageFunction.h"
#include "itkLinearInterpolateImageFunction.h"
#include "itkNearestNeighborInterpolateImageFunction.h"

// From ITK's interpolators to the core's.
namespace itk::CudaFeatures::detail
{
/** Whether it is the generic interpolator of labels over the linear one. That is in a module that ITK may lack. */
CudaImageFeatures_EXPORT bool
IsLabelLinear(const LightObject * interpolator);

/** A windowed sinc has too many template arguments to be told by its type, so it is tried on these pixels. */
struct SincTrial
{
  static constexpr int    Pixels[]{ 1, 2, 4 };
  static constexpr double Index = -0.25;

  /** Returns the sinc of that radius that gives `value`, if there is one. */
  CudaImageFeatures_EXPORT static std::optional<Interpolation>
  Identify(unsigned int radius, double value);
};

template <typename TImage, typename TCoordinate>
std::optional<Interpolation>
DescribeSinc(const InterpolateImageFunction<TImage, TCoordinate> & sinc)
{
  auto size = TImage::SizeType::Filled(1);
  size[0] = std::size(SincTrial::Pixels);
  const auto image = TImage::New();
  image->SetRegions(size);
  image->Allocate();
  std::copy_n(SincTrial::Pixels, size[0], image->GetBufferPointer());

  const LightObject::Pointer twin = sinc.CreateAnother();
  auto &                     tried = dynamic_cast<InterpolateImageFunction<TImage, TCoordinate> &>(*twin);
  tried.SetInputImage(image);
  ContinuousIndex<TCoordinate, TImage::ImageDimension> index{};
  index[0] = SincTrial::Index;
  return SincTrial::Identify(static_cast<unsigned int>(tried.GetRadius()[0]), tried.EvaluateAtContinuousIndex(index));
}

template <typename TImage, typename TCoordinate>
std::optional<Interpolation>
DescribeOfScalars(const InterpolateImageFunction<TImage, TCoordinate> * interpolator)
{
  using Kind = Interpolation::Kind;
  using Spline = BSplineInterpolateImageFunction<TImage, TCoordinate, double>;
  using FloatSpline = BSplineInterpolateImageFunction<TImage, TCoordinate, float>;
  using Gaussian = GaussianInterpolateImageFunction<TImage, TCoordinate>;
  if (IsExactly<Spline>(interpolator))
  {
    return Interpolation{ Kind::BSpline, static_cast<const Spline *>(interpolator)->GetSplineOrder() };
  }
  if (IsExactly<FloatSpline>(interpolator))
  {
    return Interpolation{ Kind::BSpline, static_cast<const FloatSpline *>(interpolator)->GetSplineOrder() };
  }
  if (IsExactly<Gaussian>(interpolator) ||
      IsExactly<LabelImageGaussianInterpolateImageFunction<TImage, TCoordinate>>(interpolator))
  {
    const auto *  gaussian = static_cast<const Gaussian *>(interpolator);
    Interpolation interpolation{ IsExactly<Gaussian>(interpolator) ? Kind::Gaussian : Kind::LabelGaussian };
    interpolation.sigma = PerAxis<double>(gaussian->GetSigma());
    interpolation.alpha = gaussian->GetAlpha();
    return interpolation;
  }
  if (IsLabelLinear(interpolator))
  {
    return Interpolation{ Kind::LabelLinear };
  }
  return IsInstanceOf(interpolator, "WindowedSincInterpolateImageFunction") ? DescribeSinc(*interpolator)
                                                                            : std::nullopt;
}

/** Returns nothing for an interpolator that the kernels lack. */
template <typename TImage, typename TCoordinate>
std::optional<Interpolation>
Describe(const InterpolateImageFunction<TImage, TCoordinate> * interpolator)
{
  if (IsExactly<LinearInterpolateImageFunction<TImage, TCoordinate>>(interpolator))
  {
    return Interpolation{ Interpolation::Kind::Linear };
  }
  if (IsExactly<NearestNeighborInterpolateImageFunction<TImage, TCoordinate>>(interpolator))
  {
    return Interpolation{ Interpolation::Kind::NearestNeighbor };
  }
  if constexpr (std::is_arithmetic_v<typename TImage::PixelType> && HasPlainBuffer<TImage>)
  {
    return DescribeOfScalars(interpolator);
  }
  else
  {
    return std::nullopt;
  }
}

/** Whether ITK's interpolator goes through the whole image as soon as it is given one. */
inline bool
ReadsWholeImage(const std::optional<Interpolation> & interpolation)
{
  return interpolation && (interpolation->kind == Interpolation::Kind::BSpline ||
                           interpolation->kind == Interpolation::Kind::LabelLinear);
}

inline bool
IsGaussian(const Interpolation & interpolation)
{
  return interpolation.kind == Interpolation::Kind::Gaussian ||
         interpolation.kind == Interpolation::Kind::LabelGaussian;
}
} // namespace itk::CudaFeatures::detail

#endif
