// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Convolution.h"
#include "CudaImageFeatures/DifferenceOfGaussians.h"
#include "CudaImageFeatures/Gradient.h"
#include "CudaImageFeatures/JacobianDeterminant.h"
#include "CudaImageFeatures/Laplacian.h"
#include "CudaImageFeatures/Sobel.h"
#include "CudaImageFeatures/ZeroCrossing.h"
#include "Operators.h"

namespace package
{
namespace
{
/** For an operator that is made from the spacing and the direction. */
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
  return StencilFilter(placed.grid.dimension, [spacing = placed.grid.spacing](auto zero, auto axes) {
    using Real = RealFor<decltype(zero)>;
    return LaplacianOperator<Real, Real, axes>(Leading<axes>(spacing));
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
Sobel(unsigned int dimension)
{
  // ITK 5's weights.
  const Vec<double, 3> crossSection = dimension == 2 ? Vec<double, 3>{ 2, 1, 0 } : Vec<double, 3>{ 6, 3, 1 };
  return StencilFilter(dimension, [crossSection](auto zero, auto axes) {
    return SobelOperator<decltype(zero), RealFor<decltype(zero)>, axes>(crossSection);
  });
}

Filter
ZeroCrossing(unsigned int dimension)
{
  return StencilFilter(dimension,
                       [](auto zero, auto axes) { return ZeroCrossingOperator<RealFor<decltype(zero)>, axes>(); });
}

Filter
LocalExtrema(unsigned int dimension, bool minima, bool fullyConnected, double threshold)
{
  return { [=](const Executor & executor, const Volumes & volumes) {
    VisitTypeAndDimension(volumes.front(), dimension, [&](auto zero, auto axes) {
      WithExtrema<decltype(zero), axes>(minima, fullyConnected, threshold, [&](const auto & extrema) {
        executor.Run(StencilJob(extrema, volumes.front(), volumes.back(), extrema.IgnoringOutside()));
      });
    });
  } };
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
  module.def("length", [] { return FilterOf(VectorMagnitudeParameters{}); });
  module.def("negation", [] { return FilterOf(ShiftScaleParameters{ 0, -1 }); });
  module.def("zero_crossing", ZeroCrossing);
  module.def("local_extrema", LocalExtrema);
  module.def("vector_gradient_magnitude", [](const PlacedGrid & placed, bool principal) {
    return StencilFilter(placed.grid.dimension, VectorGradientMagnitude(placed, principal));
  });
  module.def("eigenvalues", [](unsigned int dimension, bool byMagnitude) {
    return StencilFilter(dimension, EigenvaluesOfTensors(byMagnitude));
  });
  module.def("measure", [](unsigned int dimension, const HessianMeasure & measure) {
    return StencilFilter(dimension, MeasureOfTensors(measure));
  });
  module.def("wide_difference", [](unsigned int dimension, unsigned int width, bool reversed) {
    return OnReals(FilterOf(DifferenceOfGaussiansGradientParameters{ dimension, width, reversed }));
  });
}
} // namespace package
