// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/HessianEigenvalues.h"
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "CudaImageFeatures/detail/ThreadedExecutor.h"
#include "support/GPUTest.h"
#include "support/GaussianReference.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <limits>

namespace test
{
namespace
{
using cuda::Extent;
using cuda::GaussianProgram;

constexpr double Tolerance = 1e-5;
constexpr float  NoData = -3.4e38F;

template <typename T>
cuda::detail::Volume
VolumeOf(const Picture<T> & picture)
{
  return { const_cast<T *>(picture.values.data()),
           { {}, picture.size },
           { cuda::ScalarTypeOf<T>, picture.components } };
}

const cuda::detail::Executor &
OneThread()
{
  static const cuda::detail::ThreadedExecutor executor({ 1,
                                                         [](int count, const std::function<void(int)> & call) {
                                                           for (int i = 0; i < count; ++i)
                                                           {
                                                             call(i);
                                                           }
                                                         },
                                                         [](double) {} });
  return executor;
}

template <typename TOutput = float, typename TInput>
Picture<TOutput>
RunOnGPU(const GaussianProgram & program, const Picture<TInput> & input)
{
  Picture<TOutput> output{ input.size, input.components * program.OutputsPerComponent() };
  cuda::detail::Run(OneThread(), program, VolumeOf(input), VolumeOf(output));
  return output;
}

template <typename T = float>
Picture<T>
Noise(const Extent & size, double low = 0, double high = 1, int components = 1)
{
  Picture<T> picture{ size, components };
  FillWithNoise(SamplesOf(picture.values), low, high, 1);
  return picture;
}

cuda::Grid
GridFor(const Extent & size)
{
  return { size[2] > 1 ? 3U : 2U };
}

std::vector<GaussianProgram>
Composites(const Extent & size, double sigma)
{
  const cuda::Grid grid = GridFor(size);
  const auto       sigmas = cuda::Vec<double, 3>::Filled(sigma);
  return { cuda::SmoothingRecursiveGaussian(grid, sigmas),
           cuda::GradientRecursiveGaussian(grid, sigmas),
           cuda::GradientMagnitudeRecursiveGaussian(grid, sigma),
           cuda::LaplacianRecursiveGaussian(grid, sigma),
           cuda::HessianRecursiveGaussian(grid, sigma) };
}

/** A part of the image that holds several swings of a filtered noise. */
int
PartRadius(double sigma)
{
  return 2 + static_cast<int>(4 * sigma);
}

/** Runs the kernels with true, and their arithmetic on the host with false. */
class GaussianAccuracy
  : public GPUTest
  , public ::testing::WithParamInterface<bool>
{
protected:
  void
  SetUp() override
  {
    if (GetParam())
    {
      GPUTest::SetUp();
    }
  }

  static Picture<float>
  Filtered(const GaussianProgram & program, const Picture<float> & input)
  {
    return GetParam() ? RunOnGPU(program, input) : SimulatedGaussian(program, input);
  }

  static double
  ErrorOf(const GaussianProgram & program, const Picture<float> & input, int radius)
  {
    return LocalError(
      SamplesOf(Filtered(program, input).values), ReferenceGaussian(program, input.As<double>()), radius);
  }

  static void
  ExpectAccurateEverywhere(const Picture<float> & input, std::initializer_list<double> sigmas)
  {
    for (const double sigma : sigmas)
    {
      int index = 0;
      for (const GaussianProgram & program : Composites(input.size, sigma))
      {
        EXPECT_LE(ErrorOf(program, input, PartRadius(sigma)), Tolerance)
          << "composite " << index << ", sigma " << sigma << ", width " << input.size[0];
        ++index;
      }
    }
  }

  /** At corners, at the start of a line, and on both sides of the seams of segments and of spans. */
  static void
  Disturb(Picture<float> & picture, float value)
  {
    const Extent & size = picture.size;
    picture.At(0, 0, 0) = picture.At(size[0] - 1, size[1] - 1, size[2] - 1) = value;
    picture.At(0, size[1] / 2, size[2] / 2) = value;
    for (const std::int64_t seam : { 31, 48, 367, 736 })
    {
      picture.At(std::min(seam, size[0] - 3), std::min(seam, size[1] - 3), std::min(seam, size[2] - 1)) = value;
    }
  }

  /** The longest have three spans of 368 samples. */
  static constexpr std::array<Extent, 3> Sizes{ { { 53, 36, 35 }, { 1100, 21, 1 }, { 21, 1100, 1 } } };
};

INSTANTIATE_TEST_SUITE_P(GPU, GaussianAccuracy, ::testing::Values(true));
INSTANTIATE_TEST_SUITE_P(Host, GaussianAccuracy, ::testing::Values(false));

TEST_P(GaussianAccuracy, NoiseFarFromTheEdges)
{
  ExpectAccurateEverywhere(Noise({ 230, 210, 1 }), { 0.2, 0.5, 2, 8, 12, 16, 50 });
}

TEST_P(GaussianAccuracy, OutliersDisturbNothingElse)
{
  for (const Extent & size : Sizes)
  {
    for (const float outlier : { 1e6F, NoData })
    {
      SCOPED_TRACE(outlier);
      auto input = Noise(size);
      Disturb(input, outlier);
      ExpectAccurateEverywhere(input, { 1, 3, 20 });
    }
  }
}

TEST_P(GaussianAccuracy, FaintSignalOnAnOffsetWithHoles)
{
  for (const Extent & size : Sizes)
  {
    auto input = Noise(size, 1e4, 1e4 + 1);
    Disturb(input, 0);
    ExpectAccurateEverywhere(input, { 0.5, 2, 9, 20 });
  }
}

TEST_P(GaussianAccuracy, RegionOfNoDataDoesNotOverflow)
{
  auto input = Noise({ 300, 40, 1 });
  for (std::int64_t y = 0; y < input.size[1]; ++y)
  {
    std::fill_n(&input.At(0, y), 18 + y / 8, -3e38F);
  }
  ExpectAccurateEverywhere(input, { 1, 8, 30 });
}

TEST_P(GaussianAccuracy, AnyIntensity)
{
  for (const double scale : { 1e-20, 1e20 })
  {
    ExpectAccurateEverywhere(Noise({ 40, 21, 19 }, -scale, scale), { 0.5, 2, 20 });
  }
}

TEST_P(GaussianAccuracy, Ramps)
{
  auto input = Noise({ 70, 66, 60 });
  for (std::size_t i = 0; i < input.values.size(); ++i)
  {
    const std::size_t row = i / 70;
    const std::size_t slice = row / 66;
    input.values[i] += static_cast<float>(i % 70) - 0.5F * static_cast<float>(row % 66) + static_cast<float>(slice);
  }
  ExpectAccurateEverywhere(input, { 0.5, 2, 8 });
}

TEST_P(GaussianAccuracy, PlateausAreExact)
{
  Picture<float> input{ { 37, 20, 18 } };
  for (const float value : { 1.0F, 255.0F, -1000.0F, 65535.0F, 0.1F })
  {
    std::fill(input.values.begin(), input.values.end(), value);
    for (const double sigma : { 0.5, 3.0, 50.0 })
    {
      for (const GaussianProgram & program : Composites(input.size, sigma))
      {
        const std::vector<float> result = Filtered(program, input).values;
        EXPECT_EQ(result, std::vector<float>(result.size(), program.differentiates ? 0 : value));
      }
    }
  }
}

TEST_P(GaussianAccuracy, NaNReachesItsLineAlone)
{
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    auto input = Noise(Sizes[1 + axis]);
    input.At(17, 5) = std::numeric_limits<float>::quiet_NaN();
    for (const int order : { 0, 1, 2 })
    {
      EXPECT_LE(ErrorOf(cuda::RecursiveGaussian({ 2 }, 0.7, axis, order), input, 10), Tolerance);
    }
  }
}

TEST_P(GaussianAccuracy, SigmasAndSpacingsThatDiffer)
{
  const cuda::Grid grid{ 3, { 0.4, -1.1, 2.5 }, { { { 0.8, -0.36, 0.48 }, { 0.6, 0.48, -0.64 }, { 0, 0.8, 0.6 } } } };
  const auto       input = Noise({ 45, 30, 22 }, 100, 101, 2);
  for (const double sigma : { 1.5, 5.0, 12.0 })
  {
    EXPECT_LE(ErrorOf(cuda::GradientRecursiveGaussian(grid, { 1, 2, sigma }, true), input, 30), Tolerance);
    EXPECT_LE(ErrorOf(cuda::HessianRecursiveGaussian(grid, sigma), input, 30), Tolerance);
  }
}

using GPUGaussian = GPUTest;

TEST_F(GPUGaussian, LinesOfEveryShape)
{
  for (const std::int64_t length : { 4, 15, 16, 17, 49, 181, 512, 513, 1024, 1025, 5000 })
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      Extent size{ length % 2 == 0 ? 5 : 30, 7, 4 };
      size[axis] = length;
      for (const int components : { 1, 3, 9 })
      {
        SCOPED_TRACE(::testing::Message() << length << " along " << axis << ", components " << components);
        const auto input = Noise<double>(size, -1, 1, components).As<float>();
        const auto wide = input.As<double>();
        const auto line = cuda::RecursiveGaussian({ 3 }, 6, axis, components % 2 + components / 9);
        const auto hessian = cuda::HessianRecursiveGaussian({ 3 }, 3);
        EXPECT_LE(LocalError(SamplesOf(RunOnGPU(line, input).values), ReferenceGaussian(line, wide), 30), Tolerance);
        EXPECT_LE(LocalError(SamplesOf(RunOnGPU<double>(line, wide).values), ReferenceGaussian(line, wide), 30), 1e-12);
        if (components < 9)
        {
          EXPECT_LE(LocalError(SamplesOf(RunOnGPU(hessian, input).values), ReferenceGaussian(hessian, wide), 30),
                    Tolerance);
        }
      }
    }
  }
}

