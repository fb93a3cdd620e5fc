// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Bilateral.h"
#include "CudaImageFeatures/Canny.h"
#include "CudaImageFeatures/Diffusion.h"
#include "CudaImageFeatures/GradientVectorFlow.h"
#include "CudaImageFeatures/HessianEigenvalues.h"
#include "CudaImageFeatures/Intensity.h"
#include "CudaImageFeatures/Median.h"
#include "CudaImageFeatures/Sharpening.h"
#include "CudaImageFeatures/StructureTensor.h"
#include "CudaImageFeatures/ZeroCrossing.h"
#include "Device.h"

// What LaunchFilter runs.
namespace bench
{
namespace
{
constexpr Grid   Anisotropic{ 3, Spacing };
constexpr Extent Small{ 256, 256, 256 };

template <typename TInput = float, typename TOutput = float, typename TParameters>
void
AddFilter(const std::string & what,
          const TParameters & parameters,
          const Extent &      size,
          const Target &      target = { Kind::Milliseconds, 0 },
          int                 components = 1)
{
  AddLaunch(Named(what, size),
            [=](const Buffers & buffers) {
              LaunchFilter(
                parameters, buffers.Input<TInput>(size, components), buffers.Output<TOutput>(), buffers.GetScratch());
            },
            { target });
}

/** `reads` counts the passes over the input. */
template <typename TInput = float, typename TOutput = float, typename TParameters>
void
AddPointwise(const std::string & what, const TParameters & parameters, int components = 1, int reads = 1)
{
  const auto bytes = static_cast<double>(PixelCount(Cube) * (reads * components * sizeof(TInput) + sizeof(TOutput)));
  AddFilter<TInput, TOutput>(what, parameters, Cube, { Kind::Floor, 1.1, {}, bytes }, components);
}

void
AddMedians()
{
  const auto noLongerThan = [](const std::string & cube, const Extent & size) {
    return Target{ Kind::Times, 1, Named("median, radius " + cube, size) };
  };
  AddFilter<short, short>("median, radius 1, int16", MedianParameters{ 3 }, Cube, { Kind::Milliseconds, 1.2 });
  AddFilter<short, short>("median, radius 2, int16", MedianParameters{ 3, { 2, 2, 2 } }, Cube);
  AddFilter("median, radius 3,", MedianParameters{ 3, { 3, 3, 3 } }, Small, { Kind::Milliseconds, 8 });
  AddFilter("median, radius 5,", MedianParameters{ 3, { 5, 5, 5 } }, Small);
  AddFilter("median of 3x3x1,", MedianParameters{ 3, { 1, 1, 0 } }, Cube, noLongerThan("1,", Cube));
  AddFilter<short, short>(
    "median of 3x1x3, int16", MedianParameters{ 3, { 1, 0, 1 } }, Cube, noLongerThan("1, int16", Cube));
  AddFilter("median of 5x5x1,", MedianParameters{ 3, { 2, 2, 0 } }, Cube, noLongerThan("2,", Cube));
  AddFilter("median of 5x5x3,", MedianParameters{ 3, { 2, 2, 1 } }, Cube, noLongerThan("2,", Cube));
  AddFilter("median of 7x7x1,", MedianParameters{ 3, { 3, 3, 0 } }, Small, noLongerThan("3,", Small));
  AddFilter("median of 5x7x7,", MedianParameters{ 3, { 2, 3, 3 } }, Small, noLongerThan("3,", Small));
  AddFilter("median, radius 1,", MedianParameters{ 2 }, Square);
  AddFilter("median of 3x1,", MedianParameters{ 2, { 1, 0 } }, Square, noLongerThan("1,", Square));
  AddFilter("median, radius 2,", MedianParameters{ 2, { 2, 2 } }, Square);
  AddFilter("median of 3x5,", MedianParameters{ 2, { 1, 2 } }, Square, noLongerThan("2,", Square));
  AddFilter("median of 5x3,", MedianParameters{ 2, { 2, 1 } }, Square, noLongerThan("2,", Square));
  AddFilter("median of 1x5,", MedianParameters{ 2, { 0, 2 } }, Square, noLongerThan("2,", Square));
  AddFilter("median, radius 7,", MedianParameters{ 2, { 7, 7 } }, Square);
}
} // namespace

void
AddFilterBenchmarks()
{
  using Diffusion = AnisotropicDiffusionParameters;
  for (const Extent & size : { Cube, Odd })
  {
    const auto within = [&size](double milliseconds) {
      return Target{ Kind::Milliseconds, size == Cube ? milliseconds : 0 };
    };
    AddFilter(
      "gradient diffusion, an iteration,", Diffusion{ Diffusion::Kind::Gradient, Anisotropic }, size, within(0.7));
    AddFilter(
      "curvature diffusion, an iteration,", Diffusion{ Diffusion::Kind::Curvature, Anisotropic }, size, within(0.95));
    AddFilter("curvature flow, an iteration,", CurvatureFlowParameters{ Anisotropic }, size, within(0.55));
    AddFilter("median, radius 1,", MedianParameters{ 3 }, size, within(2));
    AddFilter("median, radius 2,", MedianParameters{ 3, { 2, 2, 2 } }, size, within(10));
    AddFilter("structure tensor", StructureTensorParameters{ Anisotropic }, size, within(11));
    AddFilter("eigenvalues of the Hessian", HessianEigenvaluesParameters{ Anisotropic, 2 }, size, within(6.5));
  }
  AddMedians();
  AddFilter("bilateral, sigma 1,", BilateralParameters{ { 3 }, { 1, 1, 1 } }, Small);
  AddFilter("vector diffusion, an iteration,",
            Diffusion{ Diffusion::Kind::VectorGradient, Anisotropic },
            Small,
            { Kind::Milliseconds, 0 },
            3);
  AddFilter(
    "gradient vector flow, an iteration,", GradientVectorFlowParameters{ 3, 1 }, Small, { Kind::Milliseconds, 0 }, 3);
  AddFilter("unsharp mask", UnsharpMaskParameters{ Anisotropic }, Cube);
  AddFilter("Laplacian sharpening", LaplacianSharpeningParameters{ Anisotropic }, Cube);

  const auto taps = DiscreteGaussianTaps(2);
  AddFilter("zero-crossing edges, variance 2,", ZeroCrossingEdgesParameters{ Anisotropic, { taps, taps, taps } }, Cube);
  AddLaunch(
    Named("Canny, variance 2,", Cube),
    [canny = CannyParameters<float, 3>{ { taps, taps, taps }, 80, 140 }](const Buffers & buffers) {
      LaunchCanny(
        canny, buffers.Input(Cube), buffers.Output(), buffers.Output() + PixelCount(Cube), buffers.GetScratch());
    },
    { { Kind::Milliseconds, 7 } });

  AddPointwise<short>("cast from int16", CastParameters{});
  AddPointwise("sigmoid", SigmoidParameters{ -300, 2000 });
  AddPointwise<float, std::uint8_t>("rescale to bytes", RescaleIntensityParameters{ 0, 255 }, 1, 2);
  AddPointwise("rescale", RescaleIntensityParameters{}, 1, 2);
  AddPointwise("windowing", IntensityWindowingParameters{ 1000, 3000 });
  AddPointwise("shift and scale", ShiftScaleParameters{ 3, 0.7 });
  AddPointwise("clamp", ClampParameters{ 1000, 3000 });
  AddPointwise<float, std::uint8_t>("binary threshold to bytes", BinaryThresholdParameters{ 1000, 3000 });
  AddPointwise("vector magnitude", VectorMagnitudeParameters{}, 3);
}
} // namespace bench
