// SPDX-License-Identifier: Apache-2.0
#include "support/Samples.h"

#include <algorithm>
#include <cstring>
#include <random>

namespace test
{
double
Samples::operator[](std::size_t i) const
{
  double value = 0;
  cuda::VisitScalarType(type, [&](auto zero) { value = static_cast<const decltype(zero) *>(data)[i]; });
  return value;
}

double
RelativeError(const Samples & actual, const Samples & expected)
{
  double difference = actual.count == expected.count && actual.count > 0 ? 0 : HUGE_VAL;
  double magnitude = 0;
  for (std::size_t i = 0; i < std::min(actual.count, expected.count); ++i)
  {
    const double a = actual[i];
    const double e = expected[i];
    if (std::isfinite(a) && std::isfinite(e))
    {
      difference = std::max(difference, std::abs(a - e));
      magnitude = std::max(magnitude, std::abs(e));
    }
    else if (a != e && !(std::isnan(a) && std::isnan(e)))
    {
      return HUGE_VAL;
    }
  }
  return difference == 0 ? 0 : difference / magnitude;
}

double
RelativeRMS(const Samples & actual, const Samples & expected)
{
  double squares = 0;
  double magnitude = 0;
  for (std::size_t i = 0; i < std::min(actual.count, expected.count); ++i)
  {
    if (const double difference = actual[i] - expected[i]; std::isfinite(difference))
    {
      squares += difference * difference;
      magnitude = std::max(magnitude, std::abs(expected[i]));
    }
  }
  return squares == 0 ? 0 : std::sqrt(squares / static_cast<double>(expected.count)) / magnitude;
}

::testing::AssertionResult
IsClose(const Samples & actual, const Samples & expected, double tolerance, double share)
{
  if (actual.count != expected.count)
  {
    return ::testing::AssertionFailure() << actual.count << " values, not " << expected.count;
  }
  if (expected.type == cuda::ScalarTypeOf<float> || expected.type == cuda::ScalarTypeOf<double>)
  {
    const double error = RelativeError(actual, expected);
    return ::testing::AssertionResult(error <= tolerance)
           << "the error is " << error << ", against a tolerance of " << tolerance;
  }
  std::size_t different = 0;
  for (std::size_t i = 0; i < actual.count; ++i)
  {
    if (std::abs(actual[i] - expected[i]) > 1)
    {
      return ::testing::AssertionFailure() << "value " << i << " is " << actual[i] << ", not " << expected[i];
    }
    different += actual[i] != expected[i] ? 1 : 0;
  }
  return ::testing::AssertionResult(static_cast<double>(different) <= share * static_cast<double>(actual.count))
         << different << " of " << actual.count << " integers differ by 1";
}

::testing::AssertionResult
IsIdentical(const Samples & actual, const Samples & expected)
{
  if (actual.count > 0 && actual.count == expected.count && actual.type == expected.type &&
      std::memcmp(actual.data, expected.data, actual.count * cuda::SizeOf(actual.type)) == 0)
  {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "the bits differ; the error is " << RelativeError(actual, expected);
}

void
FillWithNoise(const Samples & samples, double low, double high, unsigned int seed)
{
  std::mt19937_64                        engine(seed);
  std::uniform_real_distribution<double> noise(low, high);
  cuda::VisitScalarType(samples.type, [&](auto zero) {
    using T = decltype(zero);
    std::generate_n(
      static_cast<T *>(const_cast<void *>(samples.data)), samples.count, [&] { return static_cast<T>(noise(engine)); });
  });
}
} // namespace test
