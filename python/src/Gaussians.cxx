// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Canny.h"
#include "CudaImageFeatures/Diffusion.h"
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "CudaImageFeatures/Runtime.h"
#include "CudaImageFeatures/StructureTensor.h"
#include "CudaImageFeatures/ZeroCrossing.h"
#include "Filter.h"

namespace package
{
namespace
{
Filter
Recursive(GaussianProgram program, bool approximate)
{
  program.approximate = approximate;
  return FilterOf(program);
}

/** An axis whose sigma is 0 gets no pass. */
Filter
Smoothing(const PlacedGrid & placed, const std::vector<double> & sigma, bool approximate)
{
  const Grid &    grid = placed.grid;
  GaussianProgram program{ grid.dimension, {} };
  for (unsigned int i = 0; i < grid.dimension; ++i)
  {
    // ITK's order: the last axis, then the others from x on.
    if (const unsigned int axis = (i + grid.dimension - 1) % grid.dimension; sigma.at(axis) > 0)
    {
      program.passes.push_back(RecursiveGaussian(grid, sigma[axis], axis, 0).passes.front());
    }
  }
  return program.passes.empty() ? FilterOf(CastParameters{}) : Recursive(program, approximate);
}

/** Component i of the result is ITK's component `order[i]`. */
Filter
Hessian(const PlacedGrid &                placed,
        double                            sigma,
        bool                              normalize,
        bool                              approximate,
        const std::vector<unsigned int> & order)
{
  const GaussianProgram itks = HessianRecursiveGaussian(placed.grid, sigma, normalize);
  GaussianProgram       program = itks;
  for (unsigned int i = 0; i < itks.passes.back().fields.size(); ++i)
  {
    program.passes.back().fields[i] = itks.passes.back().fields.at(order.at(i));
    program.weights[i] = itks.weights[order[i]];
  }
  return Recursive(program, approximate);
}

Filter
Separable(const Taps & taps, bool cancels)
{
  return { [=](const Executor & executor, const Volumes & volumes) {
    VisitTypeAndDimension(volumes.front(), static_cast<unsigned int>(taps.size()), [&](auto zero, auto axes) {
      SeparableKernel<decltype(zero), RealFor<decltype(zero)>, axes> kernel{ taps };
      kernel.cancels = cancels;
      // Like the launcher, it takes scratch for the whole image rather than compute halos twice.
      const Intercepting uncut(executor, [&executor](Job job) {
        job.residentBytes = NoMemoryLimit;
        executor.Run(job);
      });
      Run(uncut, kernel, volumes.front(), volumes.back());
    });
  } };
}

/** The root mean square of the gradient of the smoothed image, which `smoothed` receives. It waits for the device. */
double
TypicalStrength(const Executor & executor, const Taps & taps, const Volume & input, const Volume & smoothed)
{
  Separable(taps, false).run(executor, { input, smoothed });
  const AnisotropicDiffusionParameters inPixels{ AnisotropicDiffusionParameters::Kind::Gradient,
                                                 { static_cast<unsigned int>(taps.size()) } };
  const double strength = std::sqrt(AverageSquaredGradient(Alternation(executor, smoothed, smoothed, 0), inPixels));
  if (!std::isfinite(strength))
  {
    throw std::invalid_argument("The image holds NaN or infinity, so canny needs lower and upper.");
  }
  return strength;
}

/** With `relative`, the thresholds are in units of the TypicalStrength. */
Filter
Canny(const Taps & taps, double lower, double upper, bool relative)
{
  return { [=](const Executor & executor, const Volumes & volumes) {
    const Volume & input = volumes.front();
    VisitRealAndDimension(
      NeedsDouble(input.pixel.type), static_cast<unsigned int>(taps.size()), [&](auto zero, auto axes) {
        using Real = decltype(zero);
        const Volume                      strength = executor.Allocate(input.box, { ScalarTypeOf<Real> });
        const double                      unit = relative ? TypicalStrength(executor, taps, input, strength) : 1;
        const CannyParameters<Real, axes> canny{ taps,
                                                 static_cast<Real>(lower * unit),
                                                 static_cast<Real>(upper * unit) };
        Run(executor, canny, input, volumes.back(), strength);
      });
  } };
}

void
BindRecursive(nb::module_ & module)
{
  module.attr("MAXIMUM_RECURSIVE_SIGMA") = MaximumRecursiveSigma;
  module.def("smooth", Smoothing);
  module.def("hessian", Hessian);
  module.def(
    "recursive_gaussian",
    [](const PlacedGrid & placed, double sigma, bool normalize, bool approximate, unsigned int axis, int order) {
      return Recursive(RecursiveGaussian(placed.grid, sigma, axis, order, normalize), approximate);
    });
  module.def("gaussian_gradient", [](const PlacedGrid & placed, double sigma, bool normalize, bool approximate) {
    return Recursive(GradientRecursiveGaussian(placed.grid, Vec<double, 3>::Filled(sigma), normalize), approximate);
  });
  module.def("gaussian_gradient_magnitude",
             [](const PlacedGrid & placed, double sigma, bool normalize, bool approximate) {
               return Recursive(GradientMagnitudeRecursiveGaussian(placed.grid, sigma, normalize), approximate);
             });
  module.def("gaussian_laplacian", [](const PlacedGrid & placed, double sigma, bool normalize, bool approximate) {
    return Recursive(LaplacianRecursiveGaussian(placed.grid, sigma, normalize), approximate);
  });
  module.def("structure_tensor",
             [](const PlacedGrid & placed, double gradient, double integration, bool normalize, bool approximate) {
               return FilterOf(StructureTensorParameters{ placed.grid, gradient, integration, normalize, approximate });
             });
  module.def(
    "multiscale",
    [](
      const PlacedGrid & placed, const std::vector<double> & sigmas, const HessianMeasure & measure, bool approximate) {
      return FilterOf(MultiScaleMeasure{ placed.grid, sigmas, measure, true, approximate });
    });
}
} // namespace

void
BindGaussians(nb::module_ & module)
{
  BindRecursive(module);
  module.def("gaussian_taps", DiscreteGaussianTaps);
  module.def("derivative_taps", DerivativeTaps);
  module.def("separable", Separable);
  module.def("canny", Canny);
  module.def("zero_crossing_edges", [](const PlacedGrid & placed, const Taps & taps) {
    return OnReals(FilterOf(ZeroCrossingEdgesParameters{ placed.grid, taps }));
  });
}
} // namespace package
