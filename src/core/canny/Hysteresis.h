// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Hysteresis_h
#define CudaImageFeatures_src_Hysteresis_h

#include "CudaImageFeatures/detail/Processor.h"

#include <cmath>
#include <limits>

namespace itk::CudaFeatures::detail
{
/** Gives `edges` 1 at the seeds, and at the followers that other followers connect with one. A pixel is either if its
 * strength is at least that bound, which none is for NaN. */
void
FollowEdges(const Processor & processor,
            double            leastFollower,
            double            leastSeed,
            const Volume &    strength,
            const Volume &    edges);

template <typename TReal>
TReal
LeastAbove(TReal threshold)
{
  using Limits = std::numeric_limits<TReal>;
  return threshold < Limits::infinity() ? std::nextafter(threshold, Limits::infinity()) : Limits::quiet_NaN();
}

inline float
LeastThatRoundsAbove(float threshold)
{
  return LeastAbove(threshold);
}

/** The least double that is above the threshold once it has been rounded to float. */
CudaImageFeatures_EXPORT double
LeastThatRoundsAbove(double threshold);
} // namespace itk::CudaFeatures::detail

#endif
