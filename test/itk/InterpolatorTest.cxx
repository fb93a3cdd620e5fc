// SPDX-License-Identifier: Apache-2.0
#include "itkConstantBoundaryCondition.h"
#include "itkWindowedSincInterpolateImageFunction.h"
#include "support/Resampling.h"
#include "support/Scans.h"

namespace test
{
namespace
{
using Interpolating = ResamplingTest;
INSTANTIATE_ON_BOTH_PATHS(Interpolating);

using Double3D = itk::Image<double, 3>;
using Short3D = itk::Image<std::int16_t, 3>;

constexpr Tolerance Linear{ 1e-6, 0.01 };
constexpr Tolerance Wide{ 1e-5, 0.01 };

/** Turned, and then on grids where many points lie on pixels, between two, or on the border. */
template <typename TImage, typename TInterpolator>
void
ExpectOnManyGrids(const TImage * input, Tolerance tolerance, const itk::SmartPointer<TInterpolator> & interpolator)
{
  for (const double scale : { 0.0, 1.0, 2.0, 1.5 })
  {
    SCOPED_TRACE(scale);
    ExpectResampled<Resample<TImage>>(input, tolerance, [&](auto & filter) {
      filter.SetInterpolator(interpolator);
      filter.SetDefaultPixelValue(7);
      scale == 0 ? filter.SetTransform(Turn(*input)) : Rescale(filter, scale, scale == 2);
    });
  }
}

template <typename TImage>
auto
SplineOf(unsigned int order)
{
  auto spline = itk::BSplineInterpolateImageFunction<TImage>::New();
  spline->SetSplineOrder(order);
  return spline;
}

TEST_P(Interpolating, Linearly)
{
  ExpectOnManyGrids(NoiseImage<Float3D>().GetPointer(), Linear, itk::LinearInterpolateImageFunction<Float3D>::New());
  ExpectOnManyGrids(NoiseImage<Float2D>().GetPointer(), Linear, itk::LinearInterpolateImageFunction<Float2D>::New());
  ExpectOnManyGrids(
    NoiseImage<Double3D>().GetPointer(), { 1e-12 }, itk::LinearInterpolateImageFunction<Double3D>::New());
  const auto scan = RealImage<Labels2D>();
  ExpectResampled<Resample<Labels2D>>(scan, Linear, [&](auto & filter) { filter.SetTransform(Turn(*scan)); });
  const auto wide = NoiseImage<Labels3D>();
  ExpectResampled<Resample<Labels3D>>(wide, Linear, [&](auto & filter) { filter.SetTransform(Turn(*wide)); });
}

TEST_P(Interpolating, IntoAnotherType)
{
  const auto input = NoiseImage<Short3D>();
  ExpectResampled<itk::CudaResampleImageFilter<Short3D, Float3D>>(
    input, Linear, [&](auto & filter) { filter.SetTransform(Turn(*input)); });
  ExpectResampled<itk::CudaResampleImageFilter<Short3D, Float3D>>(input, Exact, [](auto & filter) {
    filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Short3D>::New());
    Rescale(filter, 2, true);
  });
  const auto reals = NoiseImage<Float2D>();
  ExpectResampled<itk::CudaResampleImageFilter<Float2D, Labels2D>>(
    reals, Linear, [&](auto & filter) { filter.SetTransform(Turn(*reals)); });
}

TEST_P(Interpolating, Vectors)
{
  const auto field = NoiseImage<Field<3>>();
  ExpectResampled<Resample<Field<3>>>(field, Linear, [&](auto & filter) {
    filter.SetTransform(Turn(*field));
    filter.SetDefaultPixelValue(itk::MakeVector(1.0F, 2.0F, 3.0F));
  });
  using Channels = itk::VectorImage<std::uint16_t, 2>;
  const auto channels = NoiseImage<Channels>(SmallSize<2>(), 0.01, 12);
  ExpectResampled<Resample<Channels>>(channels, Linear, [&](auto & filter) { filter.SetTransform(Turn(*channels)); });
  ExpectResampled<Resample<Channels>>(channels, Exact, [](auto & filter) {
    filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Channels>::New());
    Rescale(filter, 0.5);
  });
}

