// SPDX-License-Identifier: Apache-2.0
#include "core/histogram/Selection.h"
#include "support/Samples.h"

#include <algorithm>

namespace test
{
namespace
{
using namespace cuda::detail;

/** Runs the passes on the host, with digits of 5 bits, which leave a shorter one at the end. */
template <typename TReal>
std::vector<double>
Selected(const std::vector<TReal> & values, const Ranks & ranks, const TReal * background)
{
  const int              rows = ranks.Count();
  std::vector<Candidate> candidates;
  DigitCounter<TReal>    pass{ nullptr, rows, background, 0, Keys<TReal>::Bits };
  while (pass.shift > 0)
  {
    pass.bits = std::min(5, pass.shift);
    pass.shift -= pass.bits;
    std::vector<std::uint64_t> counts(rows << pass.bits);
    for (const TReal value : values)
    {
      if (const int bin = pass(value); bin >= 0)
      {
        ++counts.at(bin);
      }
    }
    std::vector<Candidate> next(rows);
    for (int row = 0; row < rows; ++row)
    {
      next[row] = MakeCandidate<TReal>{ pass, counts.data(), ranks }(row);
    }
    candidates = std::move(next);
    pass.candidates = candidates.data();
  }
  std::vector<double> quantiles(rows);
  for (int row = 0; row < rows; ++row)
  {
    quantiles[row] = MakeQuantile<TReal>{ candidates.data() }(row);
  }
  return quantiles;
}

template <typename T>
using Selection = ::testing::Test;
using Reals = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Selection, Reals);

TYPED_TEST(Selection, FindsThePixelsOfASortedImage)
{
  std::vector<TypeParam> sorted(1000);
  FillWithNoise(SamplesOf(sorted), -50, 100, 1);
  std::fill_n(sorted.begin(), 300, 0);
  sorted[0] = 1e30;
  std::vector<TypeParam> values = sorted;
  values.insert(values.end(), { NAN, -NAN, HUGE_VALF, -HUGE_VALF });
  std::sort(sorted.begin(), sorted.end());

  EXPECT_EQ(Selected<TypeParam>(values, { 5, 2, 10, false }, nullptr),
            (std::vector<double>{ sorted[100], sorted[300], sorted[500], sorted[700], sorted[900] }));
  EXPECT_EQ(Selected(values, { 2, 2, 4, true }, &sorted[799]),
            (std::vector<double>{ sorted[400], sorted[850], sorted[950] }));
}

TYPED_TEST(Selection, GivesNaNWithoutPixels)
{
  EXPECT_TRUE(std::isnan(Selected<TypeParam>({ NAN }, { 2, 2, 4, false }, nullptr).front()));
}
} // namespace
} // namespace test
