// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Resampling_h
#define CudaImageFeatures_test_Resampling_h

#include "factory/ResamplingEntries.h"
#include "itkAffineTransform.h"
#include "itkBSplineTransform.h"
#include "itkCompositeTransform.h"
#include "itkDisplacementFieldTransform.h"
#include "support/BothPaths.h"
#include "support/Fields.h"

#include <array>

// That module is optional, and uses a macro that ITK is phasing out.
#if __has_include("itkLabelImageGenericInterpolateImageFunction.h") && !defined(ITK_FUTURE_LEGACY_REMOVE)
#  include "itkLabelImageGenericInterpolateImageFunction.h"
#  define HAS_GENERIC_LABELS
#endif

// Transforms and grids to resample with, and the comparison with ITK.
namespace test
{
template <typename TImage, typename TPrecision = double>
using Resample = itk::CudaResampleImageFilter<TImage, TImage, TPrecision>;

using Labels2D = itk::Image<std::uint8_t, 2>;
using Labels3D = itk::Image<std::int32_t, 3>;

/** Turns a little about every axis, around the middle of the image. */
template <typename T = double, unsigned int VDimension>
typename itk::AffineTransform<T, VDimension>::Pointer
Turn(const itk::ImageBase<VDimension> & image, double angle = 0.3)
{
  auto turn = itk::AffineTransform<T, VDimension>::New();
  turn->SetCenter(image.template TransformIndexToPhysicalPoint<T>(CenterOf(image)));
  for (unsigned int axis = 1; axis < VDimension; ++axis)
  {
    turn->Rotate(axis - 1, axis, angle / axis);
  }
  turn->Translate(itk::MakeFilled<itk::Vector<T, VDimension>>(0.37));
  return turn;
}

template <typename TField>
auto
Displacing(const itk::SmartPointer<TField> & field)
{
  auto transform =
    itk::DisplacementFieldTransform<typename TField::PixelType::ValueType, TField::ImageDimension>::New();
  transform->SetDisplacementField(field);
  return transform;
}

/** A B-spline with random control points, whose domain ends on pixels of the image, short of its far end. */
template <unsigned int VOrder, typename T = double, unsigned int VDimension>
auto
Bending(const itk::ImageBase<VDimension> & image)
{
  using Spline = itk::BSplineTransform<T, VDimension, VOrder>;
  const auto &                            region = image.GetLargestPossibleRegion();
  typename Spline::PhysicalDimensionsType lengths;
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    lengths[axis] = image.GetSpacing()[axis] * static_cast<double>(region.GetSize(axis) - 4);
  }
  auto spline = Spline::New();
  spline->SetTransformDomainOrigin(image.template TransformIndexToPhysicalPoint<T>(region.GetIndex()));
  spline->SetTransformDomainDirection(image.GetDirection());
  spline->SetTransformDomainPhysicalDimensions(lengths);
  spline->SetTransformDomainMeshSize(Spline::MeshSizeType::Filled(3));
  typename Spline::ParametersType controls(spline->GetNumberOfParameters());
  FillWithNoise({ controls.data_block(), controls.size(), cuda::ScalarTypeOf<T> }, -3, 3, VOrder);
  spline->SetParametersByValue(controls);
  return spline;
}

/** The last is applied first. */
template <typename TFirst, typename... TRest>
auto
Composed(const itk::SmartPointer<TFirst> & first, const TRest &... rest)
{
  auto composite = itk::CompositeTransform<typename TFirst::ParametersValueType, TFirst::InputSpaceDimension>::New();
  composite->AddTransform(first);
  (composite->AddTransform(rest), ...);
  return composite;
}

/** Gives the output the input's grid with the spacing times `scale`, and a pixel more at the far ends. */
template <typename TFilter>
void
Rescale(TFilter & filter, double scale, bool keepsEdges = false)
{
  const auto & input = *filter.GetInput();
  auto         size = input.GetLargestPossibleRegion().GetSize();
  auto         first = input.GetSpacing();
  for (unsigned int axis = 0; axis < size.size(); ++axis)
  {
    size[axis] = static_cast<itk::SizeValueType>(static_cast<double>(size[axis]) / scale) + 1;
    first[axis] *=
      static_cast<double>(input.GetLargestPossibleRegion().GetIndex(axis)) + (keepsEdges ? (scale - 1) / 2 : 0);
  }
  filter.SetSize(size);
  filter.SetOutputSpacing(input.GetSpacing() * scale);
  filter.SetOutputDirection(input.GetDirection());
  filter.SetOutputOrigin(input.GetOrigin() + input.GetDirection() * first);
}

/** Moves the first pixel to index 0, as ITK's Gaussian interpolators need it. */
template <typename TImage>
itk::SmartPointer<TImage>
FromZero(const itk::SmartPointer<TImage> & image)
{
  image->SetRegions(image->GetLargestPossibleRegion().GetSize());
  return image;
}

/** Blocks of a few labels, which meet in twos, threes and more. */
template <typename TImage>
typename TImage::Pointer
Atlas()
{
  auto image = FromZero(NoiseImage<TImage>());
  Paint(*image, [](const auto & point) {
    const double last = point[TImage::ImageDimension - 1];
    return 10 * static_cast<int>(std::fmod(
                  std::floor(point[0] / 2.1) + 3 * std::floor(point[1] / 2.7) + std::floor(last / 3.3) + 700, 7));
  });
  return image;
}

inline void
Serially(std::int64_t count, const std::function<void(std::int64_t)> & task)
{
  for (std::int64_t i = 0; i < count; ++i)
  {
    task(i);
  }
}

/** With true, a test runs the filter on the GPU. With false, it runs the kernels' code on the host. */
using ResamplingTest = BothPathsTest;

template <typename TFilter>
typename TFilter::OutputImageType &
Resampled(TFilter & filter)
{
  if (ResamplingTest::GetParam())
  {
    return UpdateOnGPU(filter);
  }
  struct Exposed : TFilter
  {
    using TFilter::GetReasonToRunOnCPU;
    using TFilter::GetResampleParameters;
  };
  filter.GetOutput()->UpdateOutputInformation();
  EXPECT_EQ((filter.*&Exposed::GetReasonToRunOnCPU)(), "");
  cuda::detail::RunOnHost(Serially,
                          (filter.*&Exposed::GetResampleParameters)(),
                          cuda::detail::AccessTo(filter.GetInput())->ForReading(),
                          cuda::detail::AccessTo(filter.GetOutput())->AllocateForWriting());
  return *filter.GetOutput();
}

/** Compares with ITK's filter. The output has the input's grid, unless `configure` gives it another. */
template <typename TFilter, typename TConfigure>
static void
ExpectResampled(const typename TFilter::InputImageType * input, Tolerance tolerance, const TConfigure & configure)
{
  const auto reference = NewReference<TFilter>(input);
  const auto filter = NewFilter<TFilter>(input);
  for (auto * each : std::array<typename TFilter::CPUFilterType *, 2>{ reference, filter })
  {
    each->SetOutputParametersFromImage(input);
    configure(*each);
  }
  reference->Update();
  EXPECT_TRUE(
    IsClose(SamplesOf(Resampled(*filter)), SamplesOf(*reference->GetOutput()), tolerance.error, tolerance.share));
}
} // namespace test

#endif