TEST_P(Interpolating, BySplinesOfEveryOrder)
{
  for (unsigned int order = 0; order <= 5; ++order)
  {
    SCOPED_TRACE(order);
    ExpectOnManyGrids(NoiseImage<Float3D>({ { 19, 14, 11 } }).GetPointer(), Wide, SplineOf<Float3D>(order));
    ExpectOnManyGrids(NoiseImage<Float2D>({ { 301, 37 } }).GetPointer(), Wide, SplineOf<Float2D>(order));
  }
  ExpectOnManyGrids(NoiseImage<Double3D>({ { 19, 140, 6 } }).GetPointer(), { 1e-9 }, SplineOf<Double3D>(5));
  ExpectOnManyGrids(FromZero(NoiseImage<Float3D>({ { 9, 1, 137 } })).GetPointer(), Wide, SplineOf<Float3D>(3));
}

TEST_P(Interpolating, BySplinesThatOvershootTheType)
{
  const auto input = NoiseImage<Labels2D>();
  ExpectResampled<Resample<Labels2D>>(input, Wide, [&](auto & filter) {
    filter.SetInterpolator(SplineOf<Labels2D>(3));
    filter.SetTransform(Turn(*input));
  });
}

TEST_P(Interpolating, BySplinesPassesThroughThePixelsOfTinyImages)
{
  // ITK reads outside an axis of 2 or 3 pixels.
  const auto input = NoiseImage<Float3D>({ { 2, 3, 2 } });
  for (unsigned int order = 2; order <= 5; ++order)
  {
    const auto filter = NewFilter<Resample<Float3D>>(input);
    filter->SetOutputParametersFromImage(input);
    filter->SetInterpolator(SplineOf<Float3D>(order));
    EXPECT_TRUE(IsClose(SamplesOf(Resampled(*filter)), SamplesOf(*input), 1e-5)) << order;
  }
}

TEST_P(Interpolating, ByCubicSplinesKeepsACubicPolynomial)
{
  const auto cubic = [](const auto & p) { return 1e-3 * p[0] * p[0] * p[0] - 0.02 * p[0] * p[1] * p[1] + p[1]; };
  const auto input = EmptyImage<Float2D>({ { 90, 90 } });
  Paint(*input, cubic);
  const auto turn = Turn(*input);
  const auto filter = NewFilter<Resample<Float2D>>(input);
  filter->SetOutputParametersFromImage(input);
  filter->SetOutputStartIndex({ { 25, 33 } });
  filter->SetSize({ { 30, 30 } });
  filter->SetTransform(turn);
  filter->SetInterpolator(SplineOf<Float2D>(3));
  const Float2D & output = Resampled(*filter);
  const auto      truth = ImageLike<Float2D>(output);
  Paint(*truth, [&](const auto & point) { return cubic(turn->TransformPoint(point)); });
  EXPECT_TRUE(IsClose(SamplesOf(output), SamplesOf(*truth), 2e-6));
}

TEST_P(Interpolating, BySincsOfEveryWindow)
{
  using namespace itk::Function;
  using itk::WindowedSincInterpolateImageFunction;
  using Zero = itk::ConstantBoundaryCondition<Float2D>;
  const auto      image = NoiseImage<Float2D>({ { 41, 33 } });
  const Float2D * input = image;
  ExpectOnManyGrids(input, Wide, WindowedSincInterpolateImageFunction<Float2D, 5, HammingWindowFunction<5>>::New());
  ExpectOnManyGrids(input, Wide, WindowedSincInterpolateImageFunction<Float2D, 4, WelchWindowFunction<4>>::New());
  ExpectOnManyGrids(
    input, Wide, WindowedSincInterpolateImageFunction<Float2D, 1, CosineWindowFunction<1>, Zero>::New());
  ExpectOnManyGrids(
    input, Wide, WindowedSincInterpolateImageFunction<Float2D, 3, BlackmanWindowFunction<3>, Zero>::New());
  ExpectOnManyGrids(NoiseImage<Float3D>({ { 13, 11, 9 } }).GetPointer(),
                    Wide,
                    WindowedSincInterpolateImageFunction<Float3D, 3, LanczosWindowFunction<3>>::New());
}

TEST_P(Interpolating, ByGaussians)
{
  const auto input = FromZero(NoiseImage<Float3D>({ { 17, 13, 11 } }));
  for (const double alpha : { 1.0, 3.0 })
  {
    const auto gaussian = itk::GaussianInterpolateImageFunction<Float3D>::New();
    gaussian->SetParameters(const_cast<double *>(input->GetSpacing().data()), alpha);
    ExpectOnManyGrids(input.GetPointer(), Wide, gaussian);
  }
}