TEST_F(GPUGaussian, CuttingChangesNoBit)
{
  for (const Extent & size : { Extent{ 75, 45, 33 }, { 1100, 90, 1 }, { 90, 1100, 1 } })
  {
    auto input = Noise(size, 1e4, 1e4 + 1);
    for (std::size_t i = 0; i < input.values.size(); i += 997)
    {
      input.values[i] = 1e6;
    }
    for (const double sigma : { 2.0, 20.0 })
    {
      for (const GaussianProgram & program : Composites(size, sigma))
      {
        const auto        whole = RunOnGPU(program, input);
        const MemoryLimit limit(size[1] > 1000 ? 120'000 : 260'000);
        EXPECT_TRUE(IsIdentical(SamplesOf(RunOnGPU(program, input).values), SamplesOf(whole.values)));
      }
    }
  }
}

TEST_F(GPUGaussian, IntegerPlateausKeepTheirValue)
{
  const auto expectKept = [](auto value) {
    Picture<decltype(value)> input{ { 50, 33, 20 } };
    std::fill(input.values.begin(), input.values.end(), value);
    const auto program = cuda::SmoothingRecursiveGaussian({ 3 }, { 0.7, 3, 20 });
    EXPECT_EQ(RunOnGPU<decltype(value)>(program, input).values, input.values);
  };
  expectKept(std::uint8_t{ 255 });
  expectKept(std::int16_t{ -1000 });
  expectKept(std::uint16_t{ 65535 });
  expectKept(std::int32_t{ 1'000'001 });
}

