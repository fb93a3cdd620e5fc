// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/LinePass.h"
#include "core/gaussian/Tuning.h"
#include "support/GPUTest.h"

namespace test
{
namespace
{
using namespace cuda::detail;
using namespace GaussianTuning;

std::vector<std::size_t>
FieldCounts(const cuda::GaussianProgram & program)
{
  std::vector<std::size_t> counts;
  for (const ScheduledPass & pass : MakeSchedule(program).passes)
  {
    counts.push_back(pass.fields.size());
  }
  return counts;
}

TEST(GaussianPlan, CompositesSharePasses)
{
  using Counts = std::vector<std::size_t>;
  EXPECT_EQ(FieldCounts(cuda::SmoothingRecursiveGaussian({ 3 }, { 1, 2, 3 })), (Counts{ 1, 1, 1 }));
  EXPECT_EQ(FieldCounts(cuda::GradientRecursiveGaussian({ 3 }, { 1, 2, 3 })), (Counts{ 3, 3, 3 }));
  EXPECT_EQ(FieldCounts(cuda::HessianRecursiveGaussian({ 3 }, 8)), (Counts{ 4, 6, 6 }));
  EXPECT_EQ(FieldCounts(cuda::HessianRecursiveGaussian({ 3 }, 9)), (Counts{ 5, 6, 6 }));
}

TEST(GaussianPlan, ScratchIsAtMostSixFloatsAVoxel)
{
  for (const cuda::Extent & size :
       { cuda::Extent{ 512, 512, 512 }, { 513, 513, 513 }, { 129, 217, 181 }, { 2000, 2000, 7 }, { 40, 40, 40 } })
  {
    for (const double sigma : { 2, 20 })
    {
      EXPECT_LE(cuda::ScratchBytes(cuda::HessianRecursiveGaussian({ 3 }, sigma), size),
                cuda::PixelCount(size) * 6 * sizeof(float));
    }
  }
}

TEST(GaussianPlan, TilesCoverLinesOfAnyLengthAndSuitAT4)
{
  constexpr int T4SharedBytes = 64 * 1024;
  constexpr int T4Threads = 1024;
  static_assert(sizeof(LinePass<double>) < 4096 - 256, "The parameters of a kernel hold 4 KiB.");
  const auto expectSuits = [&](const TileShape & tile, int fields, const Policy & policy) {
    ASSERT_GE(tile.lines, 1);
    ASSERT_LE(fields * tile.threadsOfField, std::min(policy.mostThreads, T4Threads));
    ASSERT_LE(tile.sharedBytes, T4SharedBytes);
  };
  for (std::int64_t length = 4; length < 5000 && !HasFailure(); ++length)
  {
    SCOPED_TRACE(length);
    const Lines lines = LinesAlong(0, { length, 300, 300 }, 1);
    ASSERT_EQ(DivideUp<std::int64_t>(length, lines.segments * SegmentLength), lines.spans);
    for (const Policy & policy : { FloatColumns, MixedColumns, DoubleColumns })
    {
      expectSuits(ColumnTile(lines, policy), 1, policy);
    }
    expectSuits(RowTile(lines, 1, DoubleRows), 1, DoubleRows);
    for (const int fields : { 1, 2, 3, 6 })
    {
      expectSuits(RowTile(lines, fields, FloatRows), fields, FloatRows);
    }
  }
}

TEST(GaussianPlan, DivisorIsExact)
{
  for (const unsigned int divisor : { 1U, 2U, 3U, 7U, 511U, 512U, 65'537U, 1'000'000'007U, 0x7FFFFFFFU })
  {
    for (const unsigned int value : { 0U, divisor - 1, divisor, 123'456'789U, 0x7FFFFFFEU, 0x7FFFFFFFU })
    {
      EXPECT_EQ(Divisor(divisor).Divide(value),
                (cuda::Vec<int, 2>{ static_cast<int>(value / divisor), static_cast<int>(value % divisor) }));
    }
  }
}

TEST(GaussianPlan, RecursionsGiveBackTheirOrderAndGain)
{
  for (const double sigma : { 1e-6, 0.01, 0.330834, 0.661671, 2.0, 50.0, cuda::MaximumRecursiveSigma })
  {
    for (const int order : { 0, 1, 2 })
    {
      const Waves waves = WavesOf(cuda::RecursiveGaussian({ 2 }, sigma, 0, order, true).passes[0].fields[0].recursion);
      EXPECT_EQ(waves.order, order) << sigma;
      EXPECT_NEAR(static_cast<double>(waves.gain) / std::pow(sigma, order), 1, 1e-12) << sigma;
    }
  }
}

TEST(GaussianPlan, BadProgramsAreErrors)
{
  EXPECT_TRUE(Throws<cuda::Error>("at most 4096", [] { cuda::RecursiveGaussian({ 2 }, 1e7, 0, 0); }));
  EXPECT_TRUE(Throws<cuda::Error>("along axis 1", [] { cuda::HessianRecursiveGaussian({ 2, { 1, 1e-4, 1 } }, 1); }));
  const auto throwsOnceChanged = [](const char * text, const std::function<void(cuda::GaussianProgram &)> & change) {
    cuda::GaussianProgram program = cuda::GradientRecursiveGaussian({ 3 }, { 2, 2, 2 });
    change(program);
    return Throws<cuda::Error>(text, [&] { cuda::ScratchBytes(program, { 9, 9, 9 }); });
  };
  EXPECT_TRUE(throwsOnceChanged("no passes", [](auto & program) { program.passes.clear(); }));
  EXPECT_TRUE(throwsOnceChanged("do not fit", [](auto & program) { program.passes[1].fields[0].source = 5; }));
  EXPECT_TRUE(throwsOnceChanged("do not fit", [](auto & program) { program.passes[2].fields.pop_back(); }));
  EXPECT_TRUE(
    throwsOnceChanged("not Deriche's", [](auto & program) { program.passes[0].fields[0].recursion.causal[0] *= 2; }));
}
} // namespace
} // namespace test
