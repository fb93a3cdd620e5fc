// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_GradientVectorFlow_h
#define CudaImageFeatures_GradientVectorFlow_h

#include "CudaImageFeatures/LaunchFilter.h"

namespace itk::CudaFeatures
{
/** GradientVectorFlowImageFilter, for LaunchFilter. Pixels have a component for each axis, and the output holds float
 * or double. As in ITK the spacing plays no part, and vectors longer than about sqrt(noiseLevel) make it diverge. */
struct GradientVectorFlowParameters
{
  unsigned int dimension;
  unsigned int iterations = 2;
  double       noiseLevel = 200;

  [[nodiscard]] double
  TimeStep() const
  {
    return 1 / ((dimension == 2 ? 4 : 8) * noiseLevel);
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