/** A copy on the device. */
template <typename T>
cuda::detail::Volume
Upload(const Picture<T> & picture)
{
  auto volume = OneThread().Allocate({ {}, picture.size }, VolumeOf(picture).pixel);
  OneThread().Copy(VolumeOf(picture), volume);
  return volume;
}

TEST_F(GPUGaussian, LaunchesInPlaceFromAGraph)
{
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  auto input = Noise({ 1100, 1030, 1 });
  for (const GaussianProgram & program : { cuda::RecursiveGaussian({ 2 }, 3, 0, 1),
                                           cuda::RecursiveGaussian({ 2 }, 3, 1, 2),
                                           cuda::GradientMagnitudeRecursiveGaussian({ 2 }, 3),
                                           cuda::LaplacianRecursiveGaussian({ 2 }, 20) })
  {
    const auto        volume = Upload(input);
    auto *            pixels = static_cast<float *>(volume.data);
    const std::size_t bytes = cuda::ScratchBytes(program, input.size);
    const auto        scratch = cuda::detail::AllocateOnDevice(bytes);
    cudaGraph_t       graph = nullptr;
    cudaGraphExec_t   executable = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    cuda::LaunchRecursiveGaussian<float>(program, { pixels, input.size }, pixels, { scratch.get(), bytes }, stream);
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiateWithFlags(&executable, graph, 0), cudaSuccess);
    ASSERT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
    ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    const Picture<float> result{ input.size };
    OneThread().Copy(volume, VolumeOf(result));
    EXPECT_TRUE(IsIdentical(SamplesOf(result.values), SamplesOf(RunOnGPU(program, input).values)));
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }
  cudaStreamDestroy(stream);
}

TEST_F(GPUGaussian, ApproximateFiltersDoublesInFloat)
{
  const auto      input = Noise<double>({ 70, 45, 33 }, 1e6, 1e6 + 1);
  GaussianProgram program = cuda::RecursiveGaussian({ 3 }, 2, 1, 1);
  const auto      expected = ReferenceGaussian(program, input);
  EXPECT_LE(LocalError(SamplesOf(RunOnGPU<double>(program, input).values), expected, 10), 1e-12);
  program.approximate = true;
  const double error = LocalError(SamplesOf(RunOnGPU<double>(program, input).values), expected, 10);
  EXPECT_GT(error, 1e-9);
  EXPECT_LE(error, 1e-3);
}

