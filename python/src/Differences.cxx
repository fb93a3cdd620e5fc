// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Convolution.h"
#include "CudaImageFeatures/Gradient.h"
#include "CudaImageFeatures/HessianMeasure.h"
#include "CudaImageFeatures/JacobianDeterminant.h"
#include "CudaImageFeatures/Laplacian.h"
#include "CudaImageFeatures/Sobel.h"
#include "CudaImageFeatures/VectorGradientMagnitude.h"
#include "HostOperators.h"
#include "core/stencil/ShearedLaplacian.h"
#include "core/stencil/ShearedSobel.h"
#include "core/stencil/WideDifferenceOperator.h"

namespace package
{
namespace
{
/** Makes the filter of an operator that is constructed from the spacing and the direction. */
template <template <typename, typename, unsigned int> class TOperator>
Filter
Oriented(const PlacedGrid & placed)
{
  return StencilFilter(placed.grid.dimension, [grid = placed.grid](auto zero, auto axes) {
    using T = decltype(zero);
    return TOperator<T, RealFor<T>, axes>(Leading<axes>(grid.spacing), Leading<axes>(grid.direction));
  });
}

Filter
GradientMagnitude(const PlacedGrid & placed)
{
  return StencilFilter(placed.grid.dimension, [spacing = placed.grid.spacing](auto zero, auto axes) {
    return GradientMagnitudeOperator<decltype(zero), RealFor<decltype(zero)>, axes>(Leading<axes>(spacing));
  });
}

Filter
Laplacian(const PlacedGrid & placed)
{
  if (const ShearedLaplacianParameters sheared{ placed.grid }; IsSheared(placed.grid))
  {
    return FilterOf(sheared, HostDirect(placed.grid.dimension, [sheared](auto zero, const Box &) {
                      return ShearedLaplacianOperator<decltype(zero)>(sheared);
                    }));
  }
  return StencilFilter(placed.grid.dimension, [spacing = placed.grid.spacing](auto zero, auto axes) {
    using Real = RealFor<decltype(zero)>;
    LaplacianOperator<Real, Real, axes> laplacian(Leading<axes>(spacing));
    laplacian.imbalance = 0; // ITK's rounded weights give a constant image a Laplacian.
    return laplacian;
  });
}

Filter
Derivative(unsigned int dimension, unsigned int axis, const std::vector<double> & taps)
{
  return StencilFilter(dimension, [=](auto zero, auto axes) {
    ConvolutionOperator<decltype(zero), RealFor<decltype(zero)>, axes> derivative(axis, taps);
    derivative.bitExact = false;
    return derivative;
  });
}

Filter
Sobel(const PlacedGrid & placed, const std::vector<double> & crossSection)
{
  if (const ShearedSobelParameters sheared{ placed.grid, ForAxes(crossSection, 0.0) }; IsSheared(placed.grid))
  {
    return FilterOf(sheared, HostDirect(placed.grid.dimension, [sheared](auto zero, const Box &) {
                      return ShearedSobelOperator<decltype(zero)>(sheared);
                    }));
  }
  return StencilFilter(placed.grid.dimension, [=](auto zero, auto axes) {
    SobelOperator<decltype(zero), RealFor<decltype(zero)>, axes> sobel(ForAxes(crossSection, 0.0));
    sobel.Normalize(Leading<axes>(placed.grid.spacing));
    return sobel;
  });
}

Filter
WideGradient(const PlacedGrid & placed, unsigned int width)
{
  const DifferenceOfGaussiansGradientParameters parameters{ placed.grid.dimension, width, placed.grid };
  return OnReals(FilterOf(parameters, HostDirect(parameters.dimension, [parameters](auto zero, const Box & box) {
                            return WideDifferenceOperator<decltype(zero), decltype(zero)>(parameters, box);
                          })));
}

Filter
VectorGradientMagnitude(const PlacedGrid & placed, bool principal)
{
  return StencilFilter(placed.grid.dimension, [principal, grid = placed.grid](auto zero, auto axes) {
    using Real = RealFor<decltype(zero)>;
    VectorGradientMagnitudeOperator<decltype(zero), Real, axes> magnitude(principal, Leading<axes>(grid.spacing));
    magnitude.toPhysical = FrameChange<Real, axes>(Leading<axes>(grid.direction));
    return magnitude;
  });
}

Filter
EigenvaluesOfTensors(unsigned int dimension, bool byMagnitude)
{
  return StencilFilter(dimension, [byMagnitude](auto zero, auto axes) {
    using Real = RealFor<decltype(zero)>;
    return EigenvaluesOperator<Real, Real, axes>(byMagnitude ? EigenvalueOrder::ByMagnitude : EigenvalueOrder::ByValue);
  });
}

Filter
MeasureOfTensors(unsigned int dimension, const HessianMeasure & measure)
{
  return StencilFilter(dimension, [measure](auto zero, auto axes) {
    using Real = RealFor<decltype(zero)>;
    return HessianMeasureOperator<Real, Real, axes>(measure);
  });
}
} // namespace

void
BindDifferences(nb::module_ & module)
{
  module.def("gradient", Oriented<GradientOperator>);
  module.def("jacobian_determinant", Oriented<JacobianDeterminantOperator>);
  module.def("gradient_magnitude", GradientMagnitude);
  module.def("laplacian", Laplacian);
  module.def("derivative", Derivative);
  module.def("sobel", Sobel);
  module.def("wide_gradient", WideGradient);
  module.def("vector_gradient_magnitude", VectorGradientMagnitude);
  module.def("eigenvalues", EigenvaluesOfTensors);
  module.def("measure", MeasureOfTensors);
}
} // namespace package