TEST_P(Interpolating, LabelsByGaussians)
{
  const auto atlas = Atlas<Labels3D>();
  const auto slice = Atlas<Labels2D>();
  for (const double alpha : { 1.0, 2.5 })
  {
    const auto configure = [alpha](auto & filter) {
      using Image = std::decay_t<decltype(*filter.GetInput())>;
      const auto gaussian = itk::LabelImageGaussianInterpolateImageFunction<Image>::New();
      gaussian->SetAlpha(alpha);
      filter.SetInterpolator(gaussian);
      filter.SetTransform(Turn(*filter.GetInput()));
    };
    ExpectResampled<Resample<Labels3D>>(atlas, Exact, configure);
    ExpectResampled<Resample<Labels2D>>(slice, Exact, configure);
  }
}

#ifdef HAS_GENERIC_LABELS
TEST_P(Interpolating, LabelsLinearlyWithTheirTies)
{
  using itk::LabelImageGenericInterpolateImageFunction;
  using itk::LinearInterpolateImageFunction;
  const auto atlas = Atlas<Float3D>();
  const auto labels = LabelImageGenericInterpolateImageFunction<Float3D, LinearInterpolateImageFunction>::New();
  ExpectOnManyGrids(atlas.GetPointer(), Exact, labels);
  ExpectResampled<Resample<Float3D>>(atlas, Exact, [&](auto & filter) {
    filter.SetInterpolator(labels);
    filter.SetTransform(Composed(Turn(*atlas), Displacing(WavyField<Field<3, double>>(*atlas, 3))));
  });
  ExpectOnManyGrids(Atlas<Labels3D>().GetPointer(),
                    Exact,
                    LabelImageGenericInterpolateImageFunction<Labels3D, LinearInterpolateImageFunction>::New());
  ExpectOnManyGrids(Atlas<Labels2D>().GetPointer(),
                    Exact,
                    LabelImageGenericInterpolateImageFunction<Labels2D, LinearInterpolateImageFunction>::New());
}
#endif

TEST_P(Interpolating, AndExtrapolating)
{
  const auto input = FromZero(NoiseImage<Float2D>());
  using Interpolator = itk::InterpolateImageFunction<Float2D>::Pointer;
  for (const Interpolator & interpolator :
       std::array<Interpolator, 4>{ itk::NearestNeighborInterpolateImageFunction<Float2D>::New(),
                                    itk::LinearInterpolateImageFunction<Float2D>::New(),
                                    SplineOf<Float2D>(3),
                                    itk::GaussianInterpolateImageFunction<Float2D>::New() })
  {
    SCOPED_TRACE(interpolator->GetNameOfClass());
    ExpectResampled<Resample<Float2D>>(input, Wide, [&](auto & filter) {
      filter.SetInterpolator(interpolator);
      filter.SetExtrapolator(itk::NearestNeighborExtrapolateImageFunction<Float2D, double>::New());
      filter.SetTransform(Turn(*input, 1));
    });
  }
}

TEST_P(Interpolating, KeepsAnOutlierFromPixelsFarAway)
{
  const auto input = FromZero(PatternImage<Float2D>(0, { { 157, 90 } }));
  input->SetPixel({ { 20, 45 } }, 1e9F);
  for (const unsigned int order : { 1, 3 })
  {
    ExpectResampled<Resample<Float2D>>(input, Wide, [&](auto & filter) {
      filter.SetInterpolator(SplineOf<Float2D>(order));
      filter.SetTransform(Turn(*input, 0.02));
      filter.SetOutputStartIndex({ { order == 1 ? 24 : 42, 0 } });
    });
  }
}

TEST_P(Interpolating, TreatsNaNAndInfinityAsITKDoes)
{
  const auto input = FromZero(NoiseImage<Float2D>());
  input->SetSpacing(itk::MakeFilled<Float2D::SpacingType>(1.0));
  input->SetDirection(Float2D::DirectionType::GetIdentity());
  input->SetPixel({ { 20, 30 } }, NAN);
  ExpectResampled<Resample<Float2D>>(input, Linear, [](auto & filter) {
    filter.SetSize({ { 256, 128 } });
    filter.SetOutputSpacing(itk::MakeFilled<Float2D::SpacingType>(0.5));
  });
  input->SetPixel({ { 40, 30 } }, -INFINITY);
  ExpectResampled<Resample<Float2D>>(input, Exact, [](auto & filter) {
    filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Float2D>::New());
  });
}
} // namespace
} // namespace test
