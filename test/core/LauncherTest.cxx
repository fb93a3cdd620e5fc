// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Bilateral.h"
#include "CudaImageFeatures/Canny.h"
#include "CudaImageFeatures/Demons.h"
#include "CudaImageFeatures/DifferenceOfGaussians.h"
#include "CudaImageFeatures/Diffusion.h"
#include "CudaImageFeatures/Gradient.h"
#include "CudaImageFeatures/GradientVectorFlow.h"
#include "CudaImageFeatures/HessianEigenvalues.h"
#include "CudaImageFeatures/Intensity.h"
#include "CudaImageFeatures/Median.h"
#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "CudaImageFeatures/Sharpening.h"
#include "CudaImageFeatures/StructureTensor.h"
#include "CudaImageFeatures/ZeroCrossing.h"
#include "CudaImageFeatures/detail/StencilJob.h"
#include "CudaImageFeatures/detail/TestHooks.h"
#include "CudaImageFeatures/detail/ThreadedExecutor.h"
#include "support/DeviceArray.h"
#include "support/GPUTest.h"

#include <thread>

namespace test
{
namespace
{
using cuda::detail::Volume;
using Diffusion = cuda::AnisotropicDiffusionParameters;

constexpr cuda::Extent Size{ 44, 29, 23 };
constexpr std::size_t  Count = cuda::PixelCount(Size);
const cuda::Grid       Anisotropic{ 3, { 0.7, 1, 1.4 } };

template <typename T>
std::vector<T>
Noise(std::size_t count, unsigned int seed, double high = 100)
{
  std::vector<T> values(count);
  FillWithNoise(SamplesOf(values), 0, high, seed);
  return values;
}

class GPULaunchers : public GPUTest
{
protected:
  /** Captures `launch` in the strictest mode, and runs the graph, with its source destroyed, after `prepare`. */
  static void
  RunAsGraph(const std::function<void(cuda::Stream)> & launch, const std::function<void()> & prepare)
  {
    cudaStream_t    stream{};
    cudaGraph_t     graph{};
    cudaGraphExec_t executable{};
    ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    launch(stream);
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiateWithFlags(&executable, graph, 0), cudaSuccess);
    ASSERT_EQ(cudaGraphDestroy(graph), cudaSuccess);
    cuda::ReleaseCachedMemory();
    prepare();
    ASSERT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
    ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    ASSERT_EQ(cudaGraphExecDestroy(executable), cudaSuccess);
    ASSERT_EQ(cudaStreamDestroy(stream), cudaSuccess);
  }

  /** The filters' way, from host memory, which their tests hold against ITK. */
  template <typename TOutput, typename TParameters, typename TInput>
  static std::vector<TOutput>
  FromTheHost(const TParameters & parameters, std::vector<TInput> & input, std::size_t outputComponents)
  {
    std::vector<TOutput>                 output(Count * outputComponents);
    const cuda::detail::ThreadedExecutor executor({ 1, nullptr, [](double) {} });
    cuda::detail::Run(
      executor,
      parameters,
      Volume{ input.data(), { {}, Size }, { cuda::ScalarTypeOf<TInput>, static_cast<int>(input.size() / Count) } },
      Volume{ output.data(), { {}, Size }, { cuda::ScalarTypeOf<TOutput>, static_cast<int>(outputComponents) } });
    return output;
  }

  /** `launch` takes the input, the output, the scratch and a stream. It runs plainly, and as a graph on other pixels.
   */
  template <typename TInput, typename TOutput, typename TParameters, typename TLaunch>
  static void
  ExpectTheFiltersResult(const TParameters & parameters,
                         int                 components,
                         int                 outputComponents,
                         std::size_t         scratchBytes,
                         const TLaunch &     launch)
  {
    SCOPED_TRACE(typeid(TParameters).name());
    const double               high = components == 1 ? 100 : 2;
    auto                       pixels = Noise<TInput>(Count * components, 1, high);
    const DeviceArray<TInput>  input(pixels);
    const DeviceArray<TOutput> output(Count * outputComponents);
    const DeviceArray<char>    scratch(scratchBytes);
    const auto                 queue = [&](cuda::Stream stream) {
      launch(
        cuda::ImageView<const TInput>{ input.Data(), Size, components }, output.Data(), scratch.AsScratch(), stream);
    };
    cuda::ReleaseCachedMemory();
    queue(nullptr);
    EXPECT_EQ(cuda::GetStatistics().deviceBytes, 0U);
    EXPECT_TRUE(
      IsIdentical(SamplesOf(output.Get()), SamplesOf(FromTheHost<TOutput>(parameters, pixels, outputComponents))));
    EXPECT_EQ(input.Get(), pixels);
    pixels = Noise<TInput>(pixels.size(), 2, high / 2);
    RunAsGraph(queue, [&] { input.Set(pixels); });
    EXPECT_TRUE(
      IsIdentical(SamplesOf(output.Get()), SamplesOf(FromTheHost<TOutput>(parameters, pixels, outputComponents))));
  }

