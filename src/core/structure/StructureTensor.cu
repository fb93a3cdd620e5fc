// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/RecursiveGaussian.h"
#include "CudaImageFeatures/StructureTensor.h"
#include "core/pointwise/Pointwise.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
template <int VDimension>
struct OuterProductOperator : PointwiseOperator<float>
{
  static constexpr int Inputs = 0;

  template <typename T>
  __device__ float
  operator()(const T * gradients, std::int64_t index) const
  {
    constexpr int Length = VDimension * (VDimension + 1) / 2;
    const T *     gradient = gradients + index / Length * VDimension;
    const auto    element = static_cast<int>(index % Length);
    const int     row = element < VDimension ? 0 : element < Length - 1 ? 1 : VDimension - 1;
    return static_cast<float>(gradient[row]) *
           static_cast<float>(gradient[element - row * VDimension + row * (row + 1) / 2]);
  }
};
} // namespace

void
Run(const Executor &                  executor,
    const StructureTensorParameters & parameters,
    const Volume &                    input,
    const Volume &                    output)
{
  const Grid &    grid = parameters.grid;
  GaussianProgram gradient =
    GradientRecursiveGaussian(grid, Vec<double, 3>::Filled(parameters.gradientSigma), parameters.normalizeAcrossScale);
  GaussianProgram smoothing = SmoothingRecursiveGaussian(grid, Vec<double, 3>::Filled(parameters.integrationSigma));
  gradient.approximate = smoothing.approximate = parameters.approximate;
  ValidateComponents(input, 1, "input");
  ValidateComponents(output, OutputComponents(parameters, 1), "output");
  if (!IsRealType(output.pixel.type))
  {
    throw Error("A structure tensor needs an output of float or double.");
  }
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const Volume products =
      workspace.Temporary(output.box, PixelFormat{ ScalarTypeOf<float>, output.pixel.components });
    {
      const Volume gradients =
        workspace.Temporary(output.box, PixelFormat{ ScalarTypeOf<float>, static_cast<int>(grid.dimension) });
      Run(Portion(executor, 0.3), gradient, input, gradients);
      VisitDimension(grid.dimension, [&](auto dimension) {
        Portion(executor, 0.1)
          .Run(PointwiseJob(OuterProductOperator<decltype(dimension)::value>{}, { gradients }, products));
      });
    }
    Run(Portion(executor, 0.6), smoothing, products, output);
  });
}
} // namespace itk::CudaFeatures::detail
