// SPDX-License-Identifier: Apache-2.0
#include "itkEuler3DTransform.h"
#include "itkNearestNeighborInterpolateImageFunction.h"
#include "support/Messages.h"
#include "support/Registrations.h"

namespace test
{
namespace
{
template <typename TImage, typename TReal = double>
using Mattes = itk::CudaMattesMutualInformationImageToImageMetricv4<TImage, TImage, TImage, TReal>;
template <typename TImage>
using MeanSquares = itk::CudaMeanSquaresImageToImageMetricv4<TImage, TImage>;
template <typename TImage>
using Correlation = itk::CudaCorrelationImageToImageMetricv4<TImage, TImage>;
template <typename TImage>
using Neighborhoods = itk::CudaANTSNeighborhoodCorrelationImageToImageMetricv4<TImage, TImage>;
template <typename TImage, typename TReal = double>
using AnyMetric = itk::ImageToImageMetricv4<TImage, TImage, TImage, TReal>;

/** Two oblique images of unequal sizes and contrasts, under an affine transform. */
template <typename TImage, typename TReal>
void
SetUsualInputs(AnyMetric<TImage, TReal> & metric)
{
  const auto size = TImage::SizeType::Filled(TImage::ImageDimension == 2 ? 50 : 15);
  metric.SetFixedImage(Waves<TImage>(size, 0));
  metric.SetMovingImage(Waves<TImage>(size + TImage::SizeType::Filled(2), 1, 0.3));
  metric.SetMovingTransform(SlightAffine<TReal, TImage::ImageDimension>());
  metric.SetUseMovingImageGradientFilter(false);
  metric.SetUseFixedImageGradientFilter(false);
}

template <typename TMetric>
void
SampleThirdOfPixels(TMetric & metric)
{
  const auto & fixed = *metric.GetFixedImage();
  const auto   points = TMetric::VirtualPointSetType::New();
  std::mt19937 random(1);
  for (std::size_t i = 0; i < SamplesOf(fixed).count / 3; ++i)
  {
    auto point = fixed.template TransformIndexToPhysicalPoint<float>(fixed.ComputeIndex(3 * i));
    std::for_each(
      point.begin(), point.end(), [&](float & x) { x += static_cast<float>(random() % 1000) / 1400 - 0.35F; });
    points->SetPoint(i, point);
  }
  metric.SetVirtualSampledPointSet(points);
  metric.UseSampledPointSetOn();
  metric.UseVirtualSampledPointSetOn();
}

class Metrics : public RegistrationTest
{
protected:
  template <typename TMetric, typename TConfigure>
  static void
  ExpectEqualsITK(const TConfigure & configure, double looseness = 1)
  {
    const auto ours = New<TMetric>();
    const auto reference = NewOneOf<TMetric>(false);
    SCOPED_TRACE(reference->GetNameOfClass());
    typename TMetric::MeasureType    values[2]{};
    typename TMetric::DerivativeType derivatives[2];
    for (const int i : { 0, 1 })
    {
      auto & metric = i == 0 ? *ours : *reference;
      SetUsualInputs(metric);
      configure(metric);
      metric.Initialize();
      metric.GetValueAndDerivative(values[i], derivatives[i]);
    }
    EXPECT_TRUE(ours->GetRanOnGPU());
    EXPECT_GT(reference->GetNumberOfValidPoints(), 0U);
    EXPECT_EQ(ours->GetNumberOfValidPoints(), reference->GetNumberOfValidPoints());
    EXPECT_NEAR(values[0], values[1], looseness * 1e-5 * std::abs(values[1]));
    EXPECT_LE((derivatives[0] - derivatives[1]).two_norm(), looseness * 1e-4 * derivatives[1].two_norm());
    EXPECT_EQ(ours->GetValue(), values[0]);
  }

