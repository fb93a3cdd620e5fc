// SPDX-License-Identifier: Apache-2.0
#include "core/histogram/Landmarks.h"
#include "factory/HistogramEntries.h"
#include "factory/IntensityEntries.h"
#include "support/DeviceArray.h"
#include "support/Filters.h"
#include "support/Scans.h"

namespace test
{
namespace
{
namespace detail = cuda::detail;
using Parameters = cuda::HistogramMatchingParameters;
template <typename TImage, typename TMeasurement = typename TImage::PixelType>
using Matching = itk::CudaHistogramMatchingImageFilter<TImage, TImage, TMeasurement>;

/** ITK's defaults, its examples' values, a single bin, and more bins than a block counts by itself. */
const Parameters Settings[] = { {}, { 1024, 7 }, { 50, 8, false }, { 1, 0 }, { 3, 40 }, { 9001, 3, false } };

/** Noise of another size, place and distribution. */
template <typename TImage>
typename TImage::Pointer
Skewed()
{
  auto image = NoiseImage<TImage>(TImage::SizeType::Filled(TImage::ImageDimension == 2 ? 83 : 19), 0.5);
  image->SetRegions(image->GetBufferedRegion().GetSize());
  auto * pixels = image->GetBufferPointer();
  for (std::size_t i = 0; i + 1 < SamplesOf(*image).count; ++i)
  {
    pixels[i] = std::max(pixels[i], pixels[i + 1]);
  }
  return image;
}

template <typename TFilter, typename TImage>
void
Configure(TFilter & filter, const TImage * reference, const Parameters & parameters)
{
  filter.SetReferenceImage(reference);
  filter.SetNumberOfHistogramLevels(parameters.levels);
  filter.SetNumberOfMatchPoints(parameters.matchPoints);
  filter.SetThresholdAtMeanIntensity(parameters.thresholdAtMean);
}

template <typename THistogram>
detail::Histogram
ContentsOf(const THistogram & histogram)
{
  detail::Histogram contents{ { histogram.GetMins()[0].begin(), histogram.GetMins()[0].end() }, {} };
  contents.edges.insert(contents.edges.end(), histogram.GetMaxs()[0].begin(), histogram.GetMaxs()[0].end());
  for (auto bin = histogram.Begin(); bin != histogram.End(); ++bin)
  {
    contents.counts.push_back(bin.GetFrequency());
  }
  contents.counts.push_back(histogram.GetTotalFrequency());
  return contents;
}

/** The mean of doubles depends on the order of their sum. */
template <typename TImage>
constexpr double ToleranceOf = std::is_same_v<typename TImage::PixelType, double> ? 1e-12 : 0;

/** Compares the output and the three histograms with ITK's, whole and in slabs. */
template <typename TFilter, typename TConfigure>
void
ExpectSameHistograms(const typename TFilter::InputImageType * source, const TConfigure & configure)
{
  constexpr double Error = ToleranceOf<typename TFilter::InputImageType>;
  const auto       expected = NewReference<TFilter>(source);
  const auto       filter = NewFilter<TFilter>(source);
  configure(*expected);
  configure(*filter);
  expected->Update();
  const auto & output = UpdateOnGPU(*filter);
  EXPECT_TRUE(IsClose(SamplesOf(output), SamplesOf(*expected->GetOutput()), Error, 0));
  if (filter->GetNumberOfHistogramLevels() <= 256)
  {
    ExpectSameInSlabs(*filter, 0, [&output] { return SamplesOf(output); });
  }
  const auto expectSame = [&](const auto * actual, const auto * wanted) {
    const detail::Histogram ours = ContentsOf(*actual);
    const detail::Histogram theirs = ContentsOf(*wanted);
    EXPECT_TRUE(IsClose(SamplesOf(ours.edges), SamplesOf(theirs.edges), Error));
    EXPECT_EQ(ours.counts, theirs.counts);
  };
  expectSame(filter->GetSourceHistogram(), expected->GetSourceHistogram());
  expectSame(filter->GetReferenceHistogram(), expected->GetReferenceHistogram());
  expectSame(filter->GetOutputHistogram(), expected->GetOutputHistogram());
}

template <typename TImage, typename TFilter = Matching<TImage>>
void
ExpectITKsAtAllSettings(const TImage * source, const TImage * reference)
{
  for (const Parameters & parameters : Settings)
  {
    SCOPED_TRACE(parameters.levels);
    ExpectSameHistograms<TFilter>(source, [&](auto & filter) { Configure(filter, reference, parameters); });
  }
}

template <typename T>
std::vector<double>
LandmarksOnHost(const Samples & samples, const Parameters & parameters)
{
  using Real = detail::WorkingType<T, float>;
  detail::Summary summary;
  for (std::size_t i = 0; i < samples.count; ++i)
  {
    summary = summary + detail::Summary{ { samples[i], samples[i] }, samples[i] };
  }
  const detail::Binning binning{ &summary,     static_cast<std::int64_t>(samples.count), samples.type,
                                 samples.type, static_cast<int>(parameters.levels),      parameters.thresholdAtMean };
  std::vector<Real>     edges;
  for (int i = 0; i <= binning.levels; ++i)
  {
    edges.push_back(detail::MakeEdge<Real>{ binning }(i));
  }
  const auto                 binOf = detail::MakeBinFinder<Real>{ binning, edges.data() }(0);
  std::vector<std::uint64_t> counts(parameters.levels);
  for (std::size_t i = 0; i < samples.count; ++i)
  {
    if (const int bin = binOf(static_cast<Real>(samples[i])); bin >= 0)
    {
      ++counts.at(bin);
    }
  }
  const auto          points = static_cast<int>(parameters.matchPoints);
  std::vector<double> landmarks(points + detail::OtherLandmarks);
  for (int i = 0; i < points + detail::OtherLandmarks; ++i)
  {
    landmarks[i] = detail::MakeLandmark<Real>{ binning, edges.data(), counts.data(), points }(i);
  }
  return landmarks;
}

template <typename T>
using HistogramOperators = ::testing::Test;
TYPED_TEST_SUITE(HistogramOperators, SomeImageTypes);

TYPED_TEST(HistogramOperators, GiveITKsBits)
{
  using Pixel = typename TypeParam::PixelType;
  using Real = detail::WorkingType<Pixel, float>;
  const auto source = NoiseImage<TypeParam>(SmallSize<TypeParam::ImageDimension>(), 0.8);
  const auto reference = Skewed<TypeParam>();
  for (const Parameters & parameters : Settings)
  {
    const auto                      from = LandmarksOnHost<Pixel>(SamplesOf(*source), parameters);
    const auto                      to = LandmarksOnHost<Pixel>(SamplesOf(*reference), parameters);
    const auto                      count = static_cast<int>(from.size());
    std::vector<detail::LinearPart> parts(count);
    for (int i = 0; i < count; ++i)
    {
      parts[i] = detail::MakePartBetweenLandmarks{ from.data(), to.data(), count }(i);
    }
    const detail::PiecewiseLinearOperator<Real> map{ {}, parts.data(), count, false, {} };
    std::vector<Pixel>                          actual(SamplesOf(*source).count);
    std::transform(source->GetBufferPointer(),
                   source->GetBufferPointer() + actual.size(),
                   actual.begin(),
                   [&](Real value) { return detail::ConvertTo<Pixel>(map(value)); });
    const auto expected = NewReference<Matching<TypeParam>>(source);
    Configure(*expected, reference.GetPointer(), parameters);
    expected->Update();
    EXPECT_TRUE(IsIdentical(SamplesOf(actual), SamplesOf(*expected->GetOutput()))) << parameters.levels;
  }
}

template <typename T>
using GPUHistogramMatchingOfTypes = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUHistogramMatchingOfTypes, SomeImageTypes);

TYPED_TEST(GPUHistogramMatchingOfTypes, Noise)
{
  ExpectITKsAtAllSettings<TypeParam>(NoiseImage<TypeParam>(SmallSize<TypeParam::ImageDimension>(), 0.8),
                                     Skewed<TypeParam>());
}

TYPED_TEST(GPUHistogramMatchingOfTypes, RealScan)
{
  ExpectITKsAtAllSettings<TypeParam>(RealImage<TypeParam>(), Skewed<TypeParam>());
}

using GPUHistogramMatching = GPUTest;

TEST_F(GPUHistogramMatching, BinsOfAnotherType)
{
  using Bytes = itk::Image<std::uint8_t, 2>;
  ExpectITKsAtAllSettings<Bytes, Matching<Bytes, double>>(RealImage<Bytes>(), Skewed<Bytes>());

  const auto lossy = NewFilter<Matching<Float2D, short>>(NoiseImage<Float2D>());
  lossy->SetReferenceImage(Skewed<Float2D>());
  EXPECT_TRUE(Throws("histogram's type", [&] { lossy->Update(); }));
}

TEST_F(GPUHistogramMatching, OutliersPlateausAndNaN)
{
  const auto source = NoiseImage<Float2D>();
  const auto reference = Skewed<Float2D>();
  const auto compare = [&](const Parameters & parameters) {
    source->Modified();
    ExpectSameHistograms<Matching<Float2D>>(
      source, [&](auto & filter) { Configure(filter, reference.GetPointer(), parameters); });
  };
  std::fill_n(source->GetBufferPointer(), 5000, -0.0F);
  compare({ 256, 7 });
  std::fill_n(source->GetBufferPointer(), 5000, -3e38F);
  compare({ 256, 7 });
  std::fill_n(source->GetBufferPointer(), 5000, 7.0F);
  source->GetBufferPointer()[9] = 1e30F;
  compare({ 256, 7 });
  source->GetBufferPointer()[9] = NAN;
  compare({ 256, 7, false });
  source->FillBuffer(0.1F);
  compare({ 256, 7 });
}

TEST_F(GPUHistogramMatching, InfinityAndNaNReadNothingOutsideTheTables)
{
  const auto source = NoiseImage<Float2D>();
  const auto filter = NewFilter<Matching<Float2D>>(source);
  for (const float value : { HUGE_VALF, -HUGE_VALF, NAN })
  {
    for (const bool atMean : { false, true })
    {
      source->GetBufferPointer()[0] = value;
      Configure(*filter, source.GetPointer(), { 256, 7, atMean });
      UpdateOnGPU(*filter);
      EXPECT_LE(filter->GetSourceHistogram()->GetTotalFrequency(), SamplesOf(*source).count);
    }
  }
  filter->SetNumberOfHistogramLevels(0);
  EXPECT_TRUE(Throws("at least one level", [&] { filter->Update(); }));
}

TEST_F(GPUHistogramMatching, TakesAHistogramAndFillsAPart)
{
  const auto source = RealImage<Float3D>();
  const auto earlier = NewFilter<Matching<Float3D>>(source);
  Configure(*earlier, Skewed<Float3D>().GetPointer(), { 93, 1 });
  UpdateOnGPU(*earlier);
  ExpectSameHistograms<Matching<Float3D>>(source, [&](auto & filter) {
    filter.SetReferenceHistogram(earlier->GetReferenceHistogram());
    filter.GenerateReferenceHistogramFromImageOff();
    filter.SetNumberOfMatchPoints(8);
    RequestPart(filter);
  });
}

TEST_F(GPUHistogramMatching, UndoesAChangeOfBrightnessInAChain)
{
  const auto scan = RealImage<Float3D>();
  const auto brighter = NewFilter<itk::CudaShiftScaleImageFilter<Float3D, Float3D>>(scan);
  brighter->SetShift(40);
  brighter->SetScale(2);
  brighter->ReleaseDataFlagOn();
  const auto filter = NewFilter<Matching<Float3D>>(brighter->GetOutput());
  Configure(*filter, scan.GetPointer(), { 1024, 7 });
  cuda::ResetStatistics();
  EXPECT_TRUE(IsClose(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(*scan), 1e-5));
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded, 2 * sizeof(float) * SamplesOf(*scan).count);
}

