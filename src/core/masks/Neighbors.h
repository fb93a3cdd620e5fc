// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_masks_Neighbors_h
#define CudaImageFeatures_src_masks_Neighbors_h

#include "core/masks/Bits.h"

namespace itk::CudaFeatures::detail
{
/** The base of tests that compare a pixel with those that it touches within an image. */
template <typename T>
struct Neighbors
{
  static constexpr int WordsInFlight = 1;

  Pixels<const T> input;
  Rows            rows;
  bool            fullyConnected;

  ITK_CUDA_FEATURES_HOST_DEVICE Place
  Prepare(int, const Place & place) const
  {
    return place;
  }

  /** Whether `test(value, x, y, z)` holds for any neighbour. It also gets the pixel itself, and some more than once. */
  template <typename TTest>
  ITK_CUDA_FEATURES_HOST_DEVICE bool
  Any(const Place & place, int bit, const TTest & test) const
  {
    const int x = place.x + bit;
    const int left = Max(x - 1, 0);
    const int right = Min(x + 1, rows.size[0] - 1);
    bool      found = false;
    ITK_CUDA_FEATURES_UNROLL
    for (int row = 0; row < 9; ++row)
    {
      const int dy = row % 3 - 1;
      const int dz = row / 3 - 1;
      const int y = Clamp(place.y + dy, 0, rows.size[1] - 1);
      const int z = Clamp(place.z + dz, 0, rows.size[2] - 1);
      const T * pixels = input.At(0, y, z);
      if (fullyConnected || dy * dz == 0)
      {
        found |= test(pixels[x], x, y, z);
      }
      if (fullyConnected || (dy == 0 && dz == 0))
      {
        found |= test(pixels[left], left, y, z);
        found |= test(pixels[right], right, y, z);
      }
    }
    return found;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