Picture<float>
MeasureOnGPU(const cuda::MultiScaleMeasure & measure, const Picture<float> & input)
{
  Picture<float> best{ input.size };
  cuda::detail::Run(OneThread(), measure, VolumeOf(input), VolumeOf(best));
  return best;
}

template <unsigned int VDimension>
Picture<double>
AscendingEigenvalues(const Picture<double> & tensors)
{
  Picture<double> results{ tensors.size, VDimension };
  for (std::int64_t i = 0; i < cuda::PixelCount(tensors.size); ++i)
  {
    cuda::detail::Tensor<VDimension> tensor{};
    std::copy_n(&tensors.values[i * tensors.components], tensors.components, tensor.values);
    const auto values = cuda::detail::Ascending(cuda::detail::Eigenvalues(tensor), false);
    std::copy_n(values.values, VDimension, &results.values[i * VDimension]);
  }
  return results;
}

template <unsigned int VDimension>
void
ExpectTrueEigenvaluesAndObjectness(const Extent & size)
{
  const cuda::Grid grid{ VDimension, { 0.8, 1, 1.5 } };
  const auto       input = Noise(size, 0, 100);
  const auto       hessian = cuda::HessianRecursiveGaussian(grid, 1.5, true);

  const Picture<float> values{ size, VDimension };
  cuda::detail::Run(
    OneThread(), cuda::HessianEigenvaluesParameters{ grid, 1.5, true }, VolumeOf(input), VolumeOf(values));
  const auto expected = AscendingEigenvalues<VDimension>(ReferenceGaussian(hessian, input.As<double>()));
  EXPECT_LE(LocalError(SamplesOf(values.values), expected, 10), Tolerance);

  // Only a few pixels can be objects, and the kernel passes over the others unless it has their scales to write.
  for (unsigned int object = 0; object < 2 * VDimension; ++object)
  {
    cuda::MultiScaleMeasure measure{ grid, { 1.5 } };
    measure.measure.objectDimension = object / 2;
    measure.measure.brightObject = object % 2 == 0;
    const Picture<float> everywhere{ size };
    const Picture<float> scales{ size };
    cuda::detail::Run(OneThread(), measure, VolumeOf(input), VolumeOf(everywhere), VolumeOf(scales));
    EXPECT_GT(*std::max_element(everywhere.values.begin(), everywhere.values.end()), 0);
    EXPECT_TRUE(IsIdentical(SamplesOf(MeasureOnGPU(measure, input).values), SamplesOf(everywhere.values))) << object;
  }
}

TEST_F(GPUGaussian, EigenvaluesAndObjectnessInTheLastPass)
{
  ExpectTrueEigenvaluesAndObjectness<2>({ 1101, 40, 1 });
  ExpectTrueEigenvaluesAndObjectness<3>({ 70, 25, 23 });
  ExpectTrueEigenvaluesAndObjectness<3>({ 3, 25, 23 });
}

TEST_F(GPUGaussian, ApproximateTakesRougherEigenvalues)
{
  const auto              input = Noise({ 70, 45, 33 }, 0, 100);
  cuda::MultiScaleMeasure measure{ { 3 }, { 1, 2 }, { cuda::HessianMeasure::Kind::Vesselness } };
  const auto              exact = MeasureOnGPU(measure, input);
  measure.approximate = true;
  const double error = LocalError(SamplesOf(MeasureOnGPU(measure, input).values), exact.As<double>(), 10);
  EXPECT_GT(error, 0);
  EXPECT_LE(error, 1e-3);
}

TEST_F(GPUGaussian, OutlierLeavesDistantMeasuresAlone)
{
  auto                          input = Noise({ 160, 30, 25 });
  const cuda::MultiScaleMeasure measure{ { 3 }, { 0.7, 1 } };
  const auto                    distant = [&] {
    auto               best = MeasureOnGPU(measure, input);
    std::vector<float> part;
    for (std::int64_t row = 0; row < input.size[1] * input.size[2]; ++row)
    {
      part.insert(part.end(), &best.At(100, row), &best.At(100, row) + 60);
    }
    return part;
  };
  const std::vector<float> expected = distant();
  for (const float outlier : { 1e6F, NoData })
  {
    input.At(0, 0, 0) = outlier;
    EXPECT_TRUE(IsClose(SamplesOf(distant()), SamplesOf(expected), 1e-4));
  }
}
} // namespace
} // namespace test
