// SPDX-License-Identifier: Apache-2.0
#include "factory/DistanceEntries.h"
#include "support/Masks.h"
#include "support/Scans.h"

namespace test
{
namespace
{
template <typename TImage, typename TReal = float>
using DistanceMap = itk::CudaSignedMaurerDistanceMapImageFilter<TImage, Rebind<TImage, TReal>>;
using Hausdorff = itk::CudaHausdorffDistanceImageFilter<Shorts3D, Shorts3D>;

class Distances : public MaskTest
{
protected:
  template <typename TFilter>
  static void
  ExpectMapEqualsITK(Dice & dice)
  {
    using Input = typename TFilter::InputImageType;
    const auto input = dice.Image<Input>(dice.Size<Input::ImageDimension>(), { 0, 0, 1, 2 });
    ExpectEqualsITK<TFilter>(input, [options = dice.From(0, 15)](auto & filter) {
      filter.SetSquaredDistance((options & 1) != 0);
      filter.SetInsideIsPositive((options & 2) != 0);
      filter.SetUseImageSpacing((options & 4) != 0);
      filter.SetBackgroundValue(options >> 3);
    });
  }

  /** Returns the Hausdorff distance and the average one. */
  static std::pair<double, double>
  Compare(const Shorts3D * first, const Shorts3D * second)
  {
    if (GetParam())
    {
      const auto filter = NewFilter<Hausdorff>(first);
      filter->SetInput2(second);
      EXPECT_EQ(UpdateOnGPU(*filter).GetBufferPointer(), first->GetBufferPointer());
      const Hausdorff::CPUFilterType & asITKs = *filter;
      return { asITKs.GetHausdorffDistance(), asITKs.GetAverageHausdorffDistance() };
    }
    cuda::HausdorffResult found{};
    cuda::detail::Run(OnHost(), { cuda::detail::GridOf(*first).spacing }, VolumeOf(*first), VolumeOf(*second), &found);
    const auto meanOf = [](const cuda::DirectedDistances & all) { return all.sum / static_cast<double>(all.count); };
    return { std::max(found[0].greatest, found[1].greatest), (meanOf(found[0]) + meanOf(found[1])) / 2 };
  }
};

TEST_P(Distances, MapHasITKsBits)
{
  ForSeeds(60, [](Dice & dice) {
    ExpectMapEqualsITK<DistanceMap<Bytes2D>>(dice);
    ExpectMapEqualsITK<DistanceMap<Shorts3D>>(dice);
    ExpectMapEqualsITK<DistanceMap<itk::Image<double, 3>, double>>(dice);
  });
}

TEST_P(Distances, LongLinesHaveITKsBits)
{
  for (const cuda::Extent & extent : { cuda::Extent{ 700, 9, 4 }, { 9, 700, 4 }, { 9, 4, 700 } })
  {
    for (const double density : { 0.0005, 0.02 })
    {
      ExpectEqualsITK<DistanceMap<Shorts3D>>(
        ImageOf<Shorts3D>(patterns::Noise(extent, density), itk::MakeSize(extent[0], extent[1], extent[2])));
    }
  }
}

TEST_P(Distances, HausdorffEqualsITK)
{
  ForSeeds(20, [](Dice & dice) {
    const auto size = dice.Size<3>();
    const auto first = dice.Image<Shorts3D>(size, { 0, 0, 1 });
    const auto second = dice.Image<Shorts3D>(size, { 0, -3 });
    first->GetBufferPointer()[0] = 1;
    second->SetPixel(CenterOf(*second), 1);
    const auto reference = NewReference<Hausdorff>(first);
    reference->SetInput2(second);
    reference->Update();
    const auto [greatest, average] = Compare(first, second);
    EXPECT_EQ(greatest, reference->GetHausdorffDistance());
    EXPECT_NEAR(average, reference->GetAverageHausdorffDistance(), 1e-13 * average);
  });
}

INSTANTIATE_ON_BOTH_PATHS(Distances);

/** The distance from a pixel to the nearest of the others, by trying them all. */
double
LeastDistance(const Shorts3D & image, const itk::Index<3> & from, const std::vector<itk::Index<3>> & others)
{
  double least = HUGE_VAL;
  for (const auto & other : others)
  {
    const auto along = [&](unsigned int axis) {
      return static_cast<double>(other[axis] - from[axis]) * image.GetSpacing()[axis];
    };
    least = std::min(least, std::hypot(along(0), along(1), along(2)));
  }
  return least;
}

template <typename TTest>
std::vector<itk::Index<3>>
PixelsWhere(const Shorts3D & image, const TTest & test)
{
  std::vector<itk::Index<3>> found;
  for (std::size_t i = 0; i < SamplesOf(image).count; ++i)
  {
    if (const auto index = image.ComputeIndex(static_cast<itk::OffsetValueType>(i)); test(index))
    {
      found.push_back(index);
    }
  }
  return found;
}

void
ExpectDistance(double found, double truth)
{
  EXPECT_TRUE(found == truth || std::abs(found - truth) <= 3e-7 * truth) << found << " is not " << truth;
}

TEST(TrueDistances, AreThoseToTheNearestPixel)
{
  for (unsigned int seed = 0; seed < 12; ++seed)
  {
    Dice                        dice(seed);
    const auto                  mask = dice.Image<Shorts3D>({ { 35, 6, 4 } }, { 0, static_cast<short>(seed > 1) });
    const auto                  output = EmptyImage<Float3D>(mask->GetBufferedRegion().GetSize());
    cuda::DistanceMapParameters parameters{ cuda::detail::GridOf(*mask).spacing };
    parameters.target = seed % 2 == 0 ? cuda::DistanceTo::Inside : cuda::DistanceTo::Outside;
    parameters.exact = true;
    cuda::detail::Run(OnHost(), parameters, VolumeOf(*mask), VolumeOf(*output));
    const auto target =
      PixelsWhere(*mask, [&](const auto & index) { return (mask->GetPixel(index) != 0) == (seed % 2 == 0); });
    for (const auto & index : PixelsWhere(*mask, [](const auto &) { return true; }))
    {
      ExpectDistance(output->GetPixel(index), LeastDistance(*mask, index, target));
    }
  }
}

TEST(TrueDistances, LeadFromOneSurfaceToTheOther)
{
  const auto surfaceOf = [](const Shorts3D & image) {
    return PixelsWhere(image, [&image](const itk::Index<3> & index) {
      bool isOpen = false;
      for (int side = 0; side < 6; ++side)
      {
        auto beside = index;
        beside[side / 2] += side % 2 * 2 - 1;
        isOpen = isOpen || !image.GetBufferedRegion().IsInside(beside) || image.GetPixel(beside) != 2;
      }
      return isOpen && image.GetPixel(index) == 2;
    });
  };
  for (unsigned int seed = 0; seed < 8; ++seed)
  {
    Dice                                  dice(seed);
    const auto                            first = dice.Image<Shorts3D>({ { 34, 7, 5 } }, { 2, 2, 1 });
    const auto                            second = dice.Image<Shorts3D>({ { 34, 7, 5 } }, { 0, 2 });
    const cuda::detail::SurfaceParameters parameters{
      3, cuda::detail::GridOf(*first).spacing, cuda::PixelSet::Only(2), VolumeOf(*first).box
    };
    const auto [forth, back] = FindSurfaceDistances(OnHost(), parameters, VolumeOf(*first), VolumeOf(*second));
    const auto from = surfaceOf(*first);
    const auto to = surfaceOf(*second);
    ASSERT_EQ(forth.size(), from.size());
    ASSERT_EQ(back.size(), to.size());
    for (std::size_t i = 0; i < from.size(); ++i)
    {
      ExpectDistance(forth[i], LeastDistance(*first, from[i], to));
    }
  }
}

using GPUDistances = GPUTest;

TEST_F(GPUDistances, MapOfAScanHasITKsBitsWhateverPartIsAskedFor)
{
  const auto mask = RealImage<Shorts3D>();
  std::for_each_n(mask->GetBufferPointer(), SamplesOf(*mask).count, [](auto & pixel) { pixel /= 120; });
  const auto reference = NewReference<DistanceMap<Shorts3D>>(mask);
  reference->Update();
  const auto filter = NewFilter<DistanceMap<Shorts3D>>(mask);
  RequestPart(*filter);
  EXPECT_TRUE(HasPixelsOf(UpdateOnGPU(*filter), *reference->GetOutput()));
}

TEST_F(GPUDistances, HausdorffOfAnEmptyImageIsAnError)
{
  const auto empty = EmptyImage<Shorts3D>(SmallSize<3>());
  empty->FillBuffer(0);
  const auto filter = NewFilter<Hausdorff>(NoiseImage<Shorts3D>());
  filter->SetInput2(empty);
  EXPECT_TRUE(Throws("second image are 0", [&] { filter->Update(); }));
}
} // namespace
} // namespace test
