// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/DiscreteGaussian.h"
#include "CudaImageFeatures/ZeroCrossing.h"
#include "CudaImageFeatures/detail/Frame.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "CudaImageFeatures/detail/StencilJob.h"
#include "core/crossing/PairedLaplacian.h"
#include "core/execution/Pieces.h"

namespace itk::CudaFeatures::detail
{
void
Run(const Executor &                    executor,
    const ZeroCrossingEdgesParameters & parameters,
    const Volume &                      input,
    const Volume &                      output)
{
  ValidateGrid(parameters.grid, input);
  ValidateScalars(input, output);
  if (!IsRealType(input.pixel.type))
  {
    throw Error("Edges from zero crossings need an input of float or double.");
  }
  VisitRealAndDimension(NeedsDouble(input.pixel.type), parameters.grid.dimension, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    constexpr unsigned int                       Dimension = decltype(dimension)::value;
    const EdgeLaplacianOperator<Real, Dimension> secondDifferences(Leading<Dimension>(parameters.grid.spacing));
    const ZeroCrossingOperator<Real, Dimension>  crossings(static_cast<Real>(parameters.foregroundValue),
                                                          static_cast<Real>(parameters.backgroundValue));

    WithWorkspace(executor, [&](const Workspace & workspace) {
      // As in ITK, the crossings see nothing of the Laplacian outside the output.
      const Volume laplacian = workspace.Temporary(output.box, input.pixel);
      const Volume smoothed = workspace.Temporary(InputFor(output.box, { 1, 1, 1 }, {}, input.box), input.pixel);
      Run(Portion(executor, 0.6),
          SeparableKernel<Real, Real, Dimension>{ parameters.taps, {}, {}, true },
          input,
          smoothed);
      Run(Portion(executor, 0.2), secondDifferences, smoothed, laplacian);
      Run(Portion(executor, 0.2), crossings, laplacian, output);
    });
  });
}
} // namespace itk::CudaFeatures::detail
