// SPDX-License-Identifier: Apache-2.0
#include "support/BiasOnHost.h"
#include "support/DeviceArray.h"
#include "support/GPUTest.h"

#include <random>

namespace test
{
namespace
{
using namespace cuda;
using namespace cuda::detail::bias;

/** Cubes of three tissues in a ball, with a dim background, times a smooth field. */
struct Phantom
{
  explicit Phantom(const Extent & extent)
    : size(extent)
  {
    std::mt19937 random(1);
    for (std::int64_t i = 0; i < PixelCount(size); ++i)
    {
      const Extent index{ i % size[0], i / size[0] % size[1], i / size[0] / size[1] };
      const auto   along = [&](unsigned int axis) { return (2.0 * index[axis] + 1) / size[axis] - 1; };
      const double noise = 1 + 0.04 * (random() / double{ std::mt19937::max() } - 0.5);
      const double tissue = 100 + 50 * static_cast<int>((index[0] / 2 + index[1] / 2 + index[2] / 2) % 3);
      inside.push_back(std::hypot(along(0), along(1), along(2)) < 0.9 ? 1 : 0);
      logField.push_back(static_cast<float>(0.12 * along(0) - 0.08 * along(1) * along(1) + 0.05 * along(2)));
      pixels.push_back(static_cast<float>((inside.back() != 0 ? tissue : 3) * noise * std::exp(logField.back())));
    }
  }

  [[nodiscard]] N4Inputs
  Inputs(bool masked)
  {
    return { { {}, size },
             { pixels.data(), ScalarTypeOf<float> },
             { masked ? inside.data() : nullptr, ScalarTypeOf<std::uint8_t> },
             {} };
  }

  /** The mean and the deviation, inside the ball, of `values` less `share` times the true field. */
  [[nodiscard]] std::pair<double, double>
  Statistics(const std::vector<float> & values, double share) const
  {
    double count = 0, sum = 0, squares = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
    {
      const double value = inside[i] * (values[i] - share * logField[i]);
      count += inside[i];
      sum += value;
      squares += value * value;
    }
    return { sum / count, std::sqrt(squares / count - sum * sum / count / count) };
  }

