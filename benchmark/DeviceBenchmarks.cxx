// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/DiscreteGaussian.h"
#include "CudaImageFeatures/Gradient.h"
#include "CudaImageFeatures/JacobianDeterminant.h"
#include "CudaImageFeatures/Laplacian.h"
#include "CudaImageFeatures/LocalExtrema.h"
#include "CudaImageFeatures/Sobel.h"
#include "Device.h"

namespace bench
{
namespace
{
template <typename TOperator>
void
AddStencil(const std::string &                             what,
           const TOperator &                               stencil,
           const Extent &                                  size,
           double                                          limit,
           const Boundary<typename TOperator::InputType> & boundary = {})
{
  using Input = typename TOperator::InputType;
  using Output = typename TOperator::OutputType;
  constexpr int Components = std::max(TOperator::Components, 1);
  AddLaunch(Named(what, size),
            [=](const Buffers & buffers) {
              LaunchStencil(
                stencil, buffers.Input<Input>(size, Components), buffers.Output<Output>(), nullptr, boundary);
            },
            { { Kind::Floor,
                limit,
                {},
                static_cast<double>(PixelCount(size) * (Components * sizeof(Input) + sizeof(Output))) } });
}

void
AddStencils()
{
  for (const Extent & size : { Cube, Odd })
  {
    const double limit = size == Cube ? 1.15 : 1.40;
    AddStencil("gradient", GradientOperator<float, float, 3>(Spacing, Oblique), size, size == Cube ? 1.10 : 1.20);
    AddLaunch(Named("textbook gradient", size),
              [size](const Buffers & buffers) { TextbookGradient(buffers.Input(size).data, size, buffers.Output()); },
              { { Kind::Floor, 0, {}, 16.0 * static_cast<double>(PixelCount(size)) } });
    AddStencil("magnitude", GradientMagnitudeOperator<float, float, 3>(Spacing), size, limit);
    AddStencil("Laplacian", LaplacianOperator<float, float, 3>(Spacing), size, limit);
    for (const unsigned int axis : { 0U, 1U, 2U })
    {
      // The operator is set up as the filter does it.
      ConvolutionOperator<float, float, 3> derivative(axis, { -0.6, 0, 0.6 });
      derivative.bitExact = false;
      AddStencil(std::string("derivative along ") + "xyz"[axis], derivative, size, limit);
    }
    AddStencil(
      "derivative along z, to the bit,", ConvolutionOperator<float, float, 3>(2, { -0.6, 0, 0.6 }), size, limit);
    AddStencil("Jacobian", JacobianDeterminantOperator<float, float, 3>(Spacing, Oblique), size, limit);
    AddStencil("Sobel", SobelOperator<float, float, 3>({ 6, 3, 1 }), size, 2);
    using Extrema = LocalExtremaOperator<Maxima, float, 3>;
    AddStencil("extrema", Extrema(), size, 2, Extrema::IgnoringOutside());
  }
  AddStencil(
    "gradient", GradientOperator<float, float, 2>({ 0.7, 0.8 }, { { { 0.8, -0.6 }, { 0.6, 0.8 } } }), Square, 1.10);
  AddStencil("gradient, int16", GradientOperator<std::int16_t, float, 3>(Spacing, Oblique), Cube, 1.20);
  AddStencil("gradient, uint8", GradientOperator<std::uint8_t, float, 3>(Spacing, Oblique), Cube, 1.20);
}

void
AddDiscreteGaussian()
{
  const auto                             taps = DiscreteGaussianTaps(4);
  const SeparableKernel<float, float, 3> discrete{ { taps, taps, taps } };
  AddLaunch(
    Named("discrete Gaussian, variance 4,", Cube),
    [=](const Buffers & buffers) {
      LaunchSeparable(discrete, buffers.Input(Cube), buffers.Output(), buffers.GetScratch());
    },
    { { Kind::Milliseconds, 1.8 } },
    BytesAVoxel(ScratchBytes(discrete, Cube), 1, Cube));
}
} // namespace

void
AddDeviceBenchmarks()
{
  AddLaunch(DeviceCopy, [](const Buffers & buffers) {
    Check(cudaMemcpyAsync(
      buffers.output.get(), buffers.input.get(), static_cast<std::size_t>(DeviceCopyBytes), cudaMemcpyDeviceToDevice));
  });
  AddStencils();
  AddDiscreteGaussian();
  AddGaussianBenchmarks();
  AddFilterBenchmarks();
  AddResamplingBenchmarks();
  AddMatchingAndShrinkBenchmarks();
  AddStatisticsBenchmarks();
}
} // namespace bench
