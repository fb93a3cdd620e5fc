// SPDX-License-Identifier: Apache-2.0
#include "factory/MeasureEntries.h"
#include "factory/NeighborhoodEntries.h"
#include "itkCudaStructureTensorImageFilter.h"
#include "support/BothPaths.h"
#include "support/Scans.h"

namespace test
{
namespace
{
using Short3D = itk::Image<short, 3>;

template <typename T>
using GPUNeighborhoodsOfSomeTypes = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUNeighborhoodsOfSomeTypes, SomeImageTypes);

TYPED_TEST(GPUNeighborhoodsOfSomeTypes, Median)
{
  const auto input = NoiseImage<TypeParam>();
  // Ties.
  std::fill_n(input->GetBufferPointer() + 500, 2000, 100);
  for (unsigned int i = 0; i < 5; ++i)
  {
    SCOPED_TRACE(i);
    ExpectMatchesITK<itk::CudaMedianImageFilter<TypeParam, TypeParam>>(input, Exact, [i](auto & filter) {
      auto radius = TypeParam::SizeType::Filled(i % 3);
      radius[0] += i / 3 * 3;
      filter.SetRadius(radius);
      if (i % 2 == 0)
      {
        RequestPart(filter);
      }
    });
  }
}

TYPED_TEST(GPUNeighborhoodsOfSomeTypes, Bilateral)
{
  const auto input = EmptyImage<TypeParam>(SmallSize<TypeParam::ImageDimension>());
  FillWithNoise(SamplesOf(*input), 0, 250, 1);
  ExpectMatchesITK<itk::CudaBilateralImageFilter<TypeParam, TypeParam>>(
    input, GaussianTolerance, [](auto & filter) { filter.SetDomainSigma(0.8); });
}

TYPED_TEST(GPUNeighborhoodsOfSomeTypes, Sharpening)
{
  const auto input = EmptyImage<TypeParam>(SmallSize<TypeParam::ImageDimension>());
  FillWithNoise(SamplesOf(*input), 0, 250, 1);
  ExpectMatchesITK<itk::CudaUnsharpMaskImageFilter<TypeParam>>(input, GaussianTolerance);
  ExpectMatchesITK<itk::CudaLaplacianSharpeningImageFilter<TypeParam, TypeParam>>(
    input, DifferenceTolerance<typename TypeParam::PixelType>);
}

TYPED_TEST(GPUNeighborhoodsOfSomeTypes, DifferenceOfGaussiansGradient)
{
  // ITK assumes that the image starts at 0.
  const auto input = NoiseImage<TypeParam>();
  input->SetRegions(input->GetBufferedRegion().GetSize());
  for (const unsigned int width : { 0, 2, 5, 100 })
  {
    ExpectMatchesITK<itk::CudaDifferenceOfGaussiansGradientImageFilter<TypeParam, double>>(
      input, Exact, [width](auto & filter) { filter.SetWidth(width); });
  }
}

using GPUNeighborhoods = GPUTest;

TEST_F(GPUNeighborhoods, MedianAmongOutliers)
{
  const auto input = NoiseImage<Float3D>();
  for (std::size_t i = 0; i < SamplesOf(*input).count; i += 3)
  {
    input->GetBufferPointer()[i] = std::array{ HUGE_VALF, -HUGE_VALF, -3.4e38F, 1e-40F, 0.0F }[i % 5];
  }
  for (const auto & radius : { itk::Size<3>{ { 1, 1, 1 } }, { { 2, 2, 2 } }, { { 1, 0, 0 } }, { { 3, 1, 2 } } })
  {
    ExpectMatchesITK<itk::CudaMedianImageFilter<Float3D, Float3D>>(
      input, Exact, [&radius](auto & filter) { filter.SetRadius(radius); });
  }
}

/** The boxes reach each network, both sizes of the sorted tile, and the kernel for boxes that no tile holds. */
template <typename TPixel>
void
ExpectMediansOfEveryShape(double least, double greatest)
{
  using Image = itk::Image<TPixel, 3>;
  const auto input = EmptyImage<Image>({ { 37, 19, 14 } });
  FillWithNoise(SamplesOf(*input), least, greatest, 5);
  // A plateau fills whole tiles with one value.
  std::fill_n(input->GetBufferPointer(), 37 * 19 * 4, 7);
  std::vector<itk::Size<3>> radii{
    { { 3, 3, 3 } }, { { 5, 4, 3 } }, { { 7, 7, 0 } }, { { 0, 9, 1 } }, { { 0, 0, 140 } }
  };
  for (itk::SizeValueType i = 0; i < 27; ++i)
  {
    radii.push_back({ { i % 3, i / 3 % 3, i / 9 } });
  }
  for (const auto & radius : radii)
  {
    SCOPED_TRACE(radius);
    ExpectMatchesITK<itk::CudaMedianImageFilter<Image, Image>>(
      input, Exact, [&radius](auto & filter) { filter.SetRadius(radius); });
  }
}

TEST_F(GPUNeighborhoods, MediansOfEveryShape)
{
  ExpectMediansOfEveryShape<unsigned char>(0, 255);
  ExpectMediansOfEveryShape<short>(-32768, 32767);
  ExpectMediansOfEveryShape<unsigned short>(0, 65535);
  ExpectMediansOfEveryShape<int>(-2e9, 2e9);
  ExpectMediansOfEveryShape<unsigned int>(0, 4e9);
  ExpectMediansOfEveryShape<float>(-1, 1);
  ExpectMediansOfEveryShape<double>(-1, 1);
}

/** Reals in 2D have networks of their own. */
template <typename TPixel>
void
ExpectMediansOfEverySmallRectangle()
{
  using Image = itk::Image<TPixel, 2>;
  const auto input = NoiseImage<Image>();
  for (itk::SizeValueType i = 0; i < 16; ++i)
  {
    const itk::Size<2> radius{ { i % 4, i / 4 } };
    SCOPED_TRACE(radius);
    ExpectMatchesITK<itk::CudaMedianImageFilter<Image, Image>>(
      input, Exact, [&radius](auto & filter) { filter.SetRadius(radius); });
  }
}

TEST_F(GPUNeighborhoods, MediansOfEverySmallRectangle)
{
  ExpectMediansOfEverySmallRectangle<float>();
  ExpectMediansOfEverySmallRectangle<double>();
}

TEST_F(GPUNeighborhoods, BilateralWithEverySetter)
{
  using Bilateral = itk::CudaBilateralImageFilter<Short3D, Float3D>;
  // Whole numbers lie exactly on the steps of the table, or a rounding error from them.
  const auto input = NoiseImage<Short3D>(SmallSize<3>(), 0.004);
  for (const double sigma : { 50.0, 35.0, 17.5, 3.3 })
  {
    ExpectMatchesITK<Bilateral>(input, GaussianTolerance, [sigma](auto & filter) {
      filter.SetDomainSigma(itk::MakeVector(1.0, 0.5, 2.0));
      filter.SetRangeSigma(sigma);
      filter.SetNumberOfRangeGaussianSamples(sigma > 20 ? 100 : 30);
      filter.SetAutomaticKernelSize(sigma > 40);
      filter.SetDomainMu(1.5);
      filter.SetRadius(2);
    });
  }
  const auto filter = NewFilter<Bilateral>(input);
  filter->SetDomainSigma(1000);
  EXPECT_TRUE(Throws("radius of a bilateral filter is not between 0 and 1024", [&] { filter->Update(); }));
}

TEST_F(GPUNeighborhoods, UnsharpMaskWithEverySetter)
{
  using Unsharp = itk::CudaUnsharpMaskImageFilter<Short3D, Float3D>;
  ExpectMatchesITK<Unsharp>(NoiseImage<Short3D>(), GaussianTolerance, [](auto & filter) {
    filter.SetSigmas(itk::MakeVector(1.0, 2.0, 3.0));
    filter.SetAmount(2);
    filter.SetThreshold(5000);
    RequestPart(filter);
  });
  const auto filter = NewFilter<Unsharp>(NoiseImage<Short3D>());
  filter->SetThreshold(-1);
  EXPECT_TRUE(Throws("must be non-negative", [&] { filter->Update(); }));
}

TEST_F(GPUNeighborhoods, SharpeningLeavesAConstantImage)
{
  const auto input = EmptyImage<Float3D>(SmallSize<3>());
  input->FillBuffer(7);
  EXPECT_TRUE(
    IsIdentical(SamplesOf(UpdateOnGPU(*NewFilter<itk::CudaLaplacianSharpeningImageFilter<Float3D, Float3D>>(input))),
                SamplesOf(*input)));
}

template <typename TImage>
void
ExpectSameCrossings(const TImage * input)
{
  for (const double variance : { 0.0, 1.0, 5.0 })
  {
    SCOPED_TRACE(::testing::Message() << variance << input->GetSpacing());
    ExpectMatchesITK<itk::CudaZeroCrossingBasedEdgeDetectionImageFilter<TImage, TImage>>(
      input, Exact, [variance](auto & filter) {
        filter.SetVariance(variance);
        filter.SetForegroundValue(9);
        filter.SetBackgroundValue(-1);
      });
  }
}

TEST_F(GPUNeighborhoods, ZeroCrossings)
{
  // Few values, so that there are zeros and ties.
  ExpectMatchesITK<itk::CudaZeroCrossingImageFilter<Short3D, itk::Image<std::uint8_t, 3>>>(
    NoiseImage<Short3D>(SmallSize<3>(), 0.0001), Exact);
  ExpectMatchesITK<itk::CudaZeroCrossingImageFilter<Float2D, Float2D>>(
    NoiseImage<Float2D>(SmallSize<2>(true)), Exact, [](auto & filter) {
      filter.SetForegroundValue(-2);
      filter.SetBackgroundValue(3);
    });
  ExpectSameCrossings<Float3D>(NoiseImage<Float3D>());
  ExpectSameCrossings<itk::Image<double, 2>>(NoiseImage<itk::Image<double, 2>>());
  const auto scan = RealImage<Float2D>();
  ExpectSameCrossings<Float2D>(scan);
  scan->SetSpacing(itk::MakeFilled<itk::Vector<double, 2>>(1.0));
  ExpectSameCrossings<Float2D>(scan);
}

TEST_F(GPUNeighborhoods, StructureTensorIsThatOfITKsGaussians)
{
  const auto filter = NewFilter<itk::CudaStructureTensorImageFilter<Short3D>>(NoiseImage<Short3D>());
  filter->SetGradientSigma(1.5);
  filter->NormalizeAcrossScaleOn();
  UpdateOnGPU(*filter);
  ExpectSameInSlabs(*filter, 0, [&filter] { return SamplesOf(*filter->GetOutput()); });
  ExpectSameOnCPU(*filter, GaussianTolerance.error);
}

class StructureTensor : public BothPathsTest
{};
INSTANTIATE_ON_BOTH_PATHS(StructureTensor);

TEST_P(StructureTensor, OfARampHasOneEigenvalue)
{
  const auto input = EmptyImage<Float2D>({ { 120, 90 } });
  Paint(*input, [](const auto & p) { return 3 * p[0] - 4 * p[1]; });
  const auto filter = NewFilter<itk::CudaStructureTensorImageFilter<Float2D>>(input);
  using Tensors = std::decay_t<decltype(*filter->GetOutput())>;
  const auto tensor = Run(*filter).GetPixel(CenterOf(*input));
  EXPECT_TRUE(IsClose(
    SamplesOf(std::vector<double>(tensor.begin(), tensor.end())), SamplesOf(std::vector<double>{ 9, -12, 16 }), 1e-5));
  const auto eigen =
    NewFilter<itk::CudaSymmetricEigenAnalysisImageFilter<Tensors, itk::Image<itk::FixedArray<float, 2>, 2>>>(
      filter->GetOutput());
  eigen->SetDimension(2);
  const auto values = Run(*eigen).GetPixel(CenterOf(*input));
  EXPECT_TRUE(IsClose(
    SamplesOf(std::vector<double>(values.begin(), values.end())), SamplesOf(std::vector<double>{ 0, 25 }), 1e-5));
}
} // namespace
} // namespace test