  Extent                    size;
  std::vector<float>        pixels;
  std::vector<float>        logField;
  std::vector<std::uint8_t> inside;
};

N4Parameters
Automatic(const Extent & samples)
{
  N4Parameters parameters{ { 30, 10 } };
  parameters.samples = samples;
  parameters.physical = parameters.dropsBackground = true;
  return parameters;
}

TEST(BiasOperators, RangesMergeAsITKScans)
{
  std::mt19937 random(2);
  for (int trial = 0; trial < 2000; ++trial)
  {
    std::vector<float> values(7);
    float              greatest = -HUGE_VALF, leastNotRising = HUGE_VALF;
    for (float & value : values)
    {
      value = random() % 5 == 0 ? NAN : static_cast<float>(random() % 9);
      leastNotRising = value <= greatest ? std::fmin(value, leastNotRising) : leastNotRising;
      greatest = std::fmax(value, greatest);
    }
    const auto      cut = values.begin() + trial % 8;
    const ScanRange range =
      std::accumulate(values.begin(), cut, ScanRange{}) + std::accumulate(cut, values.end(), ScanRange{});
    ASSERT_EQ(range.greatest, greatest);
    ASSERT_EQ(range.leastNotRising, leastNotRising);
  }
}

TEST(BiasOperators, EachSampleBelongsToThePieceOfItsPixel)
{
  for (std::int64_t samples = 2; samples <= 23; ++samples)
  {
    const Sampling sampling{ { 23, 1, 1 }, { samples, 1, 1 } };
    EXPECT_EQ(sampling.PixelOf(0, samples - 1), 22);
    std::int64_t next = 0;
    for (std::int64_t pixel = 0; pixel < 23; ++pixel)
    {
      const Box within = sampling.Within({ { pixel, 0, 0 }, { 1, 1, 1 } });
      ASSERT_EQ(within.start[0], next);
      ASSERT_EQ(PixelCount(within.size), sampling.PixelOf(0, next) == pixel ? 1 : 0);
      next = within.End(0);
    }
    EXPECT_EQ(next, samples);
  }
}

TEST(BiasOperators, SplinesOfEveryOrderReproduceARamp)
{
  for (unsigned int order = 1; order <= MostLatticeOrder; ++order)
  {
    std::vector<float> points(order + 3);
    std::iota(points.begin(), points.end(), -0.5F * static_cast<float>(order - 1));
    const detail::Volume lattice{ points.data(), { {}, { 1, order + 3, 1 } }, { ScalarTypeOf<float> } };
    const auto           values = on_host::Evaluate({ { 3, order, 3 } }, lattice, { 1, 31, 1 });
    for (int y = 0; y < 31; ++y)
    {
      ASSERT_NEAR(values[y], 0.1 * (y == 30 ? 29.999 : y), 2e-6) << "order " << order;
    }
  }
}

TEST(BiasOperators, FindTheFieldWithoutAMaskDespiteOutliers)
{
  Phantom           phantom({ 61, 47, 1 });
  const std::size_t middle = phantom.pixels.size() / 2;
  std::copy_n(std::vector{ NAN, HUGE_VALF, -5.0F, 0.0F, 1e-20F, 3e3F }.data(), 6, &phantom.pixels[middle]);
  const auto found = on_host::Correct(Automatic(phantom.size), phantom.Inputs(false)).logField;
  EXPECT_LT(phantom.Statistics(found, 1).second, 0.1 * phantom.Statistics(phantom.logField, 0).second);
  EXPECT_NEAR(phantom.Statistics(found, 0).first, 0, 1e-3);
}

TEST(BiasLaunchers, RefuseBadParametersWithNoGPU)
{
  const auto refuses = [](const std::string & text, const std::function<void(N4Parameters &)> & change) {
    N4Parameters parameters;
    change(parameters);
    return Throws<Error>(text, [&] { N4ScratchBytes(parameters, { 20, 20, 20 }); });
  };
  EXPECT_TRUE(refuses("one level", [](auto & n4) { n4.iterations = {}; }));
  EXPECT_TRUE(refuses("lattice", [](auto & n4) { n4.iterations.resize(200); }));
  EXPECT_TRUE(refuses("axis 1 has the order 3 and 3 points", [](auto & n4) { n4.controlPoints[1] = 3; }));
  EXPECT_TRUE(refuses("order 0", [](auto & n4) { n4.splineOrder = 0; }));
  EXPECT_TRUE(refuses("two histogram bins", [](auto & n4) { n4.histogramBins = 1; }));
  EXPECT_TRUE(refuses("4096 bins", [](auto & n4) { n4.histogramBins = 5000; }));
  EXPECT_TRUE(refuses("positive", [](auto & n4) { n4.wienerNoise = NAN; }));
  EXPECT_TRUE(refuses("not 21", [](auto & n4) { n4.samples = Extent{ 2, 21, 2 }; }));
  EXPECT_TRUE(refuses("physical", [](auto & n4) { n4.dropsBackground = true; }));
  EXPECT_TRUE(Throws<Error>("floats", [] {
    ScratchBytes(
      BSplineLatticeParameters{}, ImageView<double>{ nullptr, { 4, 4, 4 } }, ImageView<double>{ nullptr, { 9, 9, 9 } });
  }));
}

TEST(BiasLaunchers, TakeEightBytesAVoxelAndLittleMore)
{
  const Extent size{ 256, 256, 256 };
  EXPECT_LT(N4ScratchBytes({ { 50, 50, 50, 50 } }, size), 8.4 * PixelCount(size));
  EXPECT_LT(N4ScratchBytes({ { 50, 50, 50, 50 } }, size, true), 12.4 * PixelCount(size));
}

struct OnDevice
{
  std::vector<float> output;
  std::vector<float> logField;
};

OnDevice
Launch(const N4Parameters & parameters, const Phantom & phantom, bool masked)
{
  const DeviceArray<float>        input(phantom.pixels), output(phantom.pixels.size()), field(phantom.pixels.size());
  const DeviceArray<std::uint8_t> mask(phantom.inside);
  const DeviceArray<char>         scratch(N4ScratchBytes(parameters, phantom.size));
  LaunchN4(
    parameters,
    N4Images<float>{ phantom.size, input.Data(), output.Data(), masked ? mask.Data() : nullptr, {}, field.Data() },
    scratch.AsScratch());
  OnDevice result{ output.Get(), field.Get() };
  for (float & value : result.logField)
  {
    value = std::log(value);
  }
  return result;
}

using GPUBiasLaunchers = GPUTest;

TEST_F(GPUBiasLaunchers, N4IsTheOperatorsOnTheHostAndHasTheSameBitsEachTime)
{
  for (const auto & [size, samples] : { std::pair{ Extent{ 53, 41, 29 }, Extent{ 53, 41, 29 } },
                                        std::pair{ Extent{ 53, 41, 29 }, Extent{ 24, 19, 29 } },
                                        std::pair{ Extent{ 301, 1, 77 }, Extent{ 131, 1, 77 } } })
  {
    Phantom    phantom(size);
    const bool masked = size == samples;
    const auto parameters = masked ? N4Parameters{ { 20, 10, 5 } } : Automatic(samples);
    const auto [output, logField] = Launch(parameters, phantom, masked);
    const auto expected = on_host::Correct(parameters, phantom.Inputs(masked)).logField;
    EXPECT_TRUE(IsClose(SamplesOf(logField), SamplesOf(expected), 1e-3));
    EXPECT_LT(phantom.Statistics(logField, 1).second, 0.15 * phantom.Statistics(phantom.logField, 0).second);
    for (std::size_t i = 0; i < output.size(); ++i)
    {
      ASSERT_NEAR(output[i] * std::exp(logField[i]), phantom.pixels[i], 1e-6 * phantom.pixels[i]);
    }
    EXPECT_TRUE(IsIdentical(SamplesOf(Launch(parameters, phantom, masked).output), SamplesOf(output)));
  }
}

TEST_F(GPUBiasLaunchers, N4TakesIntegersAndTruncates)
{
  Phantom                  phantom({ 30, 20, 10 });
  const std::vector<short> whole(phantom.pixels.begin(), phantom.pixels.end());
  phantom.pixels.assign(whole.begin(), whole.end());
  const N4Parameters       parameters{ { 5 } };
  const auto               real = Launch(parameters, phantom, true).output;
  const DeviceArray<short> input(whole), output(whole.size());
  const DeviceArray<int>   mask(std::vector<int>(phantom.inside.begin(), phantom.inside.end()));
  const DeviceArray<char>  scratch(N4ScratchBytes(parameters, phantom.size));
  LaunchN4(parameters,
           N4Images<short, short, int>{ phantom.size, input.Data(), output.Data(), mask.Data() },
           scratch.AsScratch());
  EXPECT_EQ(output.Get(), std::vector<short>(real.begin(), real.end()));
}

TEST_F(GPUBiasLaunchers, N4LeavesAnImageWithNothingToFitAsItIs)
{
  Phantom phantom({ 30, 20, 10 });
  std::fill(phantom.inside.begin(), phantom.inside.end(), 0);
  for (const auto & parameters : { N4Parameters{ { 2, 2 } }, Automatic(phantom.size) })
  {
    EXPECT_EQ(Launch(parameters, phantom, true).output, phantom.pixels);
    Phantom constant = phantom;
    std::fill(constant.pixels.begin(), constant.pixels.end(), 7.0F);
    EXPECT_EQ(Launch(parameters, constant, false).output, constant.pixels);
  }
}

TEST_F(GPUBiasLaunchers, LatticeIsTheOperatorsOnTheHost)
{
  const Extent                   points{ 7, 5, 6 }, size{ 45, 33, 9 };
  const BSplineLatticeParameters parameters{ { 3, 1, 5 }, { true, false, true } };
  std::vector<float>             values(2 * PixelCount(points));
  FillWithNoise(SamplesOf(values), -1, 1, 3);
  const DeviceArray<float>     lattice(values), output(2 * PixelCount(size));
  const ImageView<const float> from{ lattice.Data(), points, 2 };
  const ImageView<float>       to{ output.Data(), size, 2 };
  LaunchBSplineLattice(parameters, from, to, DeviceArray<char>(ScratchBytes(parameters, from, to)).AsScratch());
  const auto expected =
    on_host::Evaluate(parameters, { values.data(), { {}, points }, { ScalarTypeOf<float>, 2 } }, size);
  EXPECT_TRUE(IsClose(SamplesOf(output.Get()), SamplesOf(expected), 1e-6));
}
} // namespace
} // namespace test
