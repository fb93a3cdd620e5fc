// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/DiscreteGaussian.h"
#include "CudaImageFeatures/Gradient.h"
#include "CudaImageFeatures/JacobianDeterminant.h"
#include "CudaImageFeatures/Laplacian.h"
#include "CudaImageFeatures/LocalExtrema.h"
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "CudaImageFeatures/Sobel.h"
#include "Report.h"
#include "Textbook.h"

#include <cuda_runtime_api.h>

// Data on the device, through the public launchers.
namespace bench
{
namespace
{
using namespace itk::CudaFeatures;
using Kind = Target::Kind;

constexpr Extent            Cube{ 512, 512, 512 };
constexpr Extent            Odd{ 511, 509, 513 };
constexpr Extent            Square{ 8192, 8192, 1 };
constexpr Vec<double, 3>    Spacing{ 0.7, 0.8, 1.3 };
constexpr Matrix<double, 3> Oblique{ { { 0.8, -0.36, 0.48 }, { 0.6, 0.48, -0.64 }, { 0, 0.8, 0.6 } } };

struct Buffers
{
  static constexpr std::size_t Floats = 6 * PixelCount(Cube);

  Buffers() { FillWithNoise(static_cast<float *>(input.get()), Floats / 2); }

  template <typename T = float>
  [[nodiscard]] ImageView<const T>
  Input(const Extent & size, int components = 1) const
  {
    return { static_cast<const T *>(input.get()), size, components };
  }

  template <typename T = float>
  [[nodiscard]] T *
  Output() const
  {
    return static_cast<T *>(output.get());
  }

  [[nodiscard]] Scratch
  GetScratch() const
  {
    return { scratch.get(), Floats * sizeof(float) };
  }

  std::shared_ptr<void> input = detail::AllocateOnDevice(Floats / 2 * sizeof(float));
  std::shared_ptr<void> output = detail::AllocateOnDevice(Floats * sizeof(float));
  std::shared_ptr<void> scratch = detail::AllocateOnDevice(Floats * sizeof(float));
};

/** Wall-clock time, with the launcher's own work, of one launch in a row of several. */
void
AddLaunch(const std::string &                          name,
          const std::function<void(const Buffers &)> & launch,
          const std::vector<Target> &                  targets = {},
          const std::string &                          remark = {})
{
  constexpr int Launches = 4;
  const auto    prepare = [launch, remark]() -> Timed {
    static const Buffers buffers;
    launch(buffers);
    Check(cudaDeviceSynchronize());
    return [launch, remark](std::string & note) {
      note = remark;
      return Seconds([&launch] {
               for (int i = 0; i < Launches; ++i)
               {
                 launch(buffers);
               }
               Check(cudaDeviceSynchronize());
             }) /
             Launches;
    };
  };
  Add(name, 7, prepare, targets);
}

std::string
Named(const std::string & what, const Extent & size)
{
  return "device/" + what + (size == Cube ? " 512^3" : size == Odd ? " 511x509x513" : " 8192^2");
}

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
      AddStencil(std::string("derivative along ") + "xyz"[axis],
                 ConvolutionOperator<float, float, 3>(axis, { -0.6, 0, 0.6 }),
                 size,
                 limit);
    }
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

std::string
BytesAVoxel(std::size_t scratchBytes, int outputs, const Extent & size)
{
  return std::to_string((scratchBytes + PixelCount(size) / 2) / PixelCount(size) + sizeof(float) * (1 + outputs)) +
         " B/voxel";
}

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

void
AddGaussians()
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

  // ITK's kernel for a variance of 4 and the default maximum error.
  const std::vector<double>              taps{ 0.00931, 0.02611, 0.06152, 0.11838, 0.17990, 0.20956,
                                  0.17990, 0.11838, 0.06152, 0.02611, 0.00931 };
  const SeparableKernel<float, float, 3> discrete{ { taps, taps, taps } };
  AddLaunch(
    Named("discrete Gaussian, variance 4,", Cube),
    [=](const Buffers & buffers) {
      LaunchSeparable(discrete, buffers.Input(Cube), buffers.Output(), buffers.GetScratch());
    },
    { { Kind::Milliseconds, 1.8 } },
    BytesAVoxel(ScratchBytes(discrete, Cube), 1, Cube));

  const MultiScaleMeasure objectness{ grid, { 1, 1.41, 2, 2.83, 4 } };
  AddLaunch(
    Named("objectness, 5 scales,", Cube),
    [=](const Buffers & buffers) {
      LaunchMultiScaleMeasure(objectness, buffers.Input(Cube), buffers.Output(), buffers.GetScratch());
    },
    { { Kind::Milliseconds, 60 } },
    BytesAVoxel(ScratchBytes(objectness, Cube), 1, Cube));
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
  AddGaussians();
}
} // namespace bench
