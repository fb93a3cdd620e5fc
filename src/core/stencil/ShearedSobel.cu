// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/stencil/Direct.cuh"
#include "core/stencil/ShearedSobel.h"

namespace itk::CudaFeatures::detail
{
void
Run(const Executor & executor, const ShearedSobelParameters & parameters, const Volume & input, const Volume & output)
{
  ValidateGrid(parameters.grid, input);
  ValidateScalars(input, output);
  VisitReal(NeedsDouble(input.pixel.type, output.pixel.type), [&](auto zero) {
    executor.Run(DirectJob(ShearedSobelOperator<decltype(zero)>(parameters), { input }, output));
  });
}
} // namespace itk::CudaFeatures::detail
