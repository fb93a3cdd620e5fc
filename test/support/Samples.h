// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Samples_h
#define CudaImageFeatures_test_Samples_h

#include "CudaImageFeatures/Types.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace test
{
namespace cuda = itk::CudaFeatures;

/** The components of an image's buffer, with their type erased so that the comparisons are compiled once. */
struct Samples
{
  const void *     data;
  std::size_t      count;
  cuda::ScalarType type;

  double
  operator[](std::size_t i) const;
};

template <typename T>
Samples
SamplesOf(const std::vector<T> & values)
{
  return { values.data(), values.size(), cuda::ScalarTypeOf<T> };
}

/** The largest difference over the largest expected magnitude; infinite if only one side is NaN somewhere. */
double
RelativeError(const Samples & actual, const Samples & expected);

/** Like RelativeError, but takes the root of the mean squared difference, over the values that are finite on both
 * sides. */
double
RelativeRMS(const Samples & actual, const Samples & expected);

/** Within `tolerance` as RelativeError; integers may differ by 1, which truncation can cause, in `share` of places. */
::testing::AssertionResult
IsClose(const Samples & actual, const Samples & expected, double tolerance, double share = 0.002);

::testing::AssertionResult
IsIdentical(const Samples & actual, const Samples & expected);

/** Noise between `low` and `high`. */
void
FillWithNoise(const Samples & samples, double low, double high, unsigned int seed);
} // namespace test

#endif
