// SPDX-License-Identifier: Apache-2.0
#include "factory/ComponentEntries.h"
#include "support/Masks.h"
#include "support/Scans.h"

namespace test
{
namespace
{
template <typename TImage, typename TLabel = std::uint32_t>
using Labeller = itk::CudaConnectedComponentImageFilter<TImage, Rebind<TImage, TLabel>>;

std::vector<patterns::Mask>
Winding(const cuda::Extent & size)
{
  return { patterns::Noise(size, patterns::FacePercolation),
           patterns::Noise(size, patterns::FullPercolation),
           patterns::Noise(size, 1 - patterns::FacePercolation),
           patterns::Checkerboard(size),
           patterns::Spiral(size) };
}

class Components : public MaskTest
{
protected:
  template <typename TImage>
  static void
  ExpectAllEqualITK(const TImage * input, bool isFull, Dice & dice)
  {
    const auto connect = [isFull](auto & filter) { filter.SetFullyConnected(isFull); };
    ExpectEqualsITK<Labeller<TImage>>(input, connect);
    ExpectEqualsITK<Labeller<TImage, itk::SizeValueType>>(input, [&, background = dice.From(0, 3)](auto & filter) {
      connect(filter);
      filter.SetBackgroundValue(background);
    });
    ExpectEqualsITK<itk::CudaBinaryFillholeImageFilter<TImage>>(input, [&, label = dice.From(0, 1)](auto & filter) {
      connect(filter);
      filter.SetForegroundValue(label);
    });
    std::vector<typename TImage::IndexType> seeds(dice.OneOf<int>({ 0, 1, 3, 300 }));
    for (auto & seed : seeds)
    {
      seed = input->ComputeIndex(dice.From(0, static_cast<int>(SamplesOf(*input).count) - 1));
      seed[0] += dice.From(-1, 1);
    }
    ExpectEqualsITK<itk::CudaConnectedThresholdImageFilter<TImage, TImage>>(
      input, [&, upper = dice.From(0, 2)](auto & filter) {
        using Connectivity = itk::ConnectedThresholdImageFilterEnums::Connectivity;
        filter.SetConnectivity(isFull ? Connectivity::FullConnectivity : Connectivity::FaceConnectivity);
        filter.SetLower(1);
        filter.SetUpper(upper);
        filter.SetReplaceValue(9);
        std::for_each(seeds.begin(), seeds.end(), [&filter](const auto & seed) { filter.AddSeed(seed); });
      });
  }

