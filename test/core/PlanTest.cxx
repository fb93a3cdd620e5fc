// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Convolution.h"
#include "CudaImageFeatures/Gradient.h"
#include "CudaImageFeatures/RecursiveGaussian.h"
#include "core/runtime/Environment.h"
#include "core/execution/JobPlan.h"
#include "core/median/RankMedian.h"
#include "support/GPUTest.h"

namespace test
{
namespace
{
using namespace cuda::detail;
using Gradient = cuda::GradientOperator<float, float, 3>;

constexpr DeviceLimits Limits{ 1 << 27, 512, 64 * 1024 };

/** Plans never touch the pixels, so any aligned address will do. */
std::vector<StencilSlab>
PlanGradient(const cuda::Extent & size, std::size_t misalignment = 0)
{
  alignas(512) static float pixels[128];
  return PlanStencil(
    DescribeStencil(Gradient(), { pixels + misalignment, size }, pixels, cuda::BoundaryKind::ZeroFlux, { {}, size }),
    Limits);
}

TEST(StencilPlan, SlabsCoverTheRegionWithinEveryLimit)
{
  for (const cuda::Extent & size : { cuda::Extent{ 2048, 2048, 1500 },
                                     { 3, 1, 9'000'000 },
                                     { 5, 3'000'000, 2 },
                                     { 1, 1, 1 },
                                     { 1'000'000'000, 1, 3 } })
  {
    std::int64_t pixels = 0;
    for (const StencilSlab & slab : PlanGradient(size))
    {
      pixels += cuda::PixelCount(Cast<std::int64_t>(slab.regionSize));
      EXPECT_LE(std::max(slab.blocks[1], slab.blocks[2]), 65535U);
      EXPECT_LE(slab.textureEnd - slab.textureBegin, Limits.textureTexels * TexelBytes);
      EXPECT_LE(slab.textureEnd, cuda::PixelCount(size) * 4);
      EXPECT_LE(slab.tile.sharedBytes, Limits.sharedBytes);
    }
    EXPECT_EQ(pixels, cuda::PixelCount(size));
  }
}

TEST(StencilPlan, WindowsNeedAlignedRows)
{
  EXPECT_TRUE(PlanGradient({ 512, 512, 512 })[0].usesWindows);
  EXPECT_FALSE(PlanGradient({ 511, 512, 512 })[0].usesWindows);
  const StencilSlab misaligned = PlanGradient({ 512, 512, 512 }, 4)[0];
  EXPECT_FALSE(misaligned.usesWindows);
  EXPECT_EQ(misaligned.textureBegin, 512 - 16) << "a texture never starts before the buffer";
}

TEST(StencilPlan, SmallDivisorIsExact)
{
  for (int divisor = 1; divisor < 4000; divisor += divisor / 8 + 1)
  {
    for (unsigned int value = 0; value < 20'000; ++value)
    {
      ASSERT_EQ(SmallDivisor::For(divisor).Divide(value), value / divisor);
    }
  }
}

TEST(Pieces, ShrinkToTheBudgetOrNameTheBytes)
{
  PieceRules rules{ { 512, 512, 512 }, { 1, 1, 1 }, { true, true, true }, [](const cuda::Extent & size) {
                     return cuda::PixelCount(size) * 16;
                   } };
  EXPECT_EQ(ChoosePieceSize(rules, 16 << 20, 1 << 30), (cuda::Extent{ 512, 256, 8 }));
  EXPECT_EQ(ChoosePieceSize(rules, 16 << 20, 1024), (cuda::Extent{ 64, 1, 1 }));
  rules.canCut = { false, false, true };
  EXPECT_TRUE(Throws<cuda::OutOfMemoryError>("4194304 bytes are needed and 1024 bytes are available",
                                             [&] { ChoosePieceSize(rules, 1, 1024); }));
}

TEST(Pieces, WholeRowsMergeIntoOneStrip)
{
  const auto strips = StripsOf({ { 0, 2, 1 }, { 10, 3, 4 } }, { {}, { 10, 8, 6 } }, 4);
  ASSERT_EQ(strips.size(), 1U);
  EXPECT_EQ(std::tie(strips[0].offset, strips[0].bytes, strips[0].pitch, strips[0].count),
            std::make_tuple(400U, 120U, 320U, 4U));
}

TEST(Launcher, NamesEachBadArgument)
{
  std::vector<float>                input(64);
  std::vector<Gradient::OutputType> output(64);
  const auto                        refuses = [](const char * text, const std::function<void()> & action) {
    EXPECT_TRUE(Throws<cuda::Error>(text, action));
  };
  const auto launch = [&](const float * data, const cuda::Extent & size) {
    cuda::LaunchStencil(Gradient(), { data, size }, output.data());
  };
  refuses("input pointer is null", [&] { launch(nullptr, { 4, 4, 4 }); });
  refuses("output pointer is null", [&] { cuda::LaunchStencil(Gradient(), { input.data(), { 4, 4, 4 } }, nullptr); });
  refuses("is empty", [&] { launch(input.data(), { 4, 0, 4 }); });
  refuses("is empty", [&] { launch(input.data(), { 4, -4, 4 }); });
  refuses("overflows", [&] { launch(input.data(), { 1 << 30, 1 << 30, 1 << 30 }); });
  refuses("overlap", [&] { launch(output[0].values, { 4, 4, 4 }); });
  refuses("components", [&] { cuda::LaunchStencil(Gradient(), { input.data(), { 4, 4, 2 }, 2 }, output.data()); });
  refuses("outside the input", [&] {
    cuda::LaunchStencil(
      Gradient(), { input.data(), { 4, 4, 4 } }, output.data(), nullptr, {}, cuda::Box{ { 1, 0, 0 }, { 4, 4, 4 } });
  });
  refuses("axis 1 is zero", [] { Gradient({ 1, 0, 1 }); });
  refuses("axis 2 is not finite", [] { Gradient({ 1, 1, NAN }); });
  refuses("odd number of taps", [] { cuda::ConvolutionOperator<float, float, 2>(0, { 1, 1 }); });
  refuses("Sigma must be greater than zero", [] { cuda::HessianRecursiveGaussian({ 3 }, 0); });
  const auto smoothing = cuda::SmoothingRecursiveGaussian({ 3 }, { 1, 1, 1 });
  refuses("scratch has 0 bytes", [&] {
    cuda::LaunchRecursiveGaussian<float>(smoothing, { input.data(), { 4, 4, 4 } }, input.data(), {});
  });
}

TEST(Environment, ParsesOrNamesTheVariable)
{
  EXPECT_TRUE(ParseSwitch("V", " ON\r"));
  EXPECT_FALSE(ParseSwitch("V", nullptr));
  EXPECT_FALSE(ParseSwitch("V", "0"));
  EXPECT_TRUE(Throws<cuda::Error>("V is \"2\"", [] { ParseSwitch("V", "2"); }));
  EXPECT_EQ(ParseMebibytes("V", "2048 "), std::size_t{ 2 } << 30);
  EXPECT_EQ(ParseMebibytes("V", ""), cuda::NoMemoryLimit);
  for (const char * text : { "2G", "-1", "0", "1.5", "99999999999999999999", "18446744073709551615" })
  {
    EXPECT_TRUE(Throws<cuda::Error>("V is", [text] { ParseMebibytes("V", text); })) << text;
  }
}

TEST(RankTile, HoldsEveryBoxInsideOneThatItHolds)
{
  for (int i = 0; i < 8 * 8 * 8; ++i)
  {
    EXPECT_TRUE(ChooseRankTile({ i % 8, i / 8 % 8, i / 64 }, { 100, 100, 1 + i % 3 })) << i;
  }
  EXPECT_TRUE(ChooseRankTile({ 15, 15, 0 }, { 100, 100, 1 }));
  EXPECT_FALSE(ChooseRankTile({ 8, 8, 8 }, { 100, 100, 100 }));
}

TEST(JobPlan, TakesFewerLanesWhereMostBytesArePinned)
{
  const Volume input{ nullptr, { {}, { 256, 256, 256 } }, { cuda::ScalarTypeOf<float> } };
  Volume       output{ nullptr, input.box, { cuda::ScalarTypeOf<float>, 3 } };
  EXPECT_EQ(PlanJob(Job({ input }, { output }), 16, cuda::NoMemoryLimit).lanes, 16);
  output.residence = Residence::PinnedHost;
  EXPECT_EQ(PlanJob(Job({ input }, { output }), 16, cuda::NoMemoryLimit).lanes, 4);
}

TEST(JobPlan, KeepsASmallJobWholeIfItAsksAndFits)
{
  const Volume volume{ nullptr, { {}, { 200, 200, 200 } }, { cuda::ScalarTypeOf<float> } };
  Job          job({ volume }, { volume });
  EXPECT_GT(PlanJob(job, 16, cuda::NoMemoryLimit).pieces.size(), 1U);
  job.wholeBytes = 2 * volume.Bytes();
  EXPECT_EQ(PlanJob(job, 16, cuda::NoMemoryLimit).pieces.size(), 1U);
  EXPECT_GT(PlanJob(job, 16, volume.Bytes()).pieces.size(), 1U);
}
} // namespace
} // namespace test
