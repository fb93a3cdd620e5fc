// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_GradientVectorFlow_h
#define CudaImageFeatures_GradientVectorFlow_h

#include "CudaImageFeatures/LaunchFilter.h"

#include <optional>

namespace itk::CudaFeatures
{
/** GradientVectorFlowImageFilter, for LaunchFilter. Pixels have a component for each axis, and the output holds float
 * or double. The defaults give ITK's result, which vectors longer than about sqrt(noiseLevel) make diverge. */
struct GradientVectorFlowParameters
{
  unsigned int dimension;
  unsigned int iterations = 2;
  double       noiseLevel = 200;
  /** These weight the second difference along each axis. ITK ignores the spacing. */
  Vec<double, 3> axisWeights{ 1, 1, 1 };
  /** Shortens the step of each pixel where it would overshoot, which leaves the steady state as it is. */
  bool limitsStep = false;
  /** Replaces ITK's time step. */
  std::optional<double> timeStep = std::nullopt;

  [[nodiscard]] double
  TimeStep() const
  {
    return timeStep.value_or(1 / ((dimension == 2 ? 4 : 8) * noiseLevel));
  }
};

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor &                     executor,
    const GradientVectorFlowParameters & parameters,
    const Volume &                       input,
    const Volume &                       output);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
