// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_MaskPatterns_h
#define CudaImageFeatures_test_MaskPatterns_h

#include "CudaImageFeatures/Geometry.h"

#include <algorithm>
#include <random>
#include <vector>

// Masks of 0 and 1 for the tests and the benchmark, with x fastest.
namespace patterns
{
using itk::CudaFeatures::Extent;
using Mask = std::vector<std::uint8_t>;

template <typename TIsInside>
Mask
Where(const Extent & size, TIsInside isInside)
{
  Mask mask(PixelCount(size));
  auto pixel = mask.begin();
  for (std::int64_t z = 0; z < size[2]; ++z)
  {
    for (std::int64_t y = 0; y < size[1]; ++y)
    {
      for (std::int64_t x = 0; x < size[0]; ++x)
      {
        *pixel++ = isInside(x, y, z);
      }
    }
  }
  return mask;
}

/** At these densities, noise in 3D just forms a component that spans the image, and its paths are the most winding. */
inline constexpr double FacePercolation = 0.3116;
inline constexpr double FullPercolation = 0.0976;

inline Mask
Noise(const Extent & size, double density, unsigned int seed = 1)
{
  return Where(size, [density, random = std::mt19937(seed)](auto...) mutable {
    return static_cast<double>(random()) < density * static_cast<double>(std::mt19937::max());
  });
}

inline Mask
Checkerboard(const Extent & size)
{
  return Where(size, [](auto x, auto y, auto z) { return (x + y + z) % 2 == 0; });
}

/** One path, a pixel wide: a spiral in every other slice, and links between those at their starts. */
inline Mask
Spiral(const Extent & size)
{
  return Where(size, [&size](auto x, auto y, auto z) {
    const std::int64_t ring = std::min({ x, y, size[0] - 1 - x, size[1] - 1 - y });
    // Each ring is cut just below its first corner, and the gap within it is bridged one row further on.
    const bool isSwitched = x == ring && y == ring + 1;
    return z % 2 == 0 ? (ring % 2 == 0) != isSwitched : x == 0 && y == 0;
  });
}
} // namespace patterns

#endif
