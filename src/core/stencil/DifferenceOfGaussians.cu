// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/stencil/Direct.cuh"
#include "core/stencil/WideDifferenceOperator.h"

namespace itk::CudaFeatures::detail
{
void
Run(const Executor &                                executor,
    const DifferenceOfGaussiansGradientParameters & parameters,
    const Volume &                                  input,
    const Volume &                                  output)
{
  ValidateGrid({ parameters.dimension }, input);
  ValidateComponents(input, 1, "input");
  ValidateComponents(output, OutputComponents(parameters, 1), "output");
  VisitScalarType(input.pixel.type, [&](auto pixel) {
    VisitReal(output.pixel.type != ScalarTypeOf<float>, [&](auto zero) {
      executor.Run(
        DirectJob(WideDifferenceOperator<decltype(pixel), decltype(zero)>(parameters, input.box), { input }, output));
    });
  });
}
} // namespace itk::CudaFeatures::detail
