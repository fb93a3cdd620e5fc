// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Canny.h"
#include "CudaImageFeatures/Diffusion.h"
#include "CudaImageFeatures/LocalExtrema.h"
#include "HostOperators.h"
#include "core/canny/PhysicalCannyOperators.h"
#include "core/crossing/PairedLaplacian.h"

namespace package
{
namespace
{
/** The value of T that lets the same pixels pass as `threshold`. */
template <typename T>
T
ThresholdAs(double threshold, bool minima)
{
  if constexpr (IsReal<T>)
  {
    return minima ? RoundedUp<T>(threshold) : RoundedDown<T>(threshold);
  }
  else
  {
    const Vec<double, 2> range = RangeOf(ScalarTypeOf<T>);
    return static_cast<T>(Clamp(minima ? std::ceil(threshold) : std::floor(threshold), range[0], range[1]));
  }
}

/** Calls `use` with the operator for pixels of type T. */
template <typename T, unsigned int VDimension, typename TUse>
void
WithExtrema(bool minima, bool fullyConnected, double threshold, const TUse & use)
{
  const T limit = ThresholdAs<T>(threshold, minima);
  minima ? use(LocalExtremaOperator<Minima, T, VDimension>(fullyConnected, limit))
         : use(LocalExtremaOperator<Maxima, T, VDimension>(fullyConnected, limit));
}

Filter
LocalExtrema(unsigned int dimension, bool minima, bool fullyConnected, double threshold)
{
  const auto run = [=](const Executor & executor, const Volumes & volumes) {
    VisitTypeAndDimension(volumes.front(), dimension, [&](auto zero, auto axes) {
      WithExtrema<decltype(zero), axes>(minima, fullyConnected, threshold, [&](const auto & extrema) {
        Run(executor, extrema, volumes.front(), volumes.back(), extrema.IgnoringOutside());
      });
    });
  };
  const auto onHost = [=](auto zero, auto axes, const Volumes & volumes, const Box & part) {
    WithExtrema<decltype(zero), axes>(minima, fullyConnected, threshold, [&](const auto & extrema) {
      ApplyStencil(extrema, volumes, part, extrema.IgnoringOutside());
    });
  };
  return { run, Typed(dimension, onHost) };
}

Filter
ZeroCrossing(unsigned int dimension)
{
  return StencilFilter(dimension,
                       [](auto zero, auto axes) { return ZeroCrossingOperator<RealFor<decltype(zero)>, axes>(); });
}

/** The root mean square of the gradient of the smoothed image, which `smoothed` receives. It waits for the device. */
double
TypicalStrength(const Executor & executor,
                const Grid &     grid,
                const Taps &     taps,
                const Volume &   input,
                const Volume &   smoothed)
{
  Separable(taps, false).run(executor, { input, smoothed });
  const AnisotropicDiffusionParameters onGrid{ AnisotropicDiffusionParameters::Kind::Gradient, grid };
  const double strength = std::sqrt(AverageSquaredGradient(Alternation(executor, smoothed, smoothed, 0), onGrid));
  if (!std::isfinite(strength))
  {
    throw std::invalid_argument("The image holds NaN or infinity, so canny needs lower and upper.");
  }
  return strength;
}

/** With `relative`, the thresholds are in units of the TypicalStrength, which a further output on the host receives. */
Filter
Canny(const PlacedGrid & placed, const Taps & taps, double lower, double upper, bool relative)
{
  return { [=, grid = placed.grid](const Executor & executor, const Volumes & volumes) {
    const Volume & input = volumes.front();
    VisitRealAndDimension(NeedsDouble(input.pixel.type), grid.dimension, [&](auto zero, auto axes) {
      using Real = decltype(zero);
      const Volume strength = executor.Allocate(input.box, { ScalarTypeOf<Real> });
      const double unit = relative ? TypicalStrength(executor, grid, taps, input, strength) : 1;
      if (relative)
      {
        *static_cast<double *>(volumes.at(1).data) = unit;
      }
      const CannyParameters<Real, axes> canny{
        taps, static_cast<Real>(lower * unit), static_cast<Real>(upper * unit), grid
      };
      Run(executor, canny, input, volumes.back(), strength);
    });
  } };
}

template <template <typename, unsigned int> class TOperator>
HostOperator
CannyStep(const PlacedGrid & placed)
{
  return HostStencil(placed.grid.dimension,
                     [grid = placed.grid](auto zero, auto axes) { return TOperator<decltype(zero), axes>(grid); });
}

/** Returns the Laplacian that comes between the smoothing and the crossings. */
HostOperator
LaplacianOfEdges(const PlacedGrid & placed)
{
  return HostStencil(placed.grid.dimension, [spacing = placed.grid.spacing](auto zero, auto axes) {
    return EdgeLaplacianOperator<decltype(zero), axes>(Leading<axes>(spacing));
  });
}
} // namespace

void
BindDetectors(nb::module_ & module)
{
  module.def("local_extrema", LocalExtrema);
  module.def("zero_crossing", ZeroCrossing);
  module.def("zero_crossing_edges", [](const PlacedGrid & placed, const Taps & taps) {
    return OnReals(FilterOf(ZeroCrossingEdgesParameters{ placed.grid, taps }));
  });
  module.def("host_laplacian_of_edges", LaplacianOfEdges);
  module.def("canny", Canny);
  module.def("host_canny_curvature", CannyStep<PhysicalCurvatureOperator>);
  module.def("host_canny_strength", CannyStep<PhysicalStrengthOperator>);
}
} // namespace package
