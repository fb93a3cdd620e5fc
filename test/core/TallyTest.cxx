// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Labels.h"
#include "CudaImageFeatures/Otsu.h"
#include "CudaImageFeatures/detail/ThreadedExecutor.h"
#include "core/statistics/Tallies.h"
#include "support/DeviceArray.h"
#include "support/GPUTest.h"

#include <map>
#include <numeric>
#include <random>

// The arithmetic of the statistics and their launchers, against the truth.
namespace test
{
namespace
{
using cuda::detail::Volume;

constexpr cuda::Extent Size{ 67, 139, 5 };
constexpr std::size_t  Count = PixelCount(Size);

template <typename T, typename TDraw>
std::vector<T>
Drawn(const TDraw & draw, std::size_t count = Count)
{
  std::mt19937_64 random(count);
  std::vector<T>  values(count);
  std::generate(values.begin(), values.end(), [&] { return static_cast<T>(draw(random)); });
  return values;
}

template <typename T>
std::vector<T>
Normal(double mean, double sigma)
{
  return Drawn<T>([=](auto & random) { return std::normal_distribution(mean, sigma)(random); });
}

/** Runs of any length, of labels that are drawn from `choices`. */
template <typename T>
std::vector<T>
Labels(const std::vector<T> & choices, unsigned int meanRun)
{
  T label = choices.front();
  return Drawn<T>(
    [&](auto & random) { return label = random() % meanRun == 0 ? choices[random() % choices.size()] : label; });
}

template <typename T>
Volume
VolumeOf(const std::vector<T> & values)
{
  return { const_cast<T *>(values.data()), { {}, Size }, { cuda::StoredTypeOf<T> } };
}

/** Two passes in long double, around the first value. */
template <typename T>
void
ExpectTrue(const cuda::PixelStatistics & found, const std::vector<T> & values)
{
  using Long = long double;
  const auto sumOf = [&values](const auto & term) {
    return std::accumulate(
      values.begin(), values.end(), Long{}, [&](Long sum, Long value) { return sum + term(value); });
  };
  const Long first = values.front();
  const Long shift = sumOf([&](Long value) { return value - first; }) / values.size();
  const Long squares = sumOf([](Long value) { return value * value; });
  const Long deviations = sumOf([&](Long value) { return (value - first - shift) * (value - first - shift); });
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  EXPECT_EQ(found.count, values.size());
  EXPECT_EQ(found.minimum, static_cast<double>(*least));
  EXPECT_EQ(found.maximum, static_cast<double>(*greatest));
  if constexpr (std::is_integral_v<T>)
  {
    EXPECT_EQ(static_cast<T>(found.integerMinimum), *least);
    EXPECT_EQ(static_cast<T>(found.integerMaximum), *greatest);
  }
  constexpr double Error = 1e-14;
  EXPECT_NEAR(found.Mean(), first + shift, Error * std::sqrt(squares / values.size()));
  EXPECT_NEAR(found.sumOfSquares, squares, Error * squares);
  EXPECT_NEAR(found.squaredDeviations, deviations, Error * deviations);
}

/** Calls `test` with pixels that are hard to sum. */
template <typename TTest>
void
ForHardPixels(const TTest & test)
{
  const auto anyBits = [](auto & random) { return random(); };
  test(Drawn<std::int8_t>(anyBits));
  test(Drawn<std::uint16_t>(anyBits));
  test(Drawn<std::int32_t>(anyBits));
  test(Drawn<std::int64_t>(anyBits));
  test(Drawn<std::uint64_t>(anyBits));
  test(Drawn<std::uint64_t>([](auto & random) { return ~(random() % 5); }));
  test(Normal<float>(0, 1));
  test(Normal<float>(-3e6, 1));
  test(Normal<float>(0, 1e-41));
  test(Normal<float>(0, 5e37));
  test(Normal<double>(1e14, 1));
  test(Normal<double>(0, 1e-100));
  test(std::vector<double>(Count, -0.1));
  auto withOutlier = Normal<float>(5, 1);
  withOutlier[Count / 3] = -1e30F;
  test(withOutlier);
}

template <typename T>
cuda::PixelStatistics
TalliedOnHost(const std::vector<T> & values)
{
  using namespace cuda::detail;
  const auto totalOf = [&values](auto tally) {
    typename decltype(tally)::Total total{};
    for (const T value : values)
    {
      tally.Start(0, 0);
      tally.Include(KeyOf(value));
      Accumulate(total, tally.Finish({}));
    }
    return total;
  };
  const KeyCoding coding(cuda::StoredTypeOf<T>);
  const KeyRange  range = totalOf(RangeTally(cuda::StoredTypeOf<T>));
  const PowerSums sums = totalOf(SumTally{ coding, &range });
  return StatisticsOf(coding, values.size(), range, &sums);
}

TEST(Tallies, AreTrueForOffsetsOutliersAndEveryRange)
{
  ForHardPixels([](const auto & values) { ExpectTrue(TalliedOnHost(values), values); });
}

TEST(Tallies, PassOnNaNAndInfinity)
{
  const auto withNaN = TalliedOnHost<float>({ 2, -NAN, -1, NAN });
  EXPECT_TRUE(withNaN.hasNaN && std::isnan(withNaN.sum) && std::isnan(withNaN.Variance()));
  EXPECT_EQ(std::pair(withNaN.minimum, withNaN.maximum), std::pair(-1.0, 2.0));
  const auto infinite = TalliedOnHost<double>({ 2, -HUGE_VAL });
  EXPECT_EQ(std::pair(infinite.sum, infinite.sumOfSquares), std::pair(-HUGE_VAL, HUGE_VAL));
  EXPECT_TRUE(std::isnan(TalliedOnHost<float>({ HUGE_VALF, -HUGE_VALF }).sum));
  EXPECT_EQ(TalliedOnHost<float>({ NAN }).minimum, HUGE_VAL);
}

TEST(Tallies, SetsOfKeysHoldBothZerosAndNoNaN)
{
  using cuda::detail::KeyOf;
  const auto zero = cuda::detail::KeysOf(cuda::PixelSet::Only(0), cuda::ScalarTypeOf<float>);
  EXPECT_TRUE(zero.Contains(KeyOf(0.0F)) && zero.Contains(KeyOf(-0.0F)));
  EXPECT_FALSE(zero.Contains(KeyOf(-1e-45F)) || zero.Contains(KeyOf(NAN)));
  const auto high = cuda::detail::KeysOf({ 5, ~std::uint64_t{} }, cuda::StoredTypeOf<std::uint64_t>);
  EXPECT_TRUE(high.Contains(KeyOf(std::uint64_t{ 1 } << 63U)));
  EXPECT_FALSE(high.Contains(4));
}

TEST(Tallies, LaunchersRefuseBadArgumentsWithoutAGPU)
{
  const cuda::ImageView<float> reals{ nullptr, Size };
  const cuda::ImageView<int>   integers{ nullptr, Size };
  const auto                   refuses = [](const char * text, const auto & parameters, const auto &... images) {
    return Throws<cuda::Error>(text, [&] { cuda::ScratchBytes(parameters, images...); });
  };
  EXPECT_TRUE(refuses("Labels must be integers", cuda::LabelStatisticsParameters{}, reals));
  EXPECT_TRUE(refuses("at least one label", cuda::LabelStatisticsParameters{ 0 }, integers));
  EXPECT_TRUE(refuses("output's labels must be integers", cuda::RelabelParameters{}, integers, reals));
  EXPECT_TRUE(refuses("not one of the pixels' type", cuda::OtsuParameters{ 0.5 }, reals, integers));
  EXPECT_TRUE(refuses("2 components", cuda::StatisticsParameters{}, cuda::ImageView<int>{ nullptr, Size, 2 }));
}

class GPUTallies : public GPUTest
{
protected:
  template <typename T>
  static cuda::ImageView<const T>
  ViewOf(const DeviceArray<T> & array)
  {
    return { array.Data(), Size };
  }

