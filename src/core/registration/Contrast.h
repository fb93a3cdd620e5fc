// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Contrast_h
#define CudaImageFeatures_src_Contrast_h

#include "core/median/SortingNetwork.h"

// The contrast of an image is the size of a large step between neighbouring pixels: the median, over groups of sampled
// steps, of each group's largest. It grows with the unit of intensity, and neither an offset nor outliers move it. It
// is 0 for an image that is nearly all flat.
namespace itk::CudaFeatures::detail
{
inline constexpr unsigned int ContrastGroups = 32;
inline constexpr unsigned int StepsOfAGroup = 32;

template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
LargestStepOfGroup(const TReal * pixels, std::int64_t count, unsigned int group)
{
  TReal largest = 0;
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int i = 0; i < StepsOfAGroup; ++i)
  {
    // Multiples of the golden ratio spread the samples evenly, whatever the lengths of the axes.
    const std::int64_t fraction = (group * StepsOfAGroup + i) * 0x9E3779B9U >> 8;
    const std::int64_t offset = fraction * (count - 1) >> 24;
    largest = std::fmax(largest, std::fabs(pixels[Min(offset + 1, count - 1)] - pixels[offset]));
  }
  return largest;
}

template <typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
ContrastOf(const Vec<TReal, ContrastGroups> & largestSteps)
{
  return Sorted(largestSteps)[ContrastGroups / 2];
}
} // namespace itk::CudaFeatures::detail

#endif
