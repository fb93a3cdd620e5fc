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

/** Times doubles in and out, since the approximate mode gains only there. */
void
AddDoubles(const std::string & what, GaussianProgram program)
{
  for (const bool approximate : { false, true })
  {
    program.approximate = approximate;
    AddLaunch(Named(what + (approximate ? ", double, approximate," : ", double,"), Cube), [=](const Buffers & buffers) {
      LaunchRecursiveGaussian(program, buffers.Input<double>(Cube), buffers.Output<double>(), buffers.GetScratch());
    });
  }
}

void
AddMeasure(const std::string & what, const MultiScaleMeasure & measure, const Extent & size, double milliseconds)
{
  AddLaunch(
    Named(what, size),
    [=](const Buffers & buffers) {
      LaunchMultiScaleMeasure(measure, buffers.Input(size), buffers.Output(), buffers.GetScratch());
    },
    { { Kind::Milliseconds, milliseconds } },
    BytesAVoxel(ScratchBytes(measure, size), 1, size));
}
} // namespace

void
AddGaussianBenchmarks()
{
  const Grid        grid{ 3, { 1, 1, 1 }, Oblique };
  MultiScaleMeasure objectness{ grid, { 1, 1.41, 2, 2.83, 4 } };
  for (const Extent & size : { Cube, Odd })
  {
    for (const int sigma : { 2, 8 })
    {
      const auto target = [&](double cube, double odd) {
        return (size == Cube ? cube : odd) * (sigma == 2 ? 1 : 1.15);
      };
      const std::string suffix = ", sigma " + std::to_string(sigma) + ',';
      const auto        sigmas = Vec<double, 3>::Filled(sigma);
      AddProgram("smoothing" + suffix, SmoothingRecursiveGaussian(grid, sigmas), size, target(1.4, 1.7));
      AddProgram("Gaussian gradient" + suffix, GradientRecursiveGaussian(grid, sigmas), size, target(3.4, 4.1));
      AddProgram("Gaussian magnitude" + suffix,
                 GradientMagnitudeRecursiveGaussian(grid, sigma),
                 size,
                 sigma == 2 && size == Cube ? 2.9 : target(3.0, 3.6));
      AddProgram("Gaussian Laplacian" + suffix, LaplacianRecursiveGaussian(grid, sigma), size, 0);
      AddProgram("Hessian" + suffix, HessianRecursiveGaussian(grid, sigma), size, target(6.0, 7.2));
    }
    AddMeasure("objectness, 5 scales,", objectness, size, size == Cube ? 27 : 36);
  }
  AddProgram("Gaussian gradient, sigma 20,", GradientRecursiveGaussian(grid, { 20, 20, 20 }), Cube, 0);
  AddProgram("Hessian, sigma 20,", HessianRecursiveGaussian(grid, 20), Cube, 0);
  AddProgram("smoothing, sigma 2,", SmoothingRecursiveGaussian({ 2 }, { 2, 2, 2 }), Square, 0);
  AddProgram("Gaussian gradient, sigma 2,", GradientRecursiveGaussian({ 2 }, { 2, 2, 2 }), Square, 0);

  AddDoubles("smoothing", SmoothingRecursiveGaussian(grid, { 2, 2, 2 }));
  AddDoubles("Gaussian magnitude", GradientMagnitudeRecursiveGaussian(grid, 2));
  MultiScaleMeasure vesselness = objectness;
  vesselness.measure.kind = HessianMeasure::Kind::Vesselness;
  AddMeasure("vesselness, 5 scales,", vesselness, Cube, 0);
  objectness.approximate = true;
  AddMeasure("objectness, 5 scales, approximate,", objectness, Cube, 0);
}
} // namespace bench
