// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "Device.h"

namespace bench
{
namespace
{
void
AddProgram(const std::string & what, const GaussianProgram & program, const Extent & size, double milliseconds)
{
  AddLaunch(
    Named(what, size),
    [=](const Buffers & buffers) {
      LaunchRecursiveGaussian(program, buffers.Input(size), buffers.Output(), buffers.GetScratch());
    },
    { { Kind::Milliseconds, milliseconds } },
    BytesAVoxel(ScratchBytes(program, size), program.OutputsPerComponent(), size));
}
} // namespace

void
AddGaussianBenchmarks()
{
  const GaussianGrid grid{ 3, { 1, 1, 1 }, Oblique };
  for (const int sigma : { 2, 8 })
  {
    const std::string suffix = ", sigma " + std::to_string(sigma) + ',';
    const auto        sigmas = Vec<double, 3>::Filled(sigma);
    AddProgram("smoothing" + suffix, SmoothingRecursiveGaussian(grid, sigmas), Cube, 2.4);
    AddProgram("Gaussian gradient" + suffix, GradientRecursiveGaussian(grid, sigmas), Cube, 5.5);
    AddProgram("Gaussian magnitude" + suffix, GradientMagnitudeRecursiveGaussian(grid, sigma), Cube, 5.5);
    AddProgram("Gaussian Laplacian" + suffix, LaplacianRecursiveGaussian(grid, sigma), Cube, 5.5);
    AddProgram("Hessian" + suffix, HessianRecursiveGaussian(grid, sigma), Cube, 10);
  }
  GaussianProgram approximate = HessianRecursiveGaussian(grid, 2);
  approximate.approximate = true;
  AddProgram("Hessian, approximate,", approximate, Cube, 0);
  AddProgram("Hessian, sigma 2,", HessianRecursiveGaussian(grid, 2), Odd, 0);
  AddProgram("smoothing, sigma 2,", SmoothingRecursiveGaussian({ 2 }, { 2, 2, 2 }), Square, 0);
  AddProgram("Gaussian gradient, sigma 2,", GradientRecursiveGaussian({ 2 }, { 2, 2, 2 }), Square, 0);

  const MultiScaleMeasure objectness{ grid, { 1, 1.41, 2, 2.83, 4 } };
  AddLaunch(
    Named("objectness, 5 scales,", Cube),
    [=](const Buffers & buffers) {
      LaunchMultiScaleMeasure(objectness, buffers.Input(Cube), buffers.Output(), buffers.GetScratch());
    },
    { { Kind::Milliseconds, 60 } },
    BytesAVoxel(ScratchBytes(objectness, Cube), 1, Cube));
}
} // namespace bench
