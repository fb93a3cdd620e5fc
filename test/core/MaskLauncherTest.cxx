// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Components.h"
#include "CudaImageFeatures/Distance.h"
#include "CudaImageFeatures/Morphology.h"
#include "core/canny/Hysteresis.h"
#include "support/DeviceArray.h"
#include "support/GPUTest.h"
#include "support/MaskPatterns.h"

#include <numeric>

// The launchers of masks against results that are known without ITK.
namespace test
{
namespace
{
using namespace cuda;
constexpr Extent Size{ 301, 200, 41 };

template <typename TOutput, typename TParameters>
std::vector<TOutput>
Launched(const TParameters & parameters, const patterns::Mask & mask, const Extent & size = Size)
{
  const DeviceArray<std::uint8_t> input(mask);
  const DeviceArray<TOutput>      output(mask.size());
  const DeviceArray<char>         scratch(FilterScratchBytes<std::uint8_t, TOutput>(parameters, size));
  LaunchFilter(parameters, ImageView<const std::uint8_t>{ input.Data(), size }, output.Data(), scratch.AsScratch());
  return output.Get();
}

/** The pixels whose squared distance from the middle is from `least` to `most`. */
patterns::Mask
Shell(std::int64_t least, std::int64_t most)
{
  return patterns::Where(Size, [=](auto x, auto y, auto z) {
    const std::int64_t square = (x - 150) * (x - 150) + (y - 100) * (y - 100) + (z - 20) * (z - 20);
    return least <= square && square <= most;
  });
}

using GPUMaskLaunchers = GPUTest;

TEST_F(GPUMaskLaunchers, APointGrowsIntoABallAndBack)
{
  const auto ball = StructuringElement::Ball({ 17, 17, 17 });
  const auto grown = Shell(0, 17 * 18);
  EXPECT_TRUE(Launched<std::uint8_t>(BinaryMorphologyParameters{ BinaryOperation::Dilate, ball }, Shell(0, 0)) ==
              grown);
  EXPECT_TRUE(Launched<std::uint8_t>(BinaryMorphologyParameters{ BinaryOperation::Erode, ball }, grown) == Shell(0, 0));
  EXPECT_TRUE(Launched<std::uint8_t>(GreyMorphologyParameters{ GreyOperation::Dilate, ball }, Shell(0, 0)) == grown);
  EXPECT_TRUE(Launched<std::uint8_t>(FillHolesParameters{ 3 }, Shell(200, 17 * 18)) == grown);
}

TEST_F(GPUMaskLaunchers, ComponentsOfKnownPatterns)
{
  const patterns::Mask spiral = patterns::Spiral(Size);
  EXPECT_TRUE(Launched<std::uint8_t>(ConnectedComponentParameters{}, spiral) == spiral);
  EXPECT_TRUE(Launched<std::uint8_t>(ConnectedThresholdParameters{ {}, { { 0, 0, 40 } } }, spiral) == spiral);
  const patterns::Mask board = patterns::Checkerboard(Size);
  EXPECT_TRUE(Launched<std::uint8_t>(ConnectedComponentParameters{ true }, board) == board);

  const DeviceArray<std::uint8_t>     input(board);
  const DeviceArray<std::int64_t>     labels(board.size());
  const DeviceArray<std::uint32_t>    count(1);
  const ImageView<const std::uint8_t> view{ input.Data(), Size };
  const DeviceArray<char>             scratch(
    ScratchBytes(ConnectedComponentParameters{}, view, ImageView<std::int64_t>{ nullptr, Size }));
  LaunchConnectedComponents({}, view, labels.Data(), count.Data(), scratch.AsScratch());
  std::vector<std::int64_t> expected(board.size());
  std::int64_t              last = 0;
  std::transform(
    board.begin(), board.end(), expected.begin(), [&last](bool isInside) { return isInside ? ++last : 0; });
  EXPECT_TRUE(labels.Get() == expected);
  EXPECT_EQ(count.Get()[0], last);
}

TEST_F(GPUMaskLaunchers, DistancesFromAPointGiveBalls)
{
  DistanceMapParameters parameters;
  parameters.target = DistanceTo::Inside;
  parameters.squared = true;
  const auto     squares = Launched<float>(parameters, Shell(0, 0));
  patterns::Mask near(squares.size());
  std::transform(
    squares.begin(), squares.end(), near.begin(), [](float square) { return 90 <= square && square <= 9000; });
  EXPECT_TRUE(near == Shell(90, 9000));

  const patterns::Mask                ball = Shell(0, 100);
  const DeviceArray<std::uint8_t>     first(ball);
  const DeviceArray<std::uint8_t>     second(Shell(0, 0));
  const ImageView<const std::uint8_t> from{ first.Data(), Size };
  const ImageView<const std::uint8_t> to{ second.Data(), Size };
  const HausdorffParameters           halves{ { 0.5, 0.5, 0.5 } };
  const DeviceArray<HausdorffResult>  result{ std::vector<HausdorffResult>(1) };
  const DeviceArray<char>             scratch(ScratchBytes(halves, from, to));
  LaunchHausdorff(halves, from, to, result.Data(), scratch.AsScratch());
  const HausdorffResult found = result.Get()[0];
  EXPECT_EQ(found[0].greatest, 5);
  EXPECT_EQ(found[0].count, std::accumulate(ball.begin(), ball.end(), 0U));
  EXPECT_EQ(found[1].sum, 0);
}

TEST(MaskLaunchers, NeedTheScratchThatTheManualStates)
{
  constexpr Extent Cube{ 256, 256, 256 };
  const auto       perPixel = [&](const auto & parameters, auto output) {
    return static_cast<double>(FilterScratchBytes<std::uint8_t, decltype(output)>(parameters, Cube)) / PixelCount(Cube);
  };
  const auto ball = StructuringElement::Ball({ 2, 2, 2 });
  EXPECT_LT(perPixel(BinaryMorphologyParameters{ BinaryOperation::Close, ball }, std::uint8_t{}), 1);
  EXPECT_LT(perPixel(GreyMorphologyParameters{ GreyOperation::Gradient, ball }, std::uint8_t{}), 5);
  EXPECT_LT(perPixel(ConnectedComponentParameters{}, std::uint32_t{}), 3);
  EXPECT_LT(perPixel(FillHolesParameters{ 3 }, std::uint8_t{}), 3);
  EXPECT_LT(perPixel(RegionalExtremaParameters{}, std::uint8_t{}), 3);
  EXPECT_LT(perPixel(DistanceMapParameters{}, float{}), 5);
}

TEST(MaskLaunchers, NameBadArguments)
{
  const auto refuses = [](const std::string & text, const auto & parameters, auto output, const Extent & size = Size) {
    return Throws<Error>(text, [&] { FilterScratchBytes<std::uint8_t, decltype(output)>(parameters, size); });
  };
  const BinaryMorphologyParameters tooLarge{ BinaryOperation::Dilate, {}, MaskValues::OfLabel(256) };
  EXPECT_TRUE(refuses("256 is not one of the pixels' type", tooLarge, std::uint8_t{}));
  EXPECT_TRUE(refuses("radius asks for 3", GreyMorphologyParameters{ {}, { { 1, 0, 0 } } }, std::uint8_t{}));
  EXPECT_TRUE(refuses("the input's pixel type", LabelContourParameters{}, float{}));
  EXPECT_TRUE(refuses("an output of integers", ConnectedComponentParameters{}, float{}));
  EXPECT_TRUE(refuses("too large", ConnectedComponentParameters{}, std::uint32_t{}, { 2048, 2048, 1024 }));
  EXPECT_TRUE(refuses("float or double", DistanceMapParameters{}, std::uint8_t{}));
  EXPECT_TRUE(refuses("axis 1 is zero", DistanceMapParameters{ { 1, 0, 1 } }, float{}));
  EXPECT_TRUE(Throws<Error>("radius along axis 2 is -1", [] { StructuringElement::Ball({ 1, 1, -1 }); }));
}

TEST(Hysteresis, SeedsOfDoublesAreRoundedToFloat)
{
  for (const double threshold : { 0.0, 0.1, 1.0, 1.0 + 1e-9, 1.0000001192092896, -3.7, 1e30 })
  {
    const double least = detail::LeastThatRoundsAbove(threshold);
    EXPECT_GT(static_cast<float>(least), threshold);
    EXPECT_LE(static_cast<float>(std::nextafter(least, -HUGE_VAL)), threshold);
  }
}
} // namespace
} // namespace test