  template <typename TImage>
  static void
  ExpectExtremaEqualITK(const TImage * input, Dice & dice)
  {
    const bool isFull = dice.Flip();
    const bool marksFlat = dice.Flip();
    ExpectEqualsITK<itk::CudaRegionalMaximaImageFilter<TImage, TImage>>(input, [&](auto & filter) {
      filter.SetFullyConnected(isFull);
      filter.SetFlatIsMaxima(marksFlat);
    });
    ExpectEqualsITK<itk::CudaRegionalMinimaImageFilter<TImage, TImage>>(input, [&](auto & filter) {
      filter.SetFullyConnected(isFull);
      filter.SetFlatIsMinima(marksFlat);
      filter.SetBackgroundValue(2);
    });
  }
};

TEST_P(Components, RandomMasksEqualITK)
{
  ForSeeds(40, [](Dice & dice) {
    ExpectAllEqualITK<Bytes2D>(dice.Image<Bytes2D>(dice.Size<2>(), { 0, 0, 1, 1, 2 }), dice.Flip(), dice);
    ExpectAllEqualITK<Shorts3D>(dice.Image<Shorts3D>(dice.Size<3>(), { 0, 0, 0, 0, 1, 1, -2 }), dice.Flip(), dice);
  });
}

TEST_P(Components, WindingMasksEqualITK)
{
  const cuda::Extent extent{ 67, 20, 11 };
  const auto         size = itk::MakeSize(extent[0], extent[1], extent[2]);
  Dice               dice(1);
  for (const patterns::Mask & mask : Winding(extent))
  {
    ExpectAllEqualITK<Shorts3D>(ImageOf<Shorts3D>(mask, size), false, dice);
    ExpectAllEqualITK<Shorts3D>(ImageOf<Shorts3D>(mask, size), true, dice);
  }
}

TEST_P(Components, RegionalExtremaEqualITK)
{
  constexpr float Most = std::numeric_limits<float>::max();
  ForSeeds(50, [](Dice & dice) {
    ExpectExtremaEqualITK<Bytes2D>(dice.Image<Bytes2D>(dice.Size<2>(), { 0, 1, 7, 255 }), dice);
    ExpectExtremaEqualITK<Shorts3D>(dice.Image<Shorts3D>(dice.Size<3>(), { -3, 0, 5 }), dice);
    ExpectExtremaEqualITK<Float2D>(
      dice.Image<Float2D>(dice.Size<2>(), { 1, 2, 2, 3, NAN, Most, -Most, INFINITY, -INFINITY }), dice);
  });
  ForSeeds(8, [](Dice & dice) {
    ExpectExtremaEqualITK<Float2D>(
      dice.Image<Float2D>(dice.Size<2>(), { dice.OneOf<float>({ 4, Most, -Most, -INFINITY }) }), dice);
  });
}

INSTANTIATE_ON_BOTH_PATHS(Components);

using GPUComponents = GPUTest;

// ITK would take minutes for these, so the reference is the same steps on one thread.
TEST_F(GPUComponents, ThreadsThatRaceForRootsFindTheSameLabels)
{
  for (const patterns::Mask & mask : Winding({ 201, 150, 60 }))
  {
    const auto input = ImageOf<Bytes3D>(mask, { { 201, 150, 60 } });
    const auto expected = EmptyImage<Rebind<Bytes3D, std::uint32_t>>({ { 201, 150, 60 } });
    const auto filter = NewFilter<Labeller<Bytes3D>>(input);
    for (const bool isFull : { false, true })
    {
      cuda::detail::Run(OnHost(), cuda::ConnectedComponentParameters{ isFull }, VolumeOf(*input), VolumeOf(*expected));
      filter->SetFullyConnected(isFull);
      EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(*expected)));
    }
  }
}

TEST_F(GPUComponents, MaskAndCountAreITKsThroughItsOwnClass)
{
  const auto scan = RealImage<Shorts3D>();
  const auto mask = RealImage<Shorts3D>();
  std::for_each_n(mask->GetBufferPointer(), SamplesOf(*mask).count, [](auto & pixel) { pixel /= 90; });
  const auto reference = NewReference<Labeller<Shorts3D>>(scan);
  const auto filter = NewFilter<Labeller<Shorts3D>>(scan);
  reference->SetMaskImage(mask);
  filter->SetMaskImage(mask);
  reference->Update();
  EXPECT_TRUE(HasPixelsOf(UpdateOnGPU(*filter), *reference->GetOutput()));
  const Labeller<Shorts3D>::CPUFilterType & asITKs = *filter;
  EXPECT_EQ(asITKs.GetObjectCount(), reference->GetObjectCount());
  EXPECT_GT(asITKs.GetObjectCount(), 100U);

  filter->SetMaskImage(nullptr);
  reference->SetMaskImage(nullptr);
  filter->GPUEnabledOff();
  filter->Update();
  reference->Update();
  EXPECT_EQ(asITKs.GetObjectCount(), reference->GetObjectCount());
}

TEST_F(GPUComponents, TooManyLabelsAreAnError)
{
  const auto labelRow = [](std::int64_t length) {
    const auto filter = NewFilter<Labeller<Bytes2D, std::uint16_t>>(
      ImageOf<Bytes2D>(patterns::Checkerboard({ length, 1, 1 }), itk::MakeSize(length, 1)));
    filter->Update();
    return filter->GetObjectCount();
  };
  EXPECT_EQ(labelRow(2 * 65535), 65535U);
  EXPECT_TRUE(Throws("65536 objects, but the output's pixel type holds only 65535", [&] { labelRow(2 * 65536); }));
}

TEST_F(GPUComponents, AnImageThatDoesNotFitRunsOnTheCPU)
{
  const auto        input = RealImage<Shorts3D>();
  const auto        filter = NewFilter<Labeller<Shorts3D>>(input);
  const MemoryLimit limit(SamplesOf(*input).count * 4);
  EXPECT_TRUE(Throws("the GPU cannot take the work", [&] { filter->Update(); }));
  const MemoryLimit enough(SamplesOf(*input).count * 9);
  UpdateOnGPU(*filter);
}
} // namespace
} // namespace test
