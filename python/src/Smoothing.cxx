// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Bilateral.h"
#include "CudaImageFeatures/Median.h"
#include "CudaImageFeatures/Sharpening.h"
#include "HostOperators.h"
#include "core/diffusion/DiffusionOperators.h"

namespace package
{
namespace
{
using Kind = AnisotropicDiffusionParameters::Kind;

/** `kind` counts in the order of Kind. */
AnisotropicDiffusionParameters
DiffusionOf(int kind, const PlacedGrid & placed, unsigned int iterations, double timeStep, double conductance)
{
  AnisotropicDiffusionParameters parameters{ static_cast<Kind>(kind), placed.grid, iterations, timeStep, conductance };
  parameters.physical = true;
  return parameters;
}

HostOperator
DiffusionStepOnHost(int                kind,
                    const PlacedGrid & placed,
                    double             timeStep,
                    double             conductance,
                    double             averageSquaredGradient)
{
  const AnisotropicDiffusionParameters parameters = DiffusionOf(kind, placed, 1, timeStep, conductance);
  const auto conductanceFor = [step = DiffusionStep(parameters), averageSquaredGradient](auto zero) {
    return Conductance<decltype(zero)>::For(step, averageSquaredGradient);
  };
  if (parameters.kind == Kind::Gradient)
  {
    return HostStencil(placed.grid.dimension, [=](auto zero, auto axes) {
      return GradientDiffusionOperator<decltype(zero), axes>{ {}, conductanceFor(zero) };
    });
  }
  if (parameters.kind == Kind::Curvature)
  {
    return HostStencil(placed.grid.dimension, [=](auto zero, auto axes) {
      return CurvatureDiffusionOperator<decltype(zero), axes>{ {}, conductanceFor(zero) };
    });
  }
  return HostDirect(placed.grid.dimension, [=](auto zero, const Box &) {
    return VectorDiffusionOperator<decltype(zero)>{ conductanceFor(zero) };
  });
}

/** Its operator on the CPU is one iteration. */
Filter
CurvatureFlow(const PlacedGrid & placed, unsigned int iterations, double timeStep)
{
  const CurvatureFlowParameters parameters{ placed.grid, iterations, timeStep, true };
  return FilterOf(parameters, HostStencil(placed.grid.dimension, [parameters](auto zero, auto axes) {
                    return CurvatureFlowOperator<decltype(zero), axes>(parameters);
                  }));
}

/** Its operator on the CPU is one iteration, whose inputs are the flow so far and the field. */
Filter
VectorFlow(const std::vector<double> & axisWeights, unsigned int iterations, double noiseLevel, double timeStep)
{
  const GradientVectorFlowParameters parameters{
    static_cast<unsigned int>(axisWeights.size()), iterations, noiseLevel, ForAxes(axisWeights, 0.0), true, timeStep
  };
  return FilterOf(parameters, HostDirect(parameters.dimension, [parameters](auto zero, const Box &) {
                    return VectorFlowOperator<decltype(zero)>(parameters);
                  }));
}

/** The domain sigma is in pixels. */
Filter
Bilateral(const std::vector<double> & domainSigma, double rangeSigma, const std::vector<std::int64_t> & radius)
{
  BilateralParameters parameters{ { static_cast<unsigned int>(radius.size()) }, ForAxes(domainSigma, 1.0), rangeSigma };
  parameters.radius = ForAxes<std::int64_t>(radius, 0);
  parameters.propagatesNaN = true;
  return FilterOf(parameters);
}

Filter
UnsharpMask(const PlacedGrid & placed, const std::vector<double> & sigma, double amount, double threshold)
{
  UnsharpMaskParameters parameters{ placed.grid, ForAxes(sigma, 1.0), amount, threshold };
  parameters.clamp = false;
  parameters.propagatesNaN = true;
  return FilterOf(parameters);
}
} // namespace

void
BindSmoothing(nb::module_ & module)
{
  module.def("diffusion",
             [](int kind, const PlacedGrid & placed, unsigned int iterations, double step, double conductance) {
               return FilterOf(DiffusionOf(kind, placed, iterations, step, conductance));
             });
  module.def("host_diffusion_step", DiffusionStepOnHost);
  module.def("curvature_flow", CurvatureFlow);
  module.def("gradient_vector_flow", VectorFlow);
  module.def("median", [](const std::vector<std::int64_t> & radius) {
    return FilterOf(
      MedianParameters{ static_cast<unsigned int>(radius.size()), ForAxes<std::int64_t>(radius, 0), true });
  });
  module.def("bilateral", Bilateral);
  module.def("unsharp_mask", UnsharpMask);
  module.def("laplacian_sharpening", [](const PlacedGrid & placed) {
    return FilterOf(LaplacianSharpeningParameters{ placed.grid, IsSheared(placed.grid), true });
  });
}
} // namespace package
