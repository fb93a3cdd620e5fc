// SPDX-License-Identifier: Apache-2.0
#include "factory/FiniteDifferenceEntries.h"
#include "support/Filters.h"

namespace test
{
namespace
{
/** Each output type has kernels of its own, but ITK's side is slow to compile: double is tried for reals alone. */
template <template <typename, typename> typename TFilter,
          typename TImage,
          typename TOutput,
          typename TConfigure = Defaults>
void
ExpectMatches(const TConfigure & configure = {})
{
  using Filter = TFilter<TImage, Rebind<TImage, TOutput>>;
  for (const bool wholeTexels : { false, true })
  {
    // A quarter of the range, so that integer outputs do not overflow.
    const auto input = NoiseImage<TImage>(SmallSize<TImage::ImageDimension>(wholeTexels), 0.25);
    ExpectMatchesITK<Filter>(input, DifferenceTolerance<TOutput>, configure);
    ExpectMatchesITK<Filter>(input, DifferenceTolerance<TOutput>, [&configure](auto & filter) {
      configure(filter);
      RequestPart(filter);
    });
  }
}

template <typename T>
using GPUDifferencesOfEveryType = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUDifferencesOfEveryType, ImageTypes);

TYPED_TEST(GPUDifferencesOfEveryType, Magnitude)
{
  ExpectMatches<itk::CudaGradientMagnitudeImageFilter, TypeParam, float>();
  ExpectMatches<itk::CudaGradientMagnitudeImageFilter, TypeParam, typename TypeParam::PixelType>();
}

TYPED_TEST(GPUDifferencesOfEveryType, Derivative)
{
  using Pixel = typename TypeParam::PixelType;
  for (unsigned int axis = 0; axis < TypeParam::ImageDimension; ++axis)
  {
    ExpectMatches<itk::CudaDerivativeImageFilter, TypeParam, std::conditional_t<std::is_signed_v<Pixel>, Pixel, float>>(
      [axis](auto & filter) { filter.SetDirection(axis); });
  }
}

TYPED_TEST(GPUDifferencesOfEveryType, Sobel)
{
  ExpectMatches<itk::CudaSobelEdgeDetectionImageFilter,
                TypeParam,
                std::conditional_t<cuda::FitsFloat<typename TypeParam::PixelType>, float, double>>();
}

template <typename T>
using GPUDifferencesOfReals = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUDifferencesOfReals, RealImageTypes);

TYPED_TEST(GPUDifferencesOfReals, Laplacian)
{
  ExpectMatches<itk::CudaLaplacianImageFilter, TypeParam, float>();
  ExpectMatches<itk::CudaLaplacianImageFilter, TypeParam, double>([](auto & filter) { filter.UseImageSpacingOff(); });
}

using GPUDifferences = GPUTest;

TEST_F(GPUDifferences, DerivativesOfAnyOrder)
{
  for (const unsigned int order : { 0, 2, 3, 4, 7, 20 })
  {
    SCOPED_TRACE(order);
    ExpectMatches<itk::CudaDerivativeImageFilter, Float3D, float>([order](auto & filter) {
      filter.SetOrder(order);
      filter.SetDirection(order % 3);
      filter.SetUseImageSpacing(order != 4);
    });
  }
}

TEST_F(GPUDifferences, MagnitudeOfADistanceMapStaysFinite)
{
  const auto input = NoiseImage<Float3D>(SmallSize<3>(true));
  input->SetPixel(CenterOf(*input), std::numeric_limits<float>::max() / 2);
  ExpectMatchesITK<itk::CudaGradientMagnitudeImageFilter<Float3D, Float3D>>(input, DifferenceTolerance<float>);
  ExpectMatches<itk::CudaGradientMagnitudeImageFilter, Float3D, double>(
    [](auto & filter) { filter.UseImageSpacingOff(); });
}

TEST_F(GPUDifferences, AnalyticFields)
{
  const auto input = EmptyImage<Float2D>({ { 20, 20 } });
  Paint(*input, [](const auto & p) { return p[0] * p[0] + 2 * p[1] * p[1]; });
  EXPECT_NEAR(
    UpdateOnGPU(*NewFilter<itk::CudaLaplacianImageFilter<Float2D, Float2D>>(input)).GetPixel(CenterOf(*input)),
    6,
    1e-3);
  Paint(*input, [](const auto & p) { return 3 * p[0] + 4 * p[1]; });
  EXPECT_NEAR(
    UpdateOnGPU(*NewFilter<itk::CudaGradientMagnitudeImageFilter<Float2D, Float2D>>(input)).GetPixel(CenterOf(*input)),
    5,
    1e-5);
  input->SetSpacing(itk::MakeFilled<itk::Vector<double, 2>>(1.0));
  Paint(*input, [](const auto & p) { return p[0]; });
  EXPECT_NEAR(
    UpdateOnGPU(*NewFilter<itk::CudaSobelEdgeDetectionImageFilter<Float2D, Float2D>>(input)).GetPixel(CenterOf(*input)),
    8,
    1e-4);
}

TEST(Differences, DerivativeRefusesAMissingAxis)
{
  const auto filter = NewFilter<itk::CudaDerivativeImageFilter<Float2D, Float2D>>(NoiseImage<Float2D>());
  filter->SetDirection(2);
  EXPECT_TRUE(Throws("is not an axis of a 2D image", [&] { filter->Update(); }));
}
} // namespace
} // namespace test