TEST_F(GPUHistogramMatching, LauncherGivesTheFiltersBits)
{
  const auto       source = NoiseImage<Float3D>();
  const auto       reference = Skewed<Float3D>();
  const Parameters parameters{ 1024, 7 };
  const auto       filter = NewFilter<Matching<Float3D>>(source);
  Configure(*filter, reference.GetPointer(), parameters);

  const auto onDevice = [](const Float3D & image) {
    return DeviceArray<float>(std::vector(image.GetBufferPointer(), image.GetBufferPointer() + SamplesOf(image).count));
  };
  const DeviceArray<float>           from = onDevice(*source);
  const DeviceArray<float>           like = onDevice(*reference);
  const DeviceArray<float>           to(SamplesOf(*source).count);
  const cuda::ImageView<const float> sourceView{ from.Data(), detail::BoxOf(source->GetBufferedRegion()).size };
  const cuda::ImageView<const float> referenceView{ like.Data(), detail::BoxOf(reference->GetBufferedRegion()).size };
  const DeviceArray<char>            scratch(cuda::ScratchBytes(parameters, sourceView, referenceView, sourceView));
  cuda::LaunchHistogramMatching(parameters, sourceView, referenceView, to.Data(), scratch.AsScratch());
  EXPECT_TRUE(IsIdentical(SamplesOf(to.Get()), SamplesOf(UpdateOnGPU(*filter))));
}
} // namespace
} // namespace test