  template <typename TInput = short, typename TOutput = float, typename TParameters>
  static void
  ExpectFilter(const TParameters & parameters, int components = 1)
  {
    ExpectTheFiltersResult<TInput, TOutput>(
      parameters,
      components,
      cuda::OutputComponents(parameters, components),
      cuda::ScratchBytes(parameters,
                         cuda::ImageView<TInput>{ nullptr, Size, components },
                         cuda::ImageView<TOutput>{ nullptr, Size, cuda::OutputComponents(parameters, components) }),
      [&](const auto &... arguments) { cuda::LaunchFilter(parameters, arguments...); });
  }
};

TEST_F(GPULaunchers, RecursiveGaussians)
{
  for (const auto & program : { cuda::RecursiveGaussian(Anisotropic, 2, 1, 1),
                                cuda::SmoothingRecursiveGaussian(Anisotropic, { 1, 2, 3 }),
                                cuda::GradientMagnitudeRecursiveGaussian(Anisotropic, 2),
                                cuda::HessianRecursiveGaussian(Anisotropic, 2) })
  {
    ExpectTheFiltersResult<short, double>(
      program, 1, program.OutputsPerComponent(), cuda::ScratchBytes(program, Size), [&](const auto &... arguments) {
        cuda::LaunchRecursiveGaussian(program, arguments...);
      });
  }
  const cuda::MultiScaleMeasure measure{ Anisotropic, { 1, 2 } };
  ExpectTheFiltersResult<float, float>(
    measure, 1, 1, cuda::ScratchBytes(measure, Size), [&](const auto &... arguments) {
      cuda::LaunchMultiScaleMeasure(measure, arguments...);
    });
}

TEST_F(GPULaunchers, Intensities)
{
  ExpectFilter(cuda::CastParameters{}, 3);
  ExpectFilter(cuda::SigmoidParameters{ 10, 30 });
  ExpectFilter<float, std::uint8_t>(cuda::RescaleIntensityParameters{ 0, 255 });
  ExpectFilter(cuda::IntensityWindowingParameters{ 10, 40 });
  ExpectFilter<int, std::int8_t>(cuda::ShiftScaleParameters{ -30, 5 });
  ExpectFilter(cuda::ClampParameters{ 10, 40 });
  ExpectFilter(cuda::BinaryThresholdParameters{ 10, 40 });
  ExpectFilter<float>(cuda::VectorMagnitudeParameters{}, 3);
}

TEST_F(GPULaunchers, Iterations)
{
  for (const unsigned int iterations : { 0, 1, 2, 3 })
  {
    ExpectFilter<float>(Diffusion{ Diffusion::Kind::Gradient, Anisotropic, iterations, 0.04 });
    ExpectFilter(cuda::CurvatureFlowParameters{ Anisotropic, iterations });
  }
  ExpectFilter(Diffusion{ Diffusion::Kind::Curvature, Anisotropic, 3, 0.04, 2, 2 });
  ExpectFilter<float>(Diffusion{ Diffusion::Kind::VectorGradient, Anisotropic, 2, 0.04, 1, 1, 0.5 }, 4);
  ExpectFilter<float>(cuda::GradientVectorFlowParameters{ 3, 3 }, 3);
}

TEST_F(GPULaunchers, Neighborhoods)
{
  const auto taps = cuda::DiscreteGaussianTaps(1);
  ExpectFilter<short, short>(cuda::MedianParameters{ 3 });
  ExpectFilter<float>(cuda::MedianParameters{ 3, { 2, 1, 0 } });
  ExpectFilter<short>(cuda::MedianParameters{ 3, { 3, 2, 1 } });
  ExpectFilter(cuda::HessianEigenvaluesParameters{ Anisotropic });
  ExpectFilter(cuda::BilateralParameters{ Anisotropic, { 1, 1, 1 } });
  ExpectFilter<short, short>(cuda::UnsharpMaskParameters{ Anisotropic });
  ExpectFilter(cuda::LaplacianSharpeningParameters{ Anisotropic });
  ExpectFilter(cuda::StructureTensorParameters{ Anisotropic });
  ExpectFilter(cuda::DifferenceOfGaussiansGradientParameters{ 3 });
  ExpectFilter<float>(cuda::ZeroCrossingEdgesParameters{ Anisotropic, { taps, taps, taps } });
}

TEST_F(GPULaunchers, AGraphKeepsItsTexturesNoLongerThanItself)
{
  const auto                            pixels = Noise<float>(Count, 1);
  const DeviceArray<float>              input(Count);
  const DeviceArray<float>              gradients(3 * Count);
  const DeviceArray<float>              edges(2 * Count);
  const auto                            taps = cuda::DiscreteGaussianTaps(1);
  const cuda::CannyParameters<float, 3> canny{ { taps, taps, taps }, 2, 4 };
  const DeviceArray<char>               scratch(cuda::ScratchBytes(canny, Size));
  const auto                            queue = [&](cuda::Stream stream) {
    cuda::LaunchStencil(cuda::GradientOperator<float, float, 3>(),
                        { input.Data(), Size },
                        reinterpret_cast<cuda::Vec<float, 3> *>(gradients.Data()),
                        stream);
    cuda::LaunchCanny(canny, { input.Data(), Size }, edges.Data(), edges.Data() + Count, scratch.AsScratch(), stream);
  };
  RunAsGraph(queue, [&] {
    EXPECT_GT(cuda::detail::CountLiveHandles(), 0);
    input.Set(pixels);
  });
  const auto fromGraph = std::pair(gradients.Get(), edges.Get());
  EXPECT_FLOAT_EQ(fromGraph.first[3 * 50], (pixels[51] - pixels[49]) / 2);
  queue(nullptr);
  EXPECT_EQ(std::pair(gradients.Get(), edges.Get()), fromGraph);
  // CUDA destroys a graph's objects on a thread of its own.
  for (int i = 0; i < 200 && cuda::detail::CountLiveHandles() > 0; ++i)
  {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    cuda::ReleaseCachedMemory();
  }
  EXPECT_EQ(cuda::detail::CountLiveHandles(), 0);
}

TEST_F(GPULaunchers, PointersNeedNoAlignmentAndPointerReadsNoTexture)
{
  const auto                      pixels = Noise<std::uint8_t>(Count + 1, 1);
  const DeviceArray<std::uint8_t> input(pixels);
  const DeviceArray<float>        floats(Count + 4);
  cuda::LaunchFilter(
    cuda::CastParameters{}, cuda::ImageView<const std::uint8_t>{ input.Data() + 1, Size }, floats.Data() + 3);
  const auto cast = floats.Get();
  EXPECT_TRUE(std::equal(pixels.begin() + 1, pixels.end(), cast.begin() + 3));
  EXPECT_EQ(std::pair(cast[2], cast.back()), std::pair(77.0F, 77.0F));

  const DeviceArray<float> output(Count);
  cuda::ReleaseCachedMemory();
  cuda::LaunchStencil(cuda::GradientMagnitudeOperator<float, float, 3>(), { floats.Data(), Size }, output.Data());
  EXPECT_EQ(cuda::detail::CountLiveHandles(), 0);
}

TEST_F(GPULaunchers, AJobThatCannotBeCutStillReadsItsOutputs)
{
  // Large enough to travel on all the lanes.
  constexpr cuda::Extent               Large{ 200, 100, 100 };
  auto                                 values = Noise<float>(cuda::PixelCount(Large), 1);
  const auto                           before = values;
  const Volume                         volume{ values.data(), { {}, Large }, { cuda::ScalarTypeOf<float> } };
  const cuda::detail::ThreadedExecutor executor({ 1, nullptr, [](double) {} });
  cuda::detail::Job                    job({}, { volume });
  job.canCut = {};
  job.updatesOutputs = true;
  job.compute = [](const cuda::detail::Piece &) {};
  executor.Run(job);
  EXPECT_EQ(values, before);
  EXPECT_EQ(executor.BytesUploaded(), volume.Bytes());
}

TEST(Launchers, NameBadArgumentsWithoutAGPU)
{
  std::vector<float> pixels(2 * Count);
  const auto refuses = [&](const char * text, const auto & parameters, int components = 1, std::size_t offset = Count) {
    const cuda::Extent size{ Size[0], Size[1], Size[2] / 4 };
    EXPECT_TRUE(Throws<cuda::Error>(text, [&] {
      cuda::LaunchFilter(
        parameters, cuda::ImageView<const float>{ pixels.data(), size, components }, pixels.data() + offset);
    }));
  };
  refuses("overlap", cuda::CastParameters{}, 1, 5);
  refuses("scratch has 0 bytes", cuda::CurvatureFlowParameters{ Anisotropic });
  refuses("2D and 3D", cuda::MedianParameters{ 4 });
  refuses("is not 2D", cuda::MedianParameters{ 2 });
  refuses("negative", cuda::MedianParameters{ 3, { 1, -1, 1 } });
  refuses("have 2 components, but 1", cuda::MedianParameters{ 3 }, 2);
  refuses("axis 1 is zero", cuda::LaplacianSharpeningParameters{ { 3, { 1, 0, 1 } } });
  refuses("lower bound is above", cuda::ClampParameters{ 2, 1 });
  refuses("at least 1", Diffusion{ Diffusion::Kind::Gradient, Anisotropic, 1, 0.04, 1, 0 });
  EXPECT_TRUE(Throws<cuda::UnavailableError>("range sigma", [] {
    cuda::FilterScratchBytes<float, float>(cuda::BilateralParameters{ Anisotropic, { 1, 1, 1 }, 0 }, Size);
  }));
  EXPECT_TRUE(Throws<cuda::Error>("output of float or double", [] {
    cuda::FilterScratchBytes<short, short>(cuda::CurvatureFlowParameters{ Anisotropic }, Size);
  }));
}

TEST(Launchers, OneFunctionGivesTheScratchOfEveryFamily)
{
  // This is large enough for a job to be cut into pieces.
  constexpr cuda::Extent             Cube{ 512, 512, 512 };
  constexpr std::size_t              ImageBytes = cuda::PixelCount(Cube) * sizeof(float);
  const cuda::ImageView<const short> shorts{ nullptr, Cube };
  const cuda::ImageView<float>       floats{ nullptr, Cube };
  const cuda::ImageView<float>       field{ nullptr, Cube, 3 };
  const cuda::FieldSmoothing         taps(3, cuda::DiscreteGaussianTaps(1));

  EXPECT_EQ(cuda::ScratchBytes(cuda::GradientOperator<short, float, 3>(), shorts, field), 0U);
  EXPECT_EQ(cuda::ScratchBytes(cuda::SeparableKernel<short, float, 3>{ taps }, shorts, floats), 2 * ImageBytes);
  EXPECT_EQ(cuda::ScratchBytes(cuda::CannyParameters<float, 3>{ taps }, floats, floats, floats), 2 * ImageBytes);

  // The short forms give the same.
  const cuda::GaussianProgram gradient = cuda::GradientRecursiveGaussian(Anisotropic, { 1, 1, 1 });
  EXPECT_EQ(cuda::ScratchBytes(gradient, shorts, field), cuda::ScratchBytes(gradient, Cube));
  const cuda::StructureTensorParameters tensor{ Anisotropic };
  EXPECT_EQ(cuda::ScratchBytes(tensor, shorts, cuda::ImageView<float>{ nullptr, Cube, 6 }),
            (cuda::FilterScratchBytes<short, float>(tensor, Cube)));
  const cuda::WarpParameters warp{ { Anisotropic } };
  EXPECT_EQ(cuda::ScratchBytes(warp, shorts, field, floats), ImageBytes);
  EXPECT_EQ((cuda::WarpScratchBytes<short, float, float>(warp, Cube, Cube, Cube)), ImageBytes);
  const cuda::DemonsParameters demons{ cuda::DemonsParameters::Kind::Classic, { Anisotropic } };
  EXPECT_GE(cuda::ScratchBytes(demons, shorts, floats, field), 4 * ImageBytes);
  EXPECT_EQ(cuda::ScratchBytes(demons, shorts, floats, field),
            (cuda::DemonsScratchBytes<short, float, float>(demons, Cube, Cube)));
}

TEST(Launchers, DiffusionNeedsOneImageOfScratch)
{
  constexpr cuda::Extent Cube{ 256, 256, 256 };
  EXPECT_LE((cuda::FilterScratchBytes<float, float>(Diffusion{ Diffusion::Kind::Curvature, Anisotropic, 10 }, Cube)),
            cuda::PixelCount(Cube) * sizeof(float) * 101 / 100);
}
} // namespace
} // namespace test
