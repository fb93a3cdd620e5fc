// SPDX-License-Identifier: Apache-2.0
#include "core/canny/Hysteresis.h"

#include "CudaImageFeatures/Canny.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/components/Components.h"
#include "core/masks/Masks.h"

namespace itk::CudaFeatures::detail
{
void
FollowEdges(const Processor & processor,
            double            leastFollower,
            double            leastSeed,
            const Volume &    strength,
            const Volume &    edges)
{
  const Mask followers = FindValues(processor, strength, edges.box, { std::fmin(leastFollower, leastSeed), HUGE_VAL });
  const Mask reached = FindValues(processor, strength, edges.box, { leastSeed, HUGE_VAL });
  SelectComponents(processor, followers, reached, true, true);
  Paint(processor, { { reached, 1 } }, 0, nullptr, edges);
}

double
LeastThatRoundsAbove(double threshold)
{
  const auto   below = RoundedDown<float>(threshold);
  const double halfway = (double{ below } + LeastAbove(below)) / 2;
  return static_cast<float>(halfway) > below ? halfway : LeastAbove(halfway);
}

std::size_t
HysteresisScratchBytes(const Extent & size)
{
  const Volume image = MeasuredArgument(size, { ScalarTypeOf<float> });
  return MeasureScratch([&](const Executor & executor) { FollowEdges(executor, 0, 0, image, image); });
}
} // namespace itk::CudaFeatures::detail
