// SPDX-License-Identifier: Apache-2.0
#include "core/registration/Fields.h"
#include "core/registration/Passes.h"

namespace itk::CudaFeatures::detail
{
void
Run(const Executor &                   executor,
    const ExponentialFieldParameters & parameters,
    const Volume &                     input,
    const Volume &                     output,
    SquaringRule                       rule)
{
  ValidateRealField(parameters.grid, output);
  ValidateComponents(input, output.pixel.components, "input");
  const Workspace workspace{ executor, true };
  Volume          field = workspace.StandIn(output);
  Volume          spare = parameters.squarings > 0 ? workspace.Temporary(output.box, output.pixel) : Volume{};
  const bool      readsInput =
    input.IsOnDevice() && input.pixel.type == output.pixel.type && input.box.size == output.box.size;
  const Volume source = readsInput ? input : field;
  if (!readsInput)
  {
    LoadInto(executor, input, source);
  }

  const unsigned int squarings = CountSquarings(executor, parameters.grid, source, rule, parameters.squarings);
  if (squarings % 2 == 1)
  {
    // The swap makes the last squaring fill the output.
    std::swap(field, spare);
  }
  ScaleAndAdd(executor, (parameters.inverse ? -1 : 1) * ScaleBefore(squarings), source, {}, field);
  Square(executor, parameters.grid, squarings, field, spare);
  workspace.Store(field, output);
}
} // namespace itk::CudaFeatures::detail
