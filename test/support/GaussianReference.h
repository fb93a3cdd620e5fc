// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_GaussianReference_h
#define CudaImageFeatures_test_GaussianReference_h

#include "CudaImageFeatures/RecursiveGaussian.h"
#include "support/Samples.h"

#include <functional>

namespace test
{
/** Pixels on the host, of any number of components. */
template <typename T>
struct Picture
{
  cuda::Extent   size;
  int            components = 1;
  std::vector<T> values = std::vector<T>(static_cast<std::size_t>(cuda::PixelCount(size)) * components);

  T &
  At(std::int64_t x, std::int64_t y, std::int64_t z = 0)
  {
    return values[(x + size[0] * (y + size[1] * z)) * components];
  }

  template <typename TOther>
  [[nodiscard]] Picture<TOther>
  As() const
  {
    return { size, components, { values.begin(), values.end() } };
  }
};

/** The program as it is written, in long double throughout, each line from end to end. */
Picture<double>
ReferenceGaussian(const cuda::GaussianProgram & program, const Picture<double> & input);

/** The kernels' schedule and arithmetic in TReal, with plain loops in place of their threads. */
template <typename TReal>
Picture<TReal>
SimulatedGaussian(const cuda::GaussianProgram & program, const Picture<TReal> & input);

/** The largest difference over the largest expected magnitude, in the worst box that reaches `radius` from a pixel.
 * Expected magnitudes under `least` count as that. It is infinite if only one side is finite somewhere. */
double
LocalError(const Samples & actual, const Picture<double> & expected, int radius, double least = 1e-35);
} // namespace test

#endif
