// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/N4.h"

#include <cmath>

namespace itk::CudaFeatures::detail
{
// ITK keeps a running mean in a float, which stops following the values once their shares round away. Its measure is
// then up to 60% too high, and that decides when a level ends. So this rounds the same sums in the same order.
float
VariationAsInITK(const float * values, std::size_t count)
{
  float seen = 0;
  float mean = 0;
  float squares = 0;
  for (std::size_t i = 0; i < count; ++i)
  {
    if (std::isnan(values[i]))
    {
      continue;
    }
    seen += 1;
    const float deviation = values[i] - mean;
    const float share = deviation / seen;
    squares += deviation * (deviation - share);
    // Most shares are too small to change the mean. Skipping them lets the next value start without waiting for it.
    if (std::abs(share) >= mean * 0x1p-25F)
    {
      mean += share;
    }
  }
  return std::sqrt(squares / (seen - 1)) / mean;
}
} // namespace itk::CudaFeatures::detail
