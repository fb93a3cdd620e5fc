// SPDX-License-Identifier: Apache-2.0
#include "factory/NeighborhoodEntries.h"
#include "factory/SmoothingEntries.h"
#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "support/BothPaths.h"

#include <numeric>

namespace test
{
namespace
{
template <typename TOperator>
std::vector<double>
TapsOf(TOperator & kernel, double variance, double error, unsigned int width)
{
  kernel.SetVariance(variance);
  kernel.SetMaximumError(error);
  kernel.SetMaximumKernelWidth(width);
  kernel.CreateDirectional();
  return { kernel.Begin(), kernel.End() };
}

// ITK's Bessel functions are polynomials that are good to 2e-7, and lose more from a variance of about 25.
TEST(DiscreteTaps, AreITKs)
{
  itk::Object::GlobalWarningDisplayOff();
  for (const double variance : { 0.0, 0.01, 0.5, 1.0, 3.7, 4.0, 20.0 })
  {
    for (const auto & [error, width] : { std::pair(0.01, 32U), { 1e-4, 32U }, { 0.01, 3U }, { 0.01, 1U } })
    {
      SCOPED_TRACE(::testing::Message() << variance << ' ' << error << ' ' << width);
      const auto                       taps = cuda::DiscreteGaussianTaps(variance, error, width);
      itk::GaussianOperator<double, 1> gaussian;
      EXPECT_TRUE(IsClose(SamplesOf(taps), SamplesOf(TapsOf(gaussian, variance, error, width)), 2e-7));
      // Differences amplify the error of those polynomials, so both sides start from ITK's smoothing.
      itk::GaussianDerivativeOperator<double, 1> derivative;
      derivative.SetNormalizeAcrossScale(false);
      derivative.SetOrder(0);
      const auto smoothing = TapsOf(derivative, variance, error, width);
      EXPECT_TRUE(IsClose(SamplesOf(taps), SamplesOf(smoothing), 2e-7));
      for (unsigned int order = 1; order <= 4; ++order)
      {
        derivative.SetOrder(order);
        EXPECT_TRUE(IsClose(SamplesOf(cuda::DerivativeTaps(smoothing, order)),
                            SamplesOf(TapsOf(derivative, variance, error, width)),
                            1e-11))
          << order;
      }
    }
  }
  itk::Object::GlobalWarningDisplayOn();
}

TEST(DiscreteTaps, HaveTheirVarianceAtAnySize)
{
  for (const double variance : { 0.3, 50.0, 709.0, 900.0, 1e6, 2e8 })
  {
    const auto taps = cuda::DiscreteGaussianTaps(variance, 1e-12, 1'000'000);
    double     moment = 0;
    for (std::size_t i = 0; i < taps.size(); ++i)
    {
      moment += taps[i] * std::pow(static_cast<double>(i) - static_cast<double>(taps.size() - 1) / 2, 2);
    }
    EXPECT_NEAR(moment / variance, 1, 1e-8) << variance;
  }
  EXPECT_EQ(cuda::DiscreteGaussianTaps(1e300).size(), 65U);
  EXPECT_TRUE(Throws<cuda::Error>("not negative", [] { cuda::DiscreteGaussianTaps(-1); }));
}

using GPUDiscreteDerivative = GPUTest;

TEST_F(GPUDiscreteDerivative, MatchesITK)
{
  using Short2D = itk::Image<short, 2>;
  const auto input = EmptyImage<Float3D>(SmallSize<3>());
  FillWithNoise(SamplesOf(*input), 10000, 10010, 1);
  for (unsigned int i = 0; i < 4; ++i)
  {
    ExpectMatchesITK<itk::CudaDiscreteGaussianDerivativeImageFilter<Float3D, Float3D>>(
      input, GaussianTolerance, [i](auto & filter) {
        filter.SetOrder(itk::MakeVector(i, 1U, (i + 2) % 3));
        filter.SetVariance(0.5 * i);
        filter.SetNormalizeAcrossScale(i == 2);
        filter.SetUseImageSpacing(i != 3);
      });
  }
  ExpectMatchesITK<itk::CudaDiscreteGaussianDerivativeImageFilter<Short2D, Short2D>>(
    NoiseImage<Short2D>(), Exact, [](auto & filter) { filter.SetVariance(2.0); });
}

class WideKernel : public BothPathsTest
{
protected:
  static constexpr double Variance = 900;

  /** 0 on the left, and 100 from the middle on. */
  static Float2D::Pointer
  StepImage()
  {
    auto image = Float2D::New();
    image->SetRegions(itk::Size<2>{ { 200, 20 } });
    image->Allocate();
    Paint(*image, [](const auto & p) { return p[0] < 100 ? 0 : 100; });
    return image;
  }
};
INSTANTIATE_ON_BOTH_PATHS(WideKernel);

TEST_P(WideKernel, SmoothsWithTheTrueTaps)
{
  const auto taps = cuda::DiscreteGaussianTaps(Variance);
  const auto smoothing = NewFilter<itk::CudaDiscreteGaussianImageFilter<Float2D>>(StepImage());
  smoothing->SetVariance(Variance);
  smoothing->GetOutput()->SetRequestedRegion(itk::ImageRegion<2>({ { 90, 5 } }, { { 1, 1 } }));
  EXPECT_NEAR(Run(*smoothing).GetPixel({ { 90, 5 } }), 100 * std::accumulate(taps.begin() + 42, taps.end(), 0.0), 1e-4);

  const auto derivative = NewFilter<itk::CudaDiscreteGaussianDerivativeImageFilter<Float2D, Float2D>>(StepImage());
  derivative->SetVariance(Variance);
  derivative->SetOrder(itk::MakeVector(1U, 0U));
  EXPECT_NEAR(Run(*derivative).GetPixel({ { 90, 5 } }), 100 * (taps.back() - (taps[41] + taps[42]) / 2), 1e-5);
}

TEST_P(WideKernel, EdgesAreFound)
{
  const auto marksTheStep = [](const Float2D & edges) {
    return edges.GetPixel({ { 99, 5 } }) + edges.GetPixel({ { 100, 5 } });
  };
  const auto canny = NewFilter<itk::CudaCannyEdgeDetectionImageFilter<Float2D, Float2D>>(StepImage());
  canny->SetVariance(Variance);
  canny->SetUpperThreshold(1);
  EXPECT_EQ(marksTheStep(Run(*canny)), 1);
  const auto crossings = NewFilter<itk::CudaZeroCrossingBasedEdgeDetectionImageFilter<Float2D, Float2D>>(StepImage());
  crossings->SetVariance(Variance);
  EXPECT_EQ(marksTheStep(Run(*crossings)), 1);
}
} // namespace
} // namespace test
