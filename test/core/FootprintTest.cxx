// SPDX-License-Identifier: Apache-2.0
#include "core/execution/JobPlan.h"
#include "support/GPUTest.h"

#include <random>

namespace test
{
namespace
{
using namespace cuda::detail;
using cuda::Box;
using cuda::Extent;

TEST(Footprint, HoldsWhatARegionReadsAndNoMoreThanItsBound)
{
  std::mt19937 random(24);
  const auto   real = [&random](double most) { return std::uniform_real_distribution(-most, most)(random); };
  const auto   whole = [&random](int least, int most) { return std::uniform_int_distribution(least, most)(random); };
  const Box    buffer{ { -20, 3, 0 }, { 90, 70, 50 } };
  for (int trial = 0; trial < 2000; ++trial)
  {
    Footprint footprint;
    Box       region{};
    Extent    pixel{};
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      footprint.perIndex[axis] = { real(2), real(2), real(2) };
      footprint.first[axis] = real(60);
      footprint.reach[axis] = std::abs(real(4));
      region.start[axis] = whole(-10, 10);
      region.size[axis] = whole(1, 9);
      pixel[axis] = region.start[axis] + whole(0, 1) * (region.size[axis] - 1);
    }
    const Box    box = footprint.Of(region, buffer);
    const Extent most = footprint.MostFor(region.size, buffer.size);
    ASSERT_TRUE(buffer.Contains(box));
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      double at = footprint.first[axis];
      for (unsigned int along = 0; along < 3; ++along)
      {
        at += footprint.perIndex[axis][along] * static_cast<double>(pixel[along]);
      }
      // A point outside reads around the nearest edge.
      at = Clamp(at, static_cast<double>(buffer.start[axis]), static_cast<double>(buffer.End(axis) - 1));
      for (const double read : { std::ceil(at - footprint.reach[axis]), std::floor(at + footprint.reach[axis]) })
      {
        const auto index = Clamp(static_cast<std::int64_t>(read), buffer.start[axis], buffer.End(axis) - 1);
        ASSERT_TRUE(index >= box.start[axis] && index < box.End(axis)) << trial;
      }
      ASSERT_LE(box.size[axis], most[axis]) << trial;
    }
  }
}

TEST(Footprint, IsTheWholeAxisWhereItIsNotFinite)
{
  const Box       buffer{ {}, { 90, 70, 50 } };
  const Footprint footprint{ cuda::Identity<double, 3>(), { NAN, 0, 0 }, { 0, HUGE_VAL, 0 } };
  const Box       box = footprint.Of({ { 5, 5, 5 }, { 2, 2, 2 } }, buffer);
  EXPECT_EQ(box.size, (Extent{ 90, 70, 2 }));
  EXPECT_TRUE((Box{ box.start, footprint.MostFor({ 2, 2, 2 }, buffer.size) }).Contains(box));
}

TEST(Footprint, CutsATurnedVolumeIntoPiecesThatReadLittleTwice)
{
  // Plans never touch the pixels.
  const Volume volume{ nullptr, { {}, { 2000, 2000, 2000 } }, { cuda::ScalarTypeOf<float> } };
  Job          job({ volume }, { volume });
  job.footprints = { { { { { 0.96, -0.29, 0 }, { 0.29, 0.94, -0.15 }, { 0.04, 0.14, 0.99 } } }, {}, { 2, 2, 2 } } };
  constexpr std::size_t Budget = std::size_t{ 4 } << 30;
  const JobPlan         plan = PlanJob(job, 16, Budget);
  EXPECT_LE(plan.storage.bytes * plan.lanes, Budget);
  std::int64_t read = 0;
  for (const Box & piece : plan.pieces)
  {
    read += cuda::PixelCount(job.footprints[0].Of(piece, volume.box).size);
  }
  EXPECT_LE(read, 3 * cuda::PixelCount(volume.box.size));
}
} // namespace
} // namespace test