  template <typename TImage, typename TConfigure>
  static void
  ExpectAllEqualITK(const TConfigure & configure)
  {
    ExpectEqualsITK<Mattes<TImage>>(configure);
    ExpectEqualsITK<MeanSquares<TImage>>(configure);
    ExpectEqualsITK<Correlation<TImage>>(configure);
    ExpectEqualsITK<Neighborhoods<TImage>>(configure);
  }
};

TEST_P(Metrics, EqualITKAtEveryPixel)
{
  ExpectAllEqualITK<Double3D>([](auto &) {});
  ExpectAllEqualITK<Float2D>([](auto &) {});
  // ITK's own sums are floats here.
  ExpectEqualsITK<Mattes<Float2D, float>>([](auto &) {}, 10);
}

TEST_P(Metrics, EqualITKAtSampledPoints)
{
  ExpectAllEqualITK<Double3D>([](auto & metric) { SampleThirdOfPixels(metric); });
  ExpectAllEqualITK<Float2D>([](auto & metric) { SampleThirdOfPixels(metric); });
}

TEST_P(Metrics, EqualITKWithMasksAndAGradientImage)
{
  ExpectAllEqualITK<Double3D>([](auto & metric) {
    metric.SetFixedImageMask(BallMask<3>(7, 1));
    metric.SetMovingImageMask(BallMask<3>(6, -2));
    metric.SetUseMovingImageGradientFilter(true);
  });
}

TEST_P(Metrics, EqualITKThroughCompositesAndOnAVirtualGrid)
{
  ExpectAllEqualITK<Double3D>([](auto & metric) {
    const auto turn = itk::Euler3DTransform<>::New();
    turn->SetRotation(0.1, -0.2, 0.05);
    const auto composite = itk::CompositeTransform<double, 3>::New();
    composite->AddTransform(SlightAffine<double, 3>(2));
    composite->AddTransform(turn);
    composite->SetOnlyMostRecentTransformToOptimizeOn();
    metric.SetMovingTransform(composite);
    metric.SetFixedTransform(SlightAffine<double, 3>(-1));
    const auto domain = EmptyImage<Double3D>({ { 12, 9, 8 } });
    domain->SetOrigin(itk::MakePoint(1.0, -9.0, -8.0));
    metric.SetVirtualDomainFromImage(domain);
  });
}

TEST_P(Metrics, EqualITKWhereImagesHardlyOverlap)
{
  ExpectAllEqualITK<Float2D>([](auto & metric) {
    const auto apart = SlightAffine<double, 2>();
    apart->Translate(itk::MakeVector(26.0, 14.0));
    metric.SetMovingTransform(apart);
  });
}

TEST_P(Metrics, MattesPutsWholeNumbersOnEdgesWhereITKDoes)
{
  for (const int bins : { 5, 25, 32, 150 })
  {
    ExpectEqualsITK<Mattes<Float2D>>([bins](auto & metric) {
      const auto fixed = CenteredImage<Float2D>({ { 50, 50 } }, true);
      fixed->SetSpacing(itk::MakeVector(1.0, 1.0));
      fixed->SetOrigin(itk::MakePoint(25.0, -25.0));
      Paint(*fixed, [](const auto & point) {
        return std::clamp(std::round(9 + 15 * std::sin(point[0] / 3 + point[1] / 7)), -2.0, 19.0);
      });
      metric.SetFixedImage(fixed);
      metric.SetNumberOfHistogramBins(bins);
    });
  }
}

TEST_P(Metrics, MeanSquaresOfARampIsTheTrueOne)
{
  const auto fixed = CenteredImage<Double3D>({ { 9, 9, 9 } });
  const auto moving = CenteredImage<Double3D>({ { 40, 30, 30 } });
  const auto ramp = [](const auto & point) { return 3 * point[0] - 2 * point[2]; };
  Paint(*fixed, ramp);
  Paint(*moving, ramp);
  const auto shift = itk::AffineTransform<double, 3>::New();
  shift->Translate(itk::MakeVector(1.0, 0.3, 0.5));
  const auto metric = New<MeanSquares<Double3D>>();
  SetUsualInputs(*metric);
  metric->SetFixedImage(fixed);
  metric->SetMovingImage(moving);
  metric->SetMovingTransform(shift);
  metric->Initialize();
  itk::Array<double> derivative;
  double             value = 0;
  metric->GetValueAndDerivative(value, derivative);
  EXPECT_NEAR(value, 4, 1e-5);
  EXPECT_NEAR(derivative[9], -12, 1e-4);
  EXPECT_NEAR(derivative[10], 0, 1e-4);
  EXPECT_NEAR(derivative[11], 8, 1e-4);
}

TEST_P(Metrics, FollowChangesBetweenEvaluations)
{
  const auto ours = New<Mattes<Float2D>>();
  const auto reference = NewOneOf<Mattes<Float2D>>(false);
  const auto expectAfter = [&](const std::function<void(AnyMetric<Float2D> &)> & change) {
    change(*ours);
    change(*reference);
    EXPECT_NEAR(ours->GetValue(), reference->GetValue(), 1e-5);
    EXPECT_TRUE(IsClose(SamplesOf(*ours->GetJointPDF()), SamplesOf(*reference->GetJointPDF()), 1e-4));
  };
  expectAfter([](auto & metric) {
    SetUsualInputs(metric);
    metric.Initialize();
  });
  expectAfter([](auto & metric) {
    metric.GetModifiableMovingTransform()->SetParameters(SlightAffine<double, 2>(-1)->GetParameters());
  });
  expectAfter([](auto & metric) { metric.SetFixedTransform(SlightAffine<double, 2>(0.5)); });
  expectAfter([](auto & metric) {
    metric.GetModifiableFixedTransform()->SetParameters(SlightAffine<double, 2>(2)->GetParameters());
  });
  expectAfter([](auto & metric) { metric.SetFixedImageMask(BallMask<2>(12, 1)); });
  ours->GPUEnabledOff();
  expectAfter([](auto &) {});
  EXPECT_FALSE(ours->GetRanOnGPU());
}

TEST_P(Metrics, NoOverlapIsReportedAsITKDoes)
{
  const Messages messages;
  const auto     apart = [](const auto & metric) {
    SetUsualInputs(*metric);
    metric->SetMovingTransform(SlightAffine<double, 2>(1));
    static_cast<itk::AffineTransform<double, 2> *>(metric->GetModifiableMovingTransform())
      ->Translate(itk::MakeVector(500.0, 0.0));
    metric->Initialize();
    return metric->GetValue();
  };
  EXPECT_EQ(apart(New<MeanSquares<Float2D>>()), std::numeric_limits<double>::max());
  EXPECT_EQ(messages.Count("No valid points"), 1);
  EXPECT_TRUE(Throws("All samples map outside", [&] { apart(New<Mattes<Float2D>>()); }));
}

INSTANTIATE_ON_BOTH_PATHS(Metrics);

using GPUMetrics = GPUTest;

TEST_F(GPUMetrics, OnlySumsTravelAndWhatTheKernelsLackIsNamed)
{
  const auto metric = New<Mattes<Double3D>>();
  SetUsualInputs(*metric);
  metric->Initialize();
  const double first = metric->GetValue();
  const auto   before = cuda::GetStatistics();
  EXPECT_EQ(metric->GetValue(), first);
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded, before.bytesUploaded);

  metric->SetMovingInterpolator(itk::NearestNeighborInterpolateImageFunction<Double3D>::New());
  metric->Initialize();
  EXPECT_TRUE(Throws("an interpolator of the metric is not the linear one", [&] { metric->GetValue(); }));
}
} // namespace
} // namespace test
