// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Bilateral.h"
#include "CudaImageFeatures/Diffusion.h"
#include "CudaImageFeatures/GradientVectorFlow.h"
#include "CudaImageFeatures/Median.h"
#include "CudaImageFeatures/Sharpening.h"
#include "Filter.h"

namespace package
{
namespace
{
using Kind = AnisotropicDiffusionParameters::Kind;

template <Kind VKind>
Filter
Diffusion(const PlacedGrid & placed, unsigned int iterations, double timeStep, double conductance)
{
  return FilterOf(AnisotropicDiffusionParameters{ VKind, placed.grid, iterations, timeStep, conductance });
}
} // namespace

void
BindSmoothing(nb::module_ & module)
{
  module.def("gradient_diffusion", Diffusion<Kind::Gradient>);
  module.def("curvature_diffusion", Diffusion<Kind::Curvature>);
  module.def("vector_diffusion", Diffusion<Kind::VectorGradient>);
  module.def("curvature_flow", [](const PlacedGrid & placed, unsigned int iterations, double timeStep) {
    return FilterOf(CurvatureFlowParameters{ placed.grid, iterations, timeStep });
  });
  module.def("gradient_vector_flow", [](unsigned int dimension, unsigned int iterations, double noiseLevel) {
    return FilterOf(GradientVectorFlowParameters{ dimension, iterations, noiseLevel });
  });
  module.def("median", [](const std::vector<std::int64_t> & radius) {
    return FilterOf(MedianParameters{ static_cast<unsigned int>(radius.size()), ForAxes<std::int64_t>(radius, 0) });
  });
  module.def("bilateral", [](const PlacedGrid & placed, double domainSigma, double rangeSigma) {
    return FilterOf(BilateralParameters{ placed.grid, Vec<double, 3>::Filled(domainSigma), rangeSigma });
  });
  module.def("unsharp_mask",
             [](const PlacedGrid & placed, const std::vector<double> & sigma, double amount, double threshold) {
               return FilterOf(UnsharpMaskParameters{ placed.grid, ForAxes(sigma, 1.0), amount, threshold, false });
             });
  module.def("laplacian_sharpening",
             [](const PlacedGrid & placed) { return FilterOf(LaplacianSharpeningParameters{ placed.grid }); });
}
} // namespace package