  /** An array of results, which need not be constructed. */
  template <typename T>
  static DeviceArray<T>
  Results(std::size_t count = 1)
  {
    return DeviceArray<T>(std::vector<T>(count));
  }

  template <typename TLabel, typename T>
  static void
  ExpectTrueTable(const std::vector<TLabel> & labels, const std::vector<T> & values)
  {
    struct Truth
    {
      std::vector<T>              values;
      cuda::Vec<std::uint64_t, 3> sums{};
      cuda::IndexBounds           bounds{ { 1000, 1000, 1000 }, {} };
    };
    std::map<TLabel, Truth> truth;
    for (std::int64_t i = 0; i < PixelCount(Size); ++i)
    {
      Truth &            ofLabel = truth[labels[i]];
      const cuda::Extent index{ i % Size[0], i / Size[0] % Size[1], i / Size[0] / Size[1] };
      ofLabel.values.push_back(values[i]);
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        ofLabel.sums[axis] += index[axis];
        ofLabel.bounds.first[axis] = std::min(ofLabel.bounds.first[axis], static_cast<int>(index[axis]));
        ofLabel.bounds.last[axis] = std::max(ofLabel.bounds.last[axis], static_cast<int>(index[axis]));
      }
    }
    const cuda::LabelStatisticsParameters parameters{ truth.size() };
    const DeviceArray                     onDevice(labels);
    const DeviceArray                     intensities(values);
    const auto                            rows = Results<cuda::LabelRow>(truth.size());
    const auto                            count = Results<std::uint32_t>();
    const DeviceArray<char>               scratch(ScratchBytes(parameters, ViewOf(onDevice), ViewOf(intensities)));
    LaunchLabelStatistics(
      parameters, ViewOf(onDevice), intensities.Data(), rows.Data(), count.Data(), scratch.AsScratch());
    ASSERT_EQ(count.Get().front(), truth.size());
    auto expected = truth.begin();
    for (const cuda::LabelRow & row : rows.Get())
    {
      const auto & [label, ofLabel] = *expected++;
      ASSERT_EQ(static_cast<TLabel>(row.label), label);
      ASSERT_TRUE(row.indexSums == ofLabel.sums && row.bounds.first == ofLabel.bounds.first &&
                  row.bounds.last == ofLabel.bounds.last);
      ExpectTrue(row.pixels, ofLabel.values);
      ASSERT_FALSE(HasFailure());
    }
  }

