// SPDX-License-Identifier: Apache-2.0
#include "factory/DistanceEntries.h"
#include "factory/IntensityEntries.h"
#include "factory/StatisticsEntries.h"
#include "support/Masks.h"
#include "support/Scans.h"

namespace test
{
namespace
{
template <typename TImage>
void
ExpectStatisticsOfITK(const TImage * image, unsigned int divisions)
{
  using Statistics = itk::CudaStatisticsImageFilter<TImage>;
  const auto reference = NewReference<Statistics>(image);
  const auto statistics = NewFilter<Statistics>(image);
  const auto extremes = NewFilter<itk::CudaMinimumMaximumImageFilter<TImage>>(image);
  statistics->SetNumberOfStreamDivisions(divisions);
  extremes->SetNumberOfStreamDivisions(divisions);
  reference->Update();
  statistics->Update();
  extremes->Update();
  EXPECT_TRUE(statistics->GetRanOnGPU() && extremes->GetRanOnGPU());

  const typename Statistics::CPUFilterType & found = *statistics;
  const auto                                 ends = std::pair(reference->GetMinimum(), reference->GetMaximum());
  EXPECT_EQ(std::pair(found.GetMinimum(), found.GetMaximum()), ends);
  EXPECT_EQ(std::pair(extremes->GetMinimum(), extremes->GetMaximum()), ends);
  const auto   count = static_cast<double>(image->GetBufferedRegion().GetNumberOfPixels());
  const double meanSquare = reference->GetSumOfSquares() / count;
  EXPECT_NEAR(found.GetSumOfSquares() / count, meanSquare, 1e-14 * meanSquare);
  EXPECT_NEAR(found.GetSum() / count, reference->GetMean(), 1e-14 * std::sqrt(meanSquare));
  EXPECT_NEAR(found.GetMean(), reference->GetMean(), 1e-14 * std::sqrt(meanSquare));
  EXPECT_NEAR(found.GetVariance(), reference->GetVariance(), 1e-14 * meanSquare);
  EXPECT_EQ(found.GetSigma(), std::sqrt(found.GetVariance()));
}

using GPUStatistics = GPUTest;

TEST_F(GPUStatistics, AreITKsWholeAndStreamed)
{
  for (const unsigned int divisions : { 1, 5 })
  {
    ExpectStatisticsOfITK<Bytes2D>(RealImage<Bytes2D>(), divisions);
    ExpectStatisticsOfITK<Shorts3D>(NoiseImage<Shorts3D>(), divisions);
    ExpectStatisticsOfITK<Float3D>(NoiseImage<Float3D>(), divisions);
    const auto wide = Dice(1).Image<Wide2D>(SmallSize<2>(), { ~std::uint64_t{ 2 } });
    wide->GetBufferPointer()[77] = (std::uint64_t{ 1 } << 60U) + 1;
    ExpectStatisticsOfITK<Wide2D>(wide, divisions);
  }
}

TEST_F(GPUStatistics, HaveTheSameBitsInPiecesAndLeaveNaNOutOfTheExtremes)
{
  const auto image = NoiseImage<Float3D>();
  const auto filter = NewFilter<itk::CudaStatisticsImageFilter<Float3D>>(image);
  const auto results = [&filter] {
    filter->Update();
    return std::tuple(filter->GetMinimum(), filter->GetMaximum(), filter->GetSum(), filter->GetVariance());
  };
  const auto        whole = results();
  const MemoryLimit limit(30'000);
  EXPECT_EQ(results(), whole);
  image->GetBufferPointer()[0] = NAN;
  const auto [least, greatest, sum, variance] = results();
  EXPECT_EQ(std::pair(least, greatest), std::pair(std::get<0>(whole), std::get<1>(whole)));
  EXPECT_TRUE(std::isnan(sum) && std::isnan(variance));
}

TEST_F(GPUStatistics, MergeTheDivisionsThatRanOnTheCPU)
{
  const auto image = NoiseImage<Float3D>();
  const auto filter = NewFilter<itk::CudaStatisticsImageFilter<Float3D>>(image);
  filter->Update();
  const auto expected = std::tuple(filter->GetMinimum(), filter->GetMaximum(), filter->GetVariance());
  filter->SetNumberOfStreamDivisions(4);
  filter->AddObserver(itk::ProgressEvent(),
                      [&filter](const auto &) { filter->SetGPUEnabled(filter->GetProgress() < 0.5F); });
  cuda::ResetStatistics();
  filter->Update();
  EXPECT_GT(cuda::GetStatistics().bytesUploaded, 0U);
  EXPECT_FALSE(filter->GetRanOnGPU());
  EXPECT_EQ(std::pair(filter->GetMinimum(), filter->GetMaximum()),
            std::pair(std::get<0>(expected), std::get<1>(expected)));
  EXPECT_NEAR(filter->GetVariance() / std::get<2>(expected), 1, 1e-14);
}

TEST(Statistics, RunITKsCodeWhenTheGPUIsOff)
{
  const auto image = NoiseImage<Float3D>();
  const auto reference = NewReference<itk::CudaStatisticsImageFilter<Float3D>>(image);
  const auto filter = NewFilter<itk::CudaStatisticsImageFilter<Float3D>>(image);
  filter->GPUEnabledOff();
  filter->SetNumberOfStreamDivisions(3);
  reference->Update();
  filter->Update();
  EXPECT_EQ(filter->GetMinimum(), reference->GetMinimum());
  EXPECT_NEAR(filter->GetVariance() / reference->GetVariance(), 1, 1e-14);
}

/** A threshold that leaves its output on the device for the filter under test. */
class GPUChainToNumbers : public GPUTest
{
protected:
  using Threshold = itk::CudaBinaryThresholdImageFilter<Float3D, Bytes3D>;

  void
  SetUp() override
  {
    GPUTest::SetUp();
    if (!IsSkipped() && !HasFailure())
    {
      m_Source->SetLowerThreshold(900);
      m_Expected = &UpdateOnGPU(*m_Source);
      m_Expected->DisconnectPipeline();
      m_Source->ReleaseDataFlagOn();
      cuda::ResetStatistics();
    }
  }

  void
  TearDown() override
  {
    itk::DataObject::GlobalReleaseDataFlagOff();
    GPUTest::TearDown();
  }

  void
  ExpectBytesOfAPixel(std::uint64_t up, std::uint64_t down) const
  {
    const std::size_t pixels = SamplesOf(*m_Expected).count;
    EXPECT_EQ(cuda::GetStatistics().bytesUploaded / pixels, up);
    EXPECT_EQ(cuda::GetStatistics().bytesDownloaded / pixels, down);
  }

  Threshold::Pointer m_Source = NewFilter<Threshold>(NoiseImage<Float3D>());
  Bytes3D::Pointer   m_Expected;
};

TEST_F(GPUChainToNumbers, ASinkReadsTheDeviceAndLeavesWhatITKWouldKeep)
{
  const auto sink = NewFilter<itk::CudaMinimumMaximumImageFilter<Bytes3D>>(m_Source->GetOutput());
  sink->OnlyInChainsOn();
  sink->Update();
  EXPECT_TRUE(sink->GetRanOnGPU());
  EXPECT_EQ(sink->GetMaximum(), 255);
  ExpectBytesOfAPixel(sizeof(float), 1);
  EXPECT_TRUE(IsIdentical(SamplesOf(*m_Source->GetOutput()), SamplesOf(*m_Expected)));

  sink->Update();
  EXPECT_FALSE(sink->GetRanOnGPU());
  EXPECT_EQ(sink->GetMaximum(), 255);
}

TEST_F(GPUChainToNumbers, ASinkDownloadsNoImageThatITKWouldRelease)
{
  const auto sink = NewFilter<itk::CudaMinimumMaximumImageFilter<Bytes3D>>(m_Source->GetOutput());
  itk::DataObject::GlobalReleaseDataFlagOn();
  sink->Update();
  EXPECT_EQ(sink->GetMaximum(), 255);
  ExpectBytesOfAPixel(sizeof(float), 0);
}

TEST_F(GPUChainToNumbers, AGraftedOutputHasTheInputsPixels)
{
  const auto filter = NewFilter<itk::CudaHausdorffDistanceImageFilter<Bytes3D, Bytes3D>>(m_Source->GetOutput());
  filter->SetInput2(m_Expected);
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(*m_Expected)));
  EXPECT_EQ(filter->GetHausdorffDistance(), 0);
  ExpectBytesOfAPixel(sizeof(float) + 1, 1);

