// SPDX-License-Identifier: Apache-2.0
#include "core/registration/Fields.h"
#include "core/registration/Passes.h"

namespace itk::CudaFeatures::detail
{
void
Run(const Executor &       executor,
    const WarpParameters & parameters,
    const Volume &         input,
    const Volume &         field,
    const Volume &         output)
{
  const Grid & grid = parameters.output.grid;
  const Grid & fieldGrid = parameters.field ? parameters.field->grid : grid;
  if (parameters.input.grid.dimension != grid.dimension || fieldGrid.dimension != grid.dimension)
  {
    throw Error("The grids of a warp must have the same dimension.");
  }
  ValidateSampled(parameters.input.grid, input, 1, "input");
  ValidateSampled(fieldGrid, field, static_cast<int>(grid.dimension), "field");
  ValidateSampled(grid, output, 1, "output");
  if (!parameters.field && !field.box.Contains(output.box))
  {
    throw Error("A field on the output's grid must cover the output.");
  }

  const ScalarType real =
    NeedsDouble(input.pixel.type, field.pixel.type, output.pixel.type) ? ScalarTypeOf<double> : ScalarTypeOf<float>;
  Volume onGrid = field;
  if (parameters.field)
  {
    onGrid = executor.Allocate(output.box, { real, field.pixel.components });
    Resample(executor, *parameters.field, LoadAs(executor, field, real), parameters.output, onGrid);
  }
  WarpOnGrid(executor, parameters, LoadAs(executor, input, real), onGrid, output, output.pixel.type);
}
} // namespace itk::CudaFeatures::detail