  /** Returns the threshold, and expects the mask that goes with it. */
  template <typename T>
  static double
  OtsuOf(const std::vector<T> & values, const std::vector<std::int64_t> & mask = {})
  {
    const DeviceArray               input(values);
    const DeviceArray               within(mask.empty() ? std::vector<std::int64_t>(1) : mask);
    const DeviceArray<std::uint8_t> output(Count);
    const auto                      threshold = Results<double>();
    const DeviceArray<char>         scratch(cuda::FilterScratchBytes<T, std::uint8_t>(cuda::OtsuParameters{}, Size));
    cuda::LaunchOtsu({ 9, 2 },
                     ViewOf(input),
                     mask.empty() ? nullptr : within.Data(),
                     output.Data(),
                     threshold.Data(),
                     scratch.AsScratch());
    const double              found = threshold.Get().front();
    std::vector<std::uint8_t> expected(Count);
    for (std::size_t i = 0; i < Count; ++i)
    {
      expected[i] = values[i] > found && (mask.empty() || mask[i] != 0) ? 9 : 2;
    }
    EXPECT_EQ(output.Get(), expected);
    return found;
  }

  /** Tries every value as the threshold. */
  template <typename T>
  static double
  TrueOtsuOf(std::vector<T> values)
  {
    std::sort(values.begin(), values.end());
    const long double              total = std::accumulate(values.begin(), values.end(), 0.0L);
    long double                    sum = 0;
    std::pair<long double, double> best{};
    for (std::size_t below = 1; below < values.size(); ++below)
    {
      sum += values[below - 1];
      const std::size_t above = values.size() - below;
      const long double score = std::pow(sum / below - (total - sum) / above, 2) * below * above;
      best =
        values[below - 1] < values[below] && score > best.first ? decltype(best){ score, values[below - 1] } : best;
    }
    return best.second;
  }