  const auto next = NewFilter<itk::CudaCastImageFilter<Bytes3D, Float3D>>(filter->GetOutput());
  filter->ReleaseDataFlagOn();
  filter->Modified();
  cuda::ResetStatistics();
  const Samples found = SamplesOf(UpdateOnGPU(*next));
  EXPECT_EQ(RelativeError(found, SamplesOf(*m_Expected)), 0);
  ExpectBytesOfAPixel(sizeof(float) + 1, sizeof(float));
}

class GPUOtsu : public GPUTest
{
protected:
  template <typename TImage>
  using Otsu = itk::CudaOtsuThresholdImageFilter<TImage, Rebind<TImage, std::uint8_t>>;

  template <typename TImage, typename TConfigure = Defaults>
  static void
  ExpectEqualsITK(const TImage * image, const TConfigure & configure = {})
  {
    const auto reference = NewReference<Otsu<TImage>>(image);
    const auto filter = NewFilter<Otsu<TImage>>(image);
    configure(*reference);
    configure(*filter);
    reference->Update();
    EXPECT_TRUE(HasPixelsOf(UpdateOnGPU(*filter), *reference->GetOutput()));
    EXPECT_EQ(static_cast<const typename Otsu<TImage>::CPUFilterType &>(*filter).GetThreshold(),
              reference->GetThreshold());
  }

