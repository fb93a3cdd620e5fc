// SPDX-License-Identifier: Apache-2.0
#include "itkCudaLabelStatisticsImageFilter.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "support/Masks.h"
#include "support/Scans.h"

#include <numeric>

namespace test
{
namespace
{
using Labels = MaskTest;
INSTANTIATE_ON_BOTH_PATHS(Labels);

constexpr std::uint64_t Huge = ~std::uint64_t{};

template <typename TInput, typename TOutput, typename TConfigure>
void
ExpectRelabelledAsByITK(bool onGPU, const TInput * input, const TConfigure & configure)
{
  const auto reference = NewFilter<itk::RelabelComponentImageFilter<TInput, TOutput>>(input);
  const auto filter = NewFilter<itk::CudaRelabelComponentImageFilter<TInput, TOutput>>(input);
  configure(*reference);
  configure(*filter);
  reference->InPlaceOff();
  reference->Update();
  const void * const buffer = input->GetBufferPointer();
  filter->SetGPUEnabled(onGPU);
  filter->Update();
  EXPECT_EQ(filter->GetRanOnGPU(), onGPU);
  EXPECT_EQ(filter->GetOutput()->GetBufferPointer() == buffer, filter->GetInPlace());
  ASSERT_EQ(filter->GetOutput()->GetBufferedRegion(), reference->GetOutput()->GetBufferedRegion());
  EXPECT_TRUE(HasPixelsOf(*filter->GetOutput(), *reference->GetOutput()));
  EXPECT_EQ(filter->GetNumberOfObjects(), reference->GetNumberOfObjects());
  EXPECT_EQ(filter->GetOriginalNumberOfObjects(), reference->GetOriginalNumberOfObjects());
  EXPECT_EQ(filter->GetSizeOfObjectsInPixels(), reference->GetSizeOfObjectsInPixels());
  EXPECT_EQ(filter->GetSizeOfObjectsInPhysicalUnits(), reference->GetSizeOfObjectsInPhysicalUnits());
  for (const unsigned char label : { 0, 1, 100 })
  {
    // ITK's getters of one size set off -Wsign-compare for signed labels.
    const bool exists = label > 0 && label <= reference->GetNumberOfObjects();
    EXPECT_EQ(filter->GetSizeOfObjectInPixels(label), exists ? reference->GetSizeOfObjectsInPixels()[label - 1] : 0);
    EXPECT_EQ(filter->GetSizeOfObjectInPhysicalUnits(label),
              exists ? reference->GetSizeOfObjectsInPhysicalUnits()[label - 1] : 0);
  }
}

TEST_P(Labels, RelabellingIsITKs)
{
  ForSeeds(40, [](Dice & dice) {
    const auto configure = [least = dice.OneOf<int>({ 0, 1, 5, 200 }), sorts = dice.Flip()](auto & filter) {
      filter.SetMinimumObjectSize(least);
      filter.SetSortByObjectSize(sorts);
    };
    ExpectRelabelledAsByITK<Shorts3D, Bytes3D>(
      GetParam(), dice.Image<Shorts3D>(dice.Size<3>(), { 0, -7, 3, 4, 32767, -32768 }), configure);
    ExpectRelabelledAsByITK<Wide2D, Wide2D>(GetParam(),
                                            dice.Image<Wide2D>(dice.Size<2>(), { 5, 0, Huge, Huge - 1, Huge / 2 }),
                                            [&, inPlace = dice.Flip()](auto & filter) {
                                              configure(filter);
                                              filter.SetInPlace(inPlace);
                                            });
  });
}

TEST_P(Labels, RelabellingTakesAPartAndManyLabels)
{
  const auto image = EmptyImage<Wide2D>({ { 401, 400 } });
  std::generate_n(
    image->GetBufferPointer(), 401 * 400, [random = std::mt19937_64(1)]() mutable { return random() % 200'000 * 977; });
  ExpectRelabelledAsByITK<Wide2D, Wide2D>(GetParam(), image, [](auto & filter) { RequestPart(filter); });
}

TEST_P(Labels, RelabellingRefusesMoreObjectsThanTheOutputHolds)
{
  const auto image = EmptyImage<Shorts3D>({ { 8, 8, 4 } });
  std::iota(image->GetBufferPointer(), image->GetBufferPointer() + 256, 0);
  const auto filter = NewFilter<itk::CudaRelabelComponentImageFilter<Shorts3D, Bytes3D>>(image);
  EXPECT_EQ(Run(*filter).GetBufferPointer()[255], 255);
  image->GetBufferPointer()[0] = 256;
  image->Modified();
  EXPECT_TRUE(Throws("objects", [&filter] { filter->Update(); }));
}

template <typename TImage, typename TLabels, typename TConfigure>
void
ExpectMeasuredAsByITK(bool onGPU, const TImage * image, const TLabels * labels, const TConfigure & configure)
{
  const auto reference = NewFilter<itk::LabelStatisticsImageFilter<TImage, TLabels>>(image);
  const auto filter = NewFilter<itk::CudaLabelStatisticsImageFilter<TImage, TLabels>>(image);
  reference->SetLabelInput(labels);
  filter->SetLabelInput(labels);
  configure(*reference);
  configure(*filter);
  filter->SetGPUEnabled(onGPU);
  reference->Update();
  filter->Update();
  EXPECT_EQ(filter->GetRanOnGPU(), onGPU);

  auto valid = reference->GetValidLabelValues();
  std::sort(valid.begin(), valid.end());
  ASSERT_EQ(filter->GetValidLabelValues(), valid);
  EXPECT_EQ(filter->GetNumberOfLabels(), valid.size());
  valid.push_back(99);
  for (const auto label : valid)
  {
    const auto exactOf = [label](const auto & of) {
      return std::tuple(of.HasLabel(label),
                        of.GetCount(label),
                        of.GetMinimum(label),
                        of.GetMaximum(label),
                        of.GetMedian(label),
                        of.GetBoundingBox(label),
                        of.GetRegion(label));
    };
    EXPECT_EQ(exactOf(*filter), exactOf(*reference)) << +label;
    const double scale = std::hypot(reference->GetMean(label), reference->GetSigma(label));
    EXPECT_NEAR(filter->GetMean(label), reference->GetMean(label), 1e-12 * scale);
    EXPECT_NEAR(filter->GetSum(label), reference->GetSum(label), 1e-12 * scale * reference->GetCount(label));
    EXPECT_NEAR(filter->GetVariance(label), reference->GetVariance(label), 1e-11 * scale * scale);
    EXPECT_NEAR(filter->GetSigma(label), reference->GetSigma(label), 1e-6 * scale);
    const auto histogram = reference->GetHistogram(label);
    ASSERT_EQ(filter->GetHistogram(label).IsNull(), histogram.IsNull());
    for (itk::SizeValueType bin = 0; histogram && bin < histogram->Size(); ++bin)
    {
      ASSERT_EQ(filter->GetHistogram(label)->GetFrequency(bin), histogram->GetFrequency(bin));
    }
  }
}

TEST_P(Labels, StatisticsAreITKs)
{
  ForSeeds(30, [](Dice & dice) {
    const auto configure = [divisions = dice.OneOf<int>({ 1, 1, 4 }),
                            bins = dice.OneOf<int>({ 0, 1, 20, 3000 })](auto & filter) {
      filter.SetNumberOfStreamDivisions(divisions);
      if (bins > 0)
      {
        filter.SetHistogramParameters(bins, -700.3, 200);
      }
    };
    const auto volume = dice.Image<Shorts3D>(dice.Size<3>(), { 0, -7, 3, 4, 32767, -32768 });
    ExpectMeasuredAsByITK<Float3D, Shorts3D>(
      GetParam(), NoiseImage<Float3D>(volume->GetBufferedRegion().GetSize()), volume, configure);
    const auto slice = dice.Image<Wide2D>(dice.Size<2>(), { 5, 0, Huge, Huge - 1, Huge / 2 });
    ExpectMeasuredAsByITK<Bytes2D, Wide2D>(
      GetParam(), NoiseImage<Bytes2D>(slice->GetBufferedRegion().GetSize()), slice, configure);
  });
}

TEST_P(Labels, NaNAndInfinityReachOnlyTheirOwnLabel)
{
  const auto image = NoiseImage<Float3D>();
  const auto labels = EmptyImage<Shorts3D>(SmallSize<3>());
  for (std::size_t i = 0; i < SamplesOf(*labels).count; ++i)
  {
    labels->GetBufferPointer()[i] = static_cast<short>(i % 3);
  }
  const auto filter = NewFilter<itk::CudaLabelStatisticsImageFilter<Float3D, Shorts3D>>(image);
  filter->SetLabelInput(labels);
  filter->SetGPUEnabled(GetParam());
  filter->SetNumberOfWorkUnits(1);
  filter->Update();
  const auto before = std::tuple(filter->GetMinimum(0), filter->GetVariance(2));
  image->GetBufferPointer()[0] = NAN;
  image->GetBufferPointer()[1] = HUGE_VALF;
  filter->Update();
  EXPECT_EQ(std::tuple(filter->GetMinimum(0), filter->GetVariance(2)), before);
  EXPECT_TRUE(std::isnan(filter->GetMean(0)) && std::isnan(filter->GetVariance(1)));
  EXPECT_EQ(std::pair(filter->GetMean(1), filter->GetMaximum(1)), std::pair(HUGE_VAL, HUGE_VAL));
}

using GPULabels = GPUTest;

TEST_F(GPULabels, NeedRoomForTheirTablesButNotForTheImages)
{
  const auto        scan = RealImage<Float3D>();
  const auto        labels = RealImage<Shorts3D>();
  const MemoryLimit limit(3'000'000);
  ExpectMeasuredAsByITK<Float3D, Shorts3D>(true, scan, labels, Defaults{});
  ExpectRelabelledAsByITK<Shorts3D, Bytes3D>(true, labels, Defaults{});
}

using GPULargeLabels = GPUTest;

TEST_F(GPULargeLabels, ACheckerboardHasSeventeenMillion)
{
  constexpr itk::SizeValueType Width = 8191;
  constexpr itk::SizeValueType Height = 4200;
  const auto                   labels = EmptyImage<Wide2D>({ { Width, Height } });
  constexpr itk::SizeValueType Objects = Width * Height / 2;
  for (itk::SizeValueType i = 0; i < 2 * Objects; ++i)
  {
    labels->GetBufferPointer()[i] = i % 2 * (Huge - i);
  }
  const auto relabel = NewFilter<itk::CudaRelabelComponentImageFilter<Wide2D, Wide2D>>(labels);
  const auto filter = NewFilter<itk::CudaLabelStatisticsImageFilter<Wide2D, Wide2D>>(relabel->GetOutput());
  filter->SetLabelInput(labels);
  filter->Update();
  EXPECT_TRUE(relabel->GetRanOnGPU() && filter->GetRanOnGPU());
  EXPECT_EQ(relabel->GetNumberOfObjects(), Objects);
  ASSERT_EQ(filter->GetNumberOfLabels(), Objects + 1);
  EXPECT_EQ(filter->GetCount(0), Objects);
  for (itk::SizeValueType rank = 0; rank <= Objects; rank += 101)
  {
    ASSERT_EQ(filter->GetSum(filter->GetValidLabelValues()[rank]), rank);
  }
}
} // namespace
} // namespace test