  template <typename T>
  static std::vector<T>
  TwoPeaks(double low, double high)
  {
    return Drawn<T>([=](auto & random) {
      return std::normal_distribution(random() % 3 == 0 ? high : low, (high - low) / 6)(random);
    });
  }
};

TEST_F(GPUTallies, StatisticsAreTrueAndHaveTheHostsBits)
{
  ForHardPixels([](const auto & values) {
    const DeviceArray       input(values);
    const auto              result = Results<cuda::PixelStatistics>();
    const DeviceArray<char> scratch(ScratchBytes(cuda::StatisticsParameters{}, ViewOf(input)));
    cuda::LaunchStatistics({}, ViewOf(input), result.Data(), scratch.AsScratch());
    const cuda::PixelStatistics found = result.Get().front();
    ExpectTrue(found, values);
    EXPECT_EQ(found.sum, TalliedOnHost(values).sum);
    EXPECT_EQ(found.squaredDeviations, TalliedOnHost(values).squaredDeviations);
  });
}

TEST_F(GPUTallies, EachLabelIsTrueWhateverTheOthersHold)
{
  using Limits = std::numeric_limits<std::int64_t>;
  const auto sparse = Labels<std::int64_t>({ 0, 1, -1, Limits::min(), Limits::max(), std::int64_t{ 1 } << 40 }, 300);
  ForHardPixels([&](const auto & values) { ExpectTrueTable(sparse, values); });
  const auto values = Normal<float>(100, 30);
  ExpectTrueTable(std::vector<std::uint8_t>(Count, 3), values);
  ExpectTrueTable(Labels<std::uint8_t>({ 0, 255 }, 1), values);
  ExpectTrueTable(Drawn<std::int8_t>([](auto & random) { return random(); }), values);
  ExpectTrueTable(Drawn<std::uint64_t>([](auto & random) { return random() % 2 * random(); }), values);
}

TEST_F(GPUTallies, RelabellingReportsWhatDoesNotFit)
{
  std::vector<std::int32_t> labels(Count);
  for (std::size_t i = 0; i < 600; ++i)
  {
    labels[i] = static_cast<int>(i % 299) - 400;
  }
  const DeviceArray               input(labels);
  const DeviceArray<std::uint8_t> output(Count);
  const auto                      run = [&](const cuda::RelabelParameters & parameters) {
    const auto              counts = Results<cuda::RelabelCounts>();
    const DeviceArray<char> scratch(cuda::FilterScratchBytes<std::int32_t, std::uint8_t>(parameters, Size));
    LaunchRelabel(parameters, ViewOf(input), output.Data(), counts.Data(), scratch.AsScratch());
    return counts.Get().front();
  };
  std::vector<std::uint8_t> expected(Count);
  EXPECT_GT(run({ 0, true, 299 }).labels, 299U);
  EXPECT_EQ(output.Get(), expected);
  EXPECT_GT(run({ 0, true, 1 }).labels, 1U);
  EXPECT_EQ(run({}).objects, 299U);
  EXPECT_EQ(output.Get(), expected);

  const cuda::RelabelCounts counts = run({ 3, true, 300 });
  EXPECT_EQ(std::tuple(counts.labels, counts.originalObjects, counts.objects), std::tuple(300U, 299U, 2U));
  expected[0] = expected[299] = expected[598] = 1;
  expected[1] = expected[300] = expected[599] = 2;
  EXPECT_EQ(output.Get(), expected);
}

TEST_F(GPUTallies, TablesNeedNoIntensitiesAndCanBeAwaitedOnTheCallersStream)
{
  const auto                            labels = Labels<std::int16_t>({ -2, 0, 7 }, 90);
  const DeviceArray                     input(labels);
  const cuda::LabelStatisticsParameters parameters{ 10 };
  const auto                            rows = Results<cuda::LabelRow>(parameters.mostLabels);
  const auto                            count = Results<std::uint32_t>();
  const DeviceArray<char>               scratch(1 << 20);
  LaunchLabelStatistics(parameters, ViewOf(input), {}, rows.Data(), count.Data(), scratch.AsScratch());
  EXPECT_EQ(count.Get().front(), 3U);
  EXPECT_EQ(rows.Get()[2].pixels.count, std::count(labels.begin(), labels.end(), 7));

  const Volume                               volume = cuda::detail::DeviceArgument(ViewOf(input), "labels");
  std::optional<std::vector<cuda::LabelRow>> awaited;
  cuda::detail::RunOnStream(scratch.AsScratch(), nullptr, [&](const auto & executor) {
    awaited = MeasureLabels(executor, parameters, volume, {}, volume.box);
  });
  ASSERT_EQ(awaited.value().size(), 3U);
  EXPECT_EQ(awaited->back().pixels.count, rows.Get()[2].pixels.count);
}

TEST_F(GPUTallies, OverlapsAreCountedAcrossTypes)
{
  const auto                                          first = Labels<std::int16_t>({ -2, 0, 1, 7 }, 90);
  const auto                                          second = Labels<std::uint64_t>({ 7, 0, 1, 70'000 }, 50);
  std::map<std::int64_t, cuda::Vec<std::uint64_t, 3>> truth;
  for (std::size_t i = 0; i < Count; ++i)
  {
    const auto other = static_cast<std::int64_t>(second[i]);
    ++truth[first[i]][0];
    ++truth[other][1];
    truth[other][2] += first[i] == other ? 1 : 0;
  }
  const cuda::detail::ThreadedExecutor executor({ 1, nullptr, [](double) {} });
  const auto rows = cuda::detail::WithRoomForLabels(cuda::detail::OverlapParameters{ 1 }, [&](const auto & parameters) {
    return CompareLabels(executor, parameters, VolumeOf(first), VolumeOf(second));
  });
  ASSERT_EQ(rows.size(), truth.size());
  auto expected = truth.begin();
  for (const auto & row : rows)
  {
    EXPECT_EQ(row.label, expected->first);
    EXPECT_TRUE((expected++->second == cuda::Vec<std::uint64_t, 3>{ row.inFirst, row.inSecond, row.inBoth }));
    EXPECT_EQ(std::pair(row.bounds.first[0], row.bounds.last[2]), std::pair(0, 4));
  }
}

TEST_F(GPUTallies, OtsuIsExactForIntegers)
{
  const auto expectExact = [](const auto & values) { EXPECT_EQ(OtsuOf(values), TrueOtsuOf(values)); };
  expectExact(TwoPeaks<std::int8_t>(-50, 20));
  expectExact(TwoPeaks<std::int16_t>(-900, 40));
  expectExact(TwoPeaks<std::uint16_t>(20'000, 42'000));
  expectExact(TwoPeaks<std::uint32_t>(4e9, 4e9 + 5000));
  auto shorts = TwoPeaks<std::int16_t>(-900, 40);
  expectExact(std::vector<float>(shorts.begin(), shorts.end()));
  std::fill_n(shorts.begin(), 3, -32768);
  expectExact(shorts);
}

TEST_F(GPUTallies, OtsuCountsTheFinitePixelsWithinTheMask)
{
  auto               values = TwoPeaks<float>(0.001, 0.004);
  const auto         mask = Labels<std::int64_t>({ 0, -1, std::int64_t{ 1 } << 32 }, 20);
  std::vector<float> counted;
  for (std::size_t i = 0; i < Count; ++i)
  {
    const float odd[] = { NAN, HUGE_VALF, -HUGE_VALF };
    values[i] = mask[i] == 0 ? 1e20F : i % 10 == 0 ? odd[i % 3] : values[i];
    if (mask[i] != 0 && std::isfinite(values[i]))
    {
      counted.push_back(values[i]);
    }
  }
  EXPECT_NEAR(OtsuOf(values, mask), TrueOtsuOf(counted), 1e-5);
  const auto huge = TwoPeaks<double>(-1e307, 1e307);
  EXPECT_NEAR(OtsuOf(huge) / 1e307, TrueOtsuOf(TwoPeaks<double>(-1, 1)), 1e-2);
  EXPECT_EQ(OtsuOf(std::vector<float>(Count, -0.3F)), -0.3F);
  EXPECT_EQ(OtsuOf(std::vector<std::uint8_t>(Count, 255)), 255);
  EXPECT_TRUE(std::isnan(OtsuOf(values, std::vector<std::int64_t>(Count))));
}
} // namespace
} // namespace test