  template <typename TImage>
  static void
  ExpectEqualsITKForSeeds(const std::vector<double> & scales, double offset)
  {
    for (unsigned int seed = 0; seed < 40 && !HasFailure(); ++seed)
    {
      SCOPED_TRACE("seed " + std::to_string(seed));
      Dice         dice(seed);
      const auto   size = dice.Size<TImage::ImageDimension>();
      const auto   image = EmptyImage<TImage>(size);
      const double low = dice.Flip() ? offset : 0;
      FillWithNoise(SamplesOf(*image), low, low + dice.OneOf(scales), seed);
      const auto mask = dice.Image<Rebind<TImage, std::uint8_t>>(size, { 255, 0, 1 });
      mask->GetBufferPointer()[0] = 255;
      ExpectEqualsITK<TImage>(image, [&mask, dice](auto & filter) {
        Dice same = dice;
        filter.SetMaskImage(same.Flip() ? mask : nullptr);
        filter.SetMaskOutput(same.Flip());
        filter.SetNumberOfHistogramBins(same.OneOf<int>({ 2, 7, 128, 256, 256, 10'000 }));
        filter.SetReturnBinMidpoint(same.Flip());
        filter.SetAutoMinimumMaximum(cuda::IsReal<typename TImage::PixelType> || same.Flip());
        filter.SetInsideValue(3);
        filter.SetOutsideValue(200);
      });
    }
  }
};

TEST_F(GPUOtsu, IsITKsForAnyBinsAndMask)
{
  ExpectEqualsITKForSeeds<Bytes2D>({ 0, 3, 150 }, 100);
  ExpectEqualsITKForSeeds<Shorts3D>({ 0, 5, 300, 30'000 }, -1024);
  ExpectEqualsITKForSeeds<Float3D>({ 0, 1e-2, 1, 1e9 }, -1000);
}

TEST_F(GPUOtsu, IsITKsOnScansInPiecesAndForAPart)
{
  ExpectEqualsITK<Bytes2D>(RealImage<Bytes2D>());
  ExpectEqualsITK<Float3D>(RealImage<Float3D>(), [](auto & filter) { RequestPart(filter); });
  ExpectMatchesITK<Otsu<Shorts3D>>(RealImage<Shorts3D>(), Exact);
  const auto nothing = Dice(0).Image<Bytes3D>(SmallSize<3>(), { 1 });
  ExpectEqualsITK<Shorts3D>(NoiseImage<Shorts3D>(), [&nothing](auto & filter) { filter.SetMaskImage(nothing); });
}

TEST_F(GPUOtsu, CountsOnlyFinitePixels)
{
  const auto image = RealImage<Float3D>();
  const auto filter = NewFilter<Otsu<Float3D>>(image);
  filter->Update();
  const float expected = filter->GetThreshold();
  std::copy_n(std::array{ NAN, HUGE_VALF, -HUGE_VALF }.begin(), 3, image->GetBufferPointer());
  image->Modified();
  const std::uint8_t * output = UpdateOnGPU(*filter).GetBufferPointer();
  EXPECT_EQ(filter->GetThreshold(), expected);
  EXPECT_EQ(std::vector(output, output + 4), std::vector<std::uint8_t>({ 0, 0, 0, 255 }));
}
} // namespace
} // namespace test
