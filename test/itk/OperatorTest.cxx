// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/DiscreteGaussian.h"
#include "CudaImageFeatures/Gradient.h"
#include "CudaImageFeatures/JacobianDeterminant.h"
#include "CudaImageFeatures/Laplacian.h"
#include "CudaImageFeatures/Sobel.h"
#include "CudaImageFeatures/VectorGradientMagnitude.h"
#include "CudaImageFeatures/detail/HostStencil.h"
#include "support/TileHarness.h"
#include "itkCannyEdgeDetectionImageFilter.h"
#include "itkDerivativeImageFilter.h"
#include "itkDisplacementFieldJacobianDeterminantFilter.h"
#include "itkGradientImageFilter.h"
#include "itkGradientMagnitudeImageFilter.h"
#include "itkLaplacianImageFilter.h"
#include "itkSobelEdgeDetectionImageFilter.h"
#include "itkVectorGradientMagnitudeImageFilter.h"
#include "core/canny/CannyOperators.h"
#include "factory/FiniteDifferenceEntries.h"
#include "support/Filters.h"

namespace test
{
namespace
{
using cuda::detail::DirectionOf;
using cuda::detail::SpacingOf;

template <typename TFilter, typename TOperator>
void
ExpectOperatorMatches(const TOperator &                                 stencil,
                      const itk::SmartPointer<TFilter> &                filter,
                      const typename TFilter::InputImageType::Pointer & input,
                      double                                            tolerance = 1e-6)
{
  filter->SetInput(input);
  filter->Update();
  EXPECT_TRUE(IsClose(SamplesOf(RunThroughTiles(stencil, input)), SamplesOf(*filter->GetOutput()), tolerance));
}

template <typename T>
using GradientOnHost = ::testing::Test;
TYPED_TEST_SUITE(GradientOnHost, ImageTypes);

TYPED_TEST(GradientOnHost, MatchesITK)
{
  const auto input = NoiseImage<TypeParam>();
  const cuda::GradientOperator<typename TypeParam::PixelType, float, TypeParam::ImageDimension> gradient(
    SpacingOf(*input), DirectionOf(*input));
  ExpectOperatorMatches(
    gradient, New<itk::GradientImageFilter<TypeParam>, itk::CudaGradientImageFilter<TypeParam>>(), input);
}

TEST(OperatorOnHost, MagnitudeKeepsTheRangeOfDouble)
{
  for (const double scale : { 1e-33, 1e-3, 1.0, 1e35 })
  {
    const auto input = NoiseImage<Float3D>(SmallSize<3>(), scale);
    ExpectOperatorMatches(cuda::GradientMagnitudeOperator<float, float, 3>(SpacingOf(*input)),
                          itk::GradientMagnitudeImageFilter<Float3D, Float3D>::New(),
                          input);
  }
}

TEST(OperatorOnHost, LaplacianRoundsItsWeightsAsITKDoes)
{
  const auto input = NoiseImage<Float3D>();
  FillWithNoise(SamplesOf(*input), 30000, 30001, 1);
  ExpectOperatorMatches(cuda::LaplacianOperator<float, float, 3>(SpacingOf(*input)),
                        itk::LaplacianImageFilter<Float3D, Float3D>::New(),
                        input);
}

TEST(OperatorOnHost, Sobel)
{
  ExpectOperatorMatches(cuda::SobelOperator<float, float, 2>(),
                        itk::SobelEdgeDetectionImageFilter<Float2D, Float2D>::New(),
                        NoiseImage<Float2D>());
}

TEST(OperatorOnHost, ConvolutionGivesAThirdDerivative)
{
  const auto filter = itk::DerivativeImageFilter<Float3D, Float3D>::New();
  filter->SetOrder(3);
  filter->SetDirection(1);
  filter->UseImageSpacingOff();
  ExpectOperatorMatches(
    cuda::ConvolutionOperator<float, float, 3>(1, { -0.5, 1, 0, -1, 0.5 }), filter, NoiseImage<Float3D>(), 0);
}

TEST(OperatorOnHost, AShortConvolutionHasTheBitsOfASumInDouble)
{
  for (const double scale : { 1e-42, 1e-26, 1.0, 1e35 })
  {
    const auto input = NoiseImage<Float3D>(SmallSize<3>(), scale);
    std::fill_n(input->GetBufferPointer() + 500, 2000, static_cast<float>(3 * scale));
    for (unsigned int radius = 1; radius <= 6; ++radius)
    {
      const auto smoothing = cuda::DiscreteGaussianTaps(radius * radius / 4.0, 1e-9, radius);
      for (const auto & taps : { smoothing, std::vector{ 0.3, -0.6, 0.3 } })
      {
        const auto sums = RunThroughTiles(cuda::ConvolutionOperator<float, double, 3>(radius % 3, taps), input);
        const std::vector<float> rounded(sums.begin(), sums.end());
        EXPECT_EQ(RunThroughTiles(cuda::detail::ShortConvolutionOperator<3>(radius % 3, taps), input), rounded);
      }
    }
  }
}

TEST(OperatorOnHost, VectorOperators)
{
  using Field = itk::Image<itk::Vector<float, 2>, 2>;
  const auto field = NoiseImage<Field>(SmallSize<2>(), 0.001);
  field->SetDirection(Field::DirectionType::GetIdentity());
  ExpectOperatorMatches(cuda::JacobianDeterminantOperator<float, float, 2>(SpacingOf(*field)),
                        itk::DisplacementFieldJacobianDeterminantFilter<Field>::New(),
                        field);
  ExpectOperatorMatches(cuda::VectorGradientMagnitudeOperator<float, float, 2>(true, SpacingOf(*field)),
                        itk::VectorGradientMagnitudeImageFilter<Field>::New(),
                        field);
}

TEST(OperatorOnHost, CannyStrengthIsITKsToTheBit)
{
  const auto input = NoiseImage<Float3D>();
  const auto canny = NewFilter<itk::CannyEdgeDetectionImageFilter<Float3D, Float3D>>(input);
  canny->Update();
  // With no variance, the smoothing changes nothing.
  const auto         pairs = RunThroughTiles(cuda::detail::CannyCurvatureOperator<float, 3>(), input);
  const cuda::Extent size = cuda::detail::BoxOf(input->GetBufferedRegion()).size;
  const auto         strength =
    RunThroughTiles(cuda::detail::CannyStrengthOperator<float, 3>(), { pairs.data(), size, 2 }, { {}, size });
  EXPECT_TRUE(IsClose(SamplesOf(strength), SamplesOf(*canny->GetNonMaximumSuppressionImage()), 0));
}

template <typename TOperator>
void
ExpectTilesMatchPlainLoops(const TOperator & stencil, std::mt19937 & engine, int components)
{
  using Input = typename TOperator::InputType;
  const auto between = [&engine](std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution<std::int64_t>(low, high)(engine);
  };
  cuda::Extent size{ 1, 1, 1 };
  cuda::Box    region{ {}, size };
  for (unsigned int axis = 0; axis < TOperator::Dimension; ++axis)
  {
    size[axis] = between(0, 4) == 0 ? between(1, 3) : between(1, axis == 0 ? 300 : 24);
    region.start[axis] = between(0, 1) * between(0, size[axis] - 1);
    region.size[axis] =
      between(0, 1) == 0 ? size[axis] - region.start[axis] : between(1, size[axis] - region.start[axis]);
  }
  std::vector<Input> pixels(cuda::PixelCount(size) * components);
  FillWithNoise(SamplesOf(pixels), 0, 120, engine());
  const cuda::ImageView<const Input> input{ pixels.data(), size, components };
  const cuda::Boundary<Input>        boundary{ static_cast<cuda::BoundaryKind>(between(0, 2)), 77 };
  const HarnessLimits                limits{ static_cast<std::size_t>(between(3000, 300'000)),
                              { between(8, 5000), 16 << between(0, 5), 48 * 1024 },
                              static_cast<int>(between(0, 9)) };

  const auto actual = RunThroughTiles(stencil, input, region, boundary, limits);
  auto       expected = actual;
  std::fill(expected.begin(), expected.end(), -1);
  cuda::detail::ApplyOnHost(
    stencil, input, boundary, reinterpret_cast<typename TOperator::OutputType *>(expected.data()), region, region);
  EXPECT_TRUE(IsIdentical(SamplesOf(actual), SamplesOf(expected)));
}

TEST(TilesOnHost, RandomGeometriesMatchPlainLoops)
{
  for (unsigned int seed = 0; seed < 60; ++seed)
  {
    SCOPED_TRACE(seed);
    std::mt19937 engine(seed);
    ExpectTilesMatchPlainLoops(cuda::GradientOperator<std::uint8_t, float, 2>(), engine, 1);
    ExpectTilesMatchPlainLoops(cuda::SobelOperator<std::int16_t, float, 3>(), engine, 1);
    ExpectTilesMatchPlainLoops(cuda::JacobianDeterminantOperator<double, double, 3>(), engine, 3);
    ExpectTilesMatchPlainLoops(cuda::ConvolutionOperator<float, float, 3>(seed % 3, { 1, 2, 3, 4, 5, 6, 7, 8, 9 }),
                               engine,
                               1 + static_cast<int>(seed % 2));
  }
}
} // namespace
} // namespace test
