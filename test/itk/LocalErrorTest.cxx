// SPDX-License-Identifier: Apache-2.0
#include "factory/DiffusionEntries.h"
#include "factory/FiniteDifferenceEntries.h"
#include "factory/NeighborhoodEntries.h"
#include "factory/SmoothingEntries.h"
#include "support/Filters.h"
#include "support/GaussianReference.h"

namespace test
{
namespace
{
struct Scene
{
  const char * name;
  /** Of noise between 0 and 1, and a pixel's index. */
  double (*value)(double noise, int x, int y, int z);
  /** Smaller results count as this, where ITK's own are only its rounding. */
  double least = 1e-35;
};

/** Corners, a line's start, and the seams of tiles and of the pieces that a memory limit makes. */
bool
IsOutlier(int x, int y, int z)
{
  return (x == 0 && y == 0 && z == 0) || (x == 0 && y == 17 && z == 9) || (x == 127 && y == 8 && z == 11) ||
         (x == 128 && y == 23 && z == 12) || (x == 131 && y == 29 && z == 23);
}

bool
IsNearOutlier(int x, int y, int z, int reach)
{
  const int width = 2 * reach + 1;
  for (int i = 0; i < width * width * width; ++i)
  {
    if (IsOutlier(x + i % width - reach, y + i / width % width - reach, z + i / width / width - reach))
    {
      return true;
    }
  }
  return false;
}

/** The worst relative error in any box of 7 x 7 x 7 pixels, without those within `reach` of an outlier. */
double
WorstBox(const Samples & actual, const Samples & expected, int width, double least, int reach)
{
  Picture<double> ours{ { width, 30, 24 }, static_cast<int>(expected.count) / (width * 30 * 24) };
  Picture<double> theirs = ours;
  for (std::size_t i = 0; i < expected.count; ++i)
  {
    const int pixel = static_cast<int>(i) / ours.components;
    if (reach == 0 || !IsNearOutlier(pixel % width, pixel / width % 30, pixel / width / 30, reach))
    {
      ours.values[i] = actual[i];
      theirs.values[i] = expected[i];
    }
  }
  return LocalError(SamplesOf(ours.values), theirs, 3, least);
}

const Scene Scenes[] = {
  { "Outliers", [](double noise, int x, int y, int z) { return IsOutlier(x, y, z) ? 1e6 : noise; } },
  { "NoData", [](double noise, int x, int y, int z) { return IsOutlier(x, y, z) ? -1e37 : noise; } },
  { "Faint", [](double noise, int x, int y, int z) { return IsOutlier(x, y, z) ? 0 : 1e4 + noise; } },
  { "Ramp", [](double noise, int x, int y, int z) { return 100.3 * (x - 60) + 70.1 * y - 31.7 * z + noise; } },
  { "Plateaus", [](double, int x, int y, int z) { return x < 50       ? 0
                                                         : y + z < 25 ? 1000.1
                                                                      : -3.3; }, 1 },
  { "Tiny", [](double noise, int, int, int) { return 1e-20 * noise; } },
  { "Huge", [](double noise, int, int, int) { return 1e20 * noise; } },
};

class GPULocalError
  : public GPUTest
  , public ::testing::WithParamInterface<Scene>
{
protected:
  template <typename TFilter, typename TReference = TFilter, typename TConfigure = Defaults>
  static void
  Expect(double tolerance, const TConfigure & configure = {}, int reach = 0)
  {
    // The second suits the window kernel.
    for (const itk::Size<3> & size : { itk::Size<3>{ { 137, 30, 24 } }, { { 132, 30, 24 } } })
    {
      const auto input = EmptyImage<Float3D>(size);
      FillWithNoise(SamplesOf(*input), 0, 1, 1);
      const auto width = static_cast<int>(size[0]);
      for (int i = 0; i < width * 30 * 24; ++i)
      {
        float & pixel = input->GetBufferPointer()[i];
        pixel = static_cast<float>(GetParam().value(pixel, i % width, i / width % 30, i / width / 30));
      }
      const auto filter = NewFilter<TFilter>(input);
      const auto reference = NewReference<TReference>(input);
      configure(*filter);
      configure(*reference);
      reference->Update();
      const Samples actual = SamplesOf(UpdateOnGPU(*filter));
      const Samples expected = SamplesOf(*reference->GetOutput());
      SCOPED_TRACE(filter->GetNameOfClass());
      EXPECT_TRUE(IsClose(actual, expected, tolerance));
      EXPECT_LE(WorstBox(actual, expected, width, GetParam().least, reach), tolerance);
      ExpectSameInSlabs(*filter, 0, [&filter] { return SamplesOf(*filter->GetOutput()); });
    }
  }
};
INSTANTIATE_TEST_SUITE_P(GPU, GPULocalError, ::testing::ValuesIn(Scenes), [](const auto & scene) {
  return scene.param.name;
});

TEST_P(GPULocalError, Differences)
{
  Expect<itk::CudaGradientImageFilter<Float3D>>(1e-6);
  Expect<itk::CudaGradientMagnitudeImageFilter<Float3D, Float3D>>(1e-6);
  Expect<itk::CudaLaplacianImageFilter<Float3D, Float3D>>(1e-6);
  // ITK's own squares of floats underflow and overflow.
  Expect<itk::CudaSobelEdgeDetectionImageFilter<Float3D, Float3D>,
         itk::CudaSobelEdgeDetectionImageFilter<Float3D, itk::Image<double, 3>>>(1e-6);
  for (const unsigned int order : { 1, 2, 3 })
  {
    Expect<itk::CudaDerivativeImageFilter<Float3D, Float3D>>(1e-6, [order](auto & filter) { filter.SetOrder(order); });
  }
}

TEST_P(GPULocalError, Kernels)
{
  const auto variance = [](auto & filter) { filter.SetVariance(1.0); };
  Expect<itk::CudaDiscreteGaussianImageFilter<Float3D>>(1e-5, variance);
  Expect<itk::CudaDiscreteGaussianDerivativeImageFilter<Float3D, Float3D>>(1e-5, variance);
  Expect<itk::CudaUnsharpMaskImageFilter<Float3D>>(1e-5);
  Expect<itk::CudaBilateralImageFilter<Float3D, Float3D>>(1e-5, [](auto & filter) {
    filter.SetDomainSigma(0.4);
    filter.SetRangeSigma(0.3);
  });
}

TEST_P(GPULocalError, Diffusions)
{
  // Otherwise every pixel depends on every other.
  const auto fixed = [](auto & filter) {
    filter.SetFixedAverageGradientMagnitude(0.5);
    filter.SetTimeStep(0.04);
    filter.SetNumberOfIterations(2);
  };
  Expect<itk::CudaGradientAnisotropicDiffusionImageFilter<Float3D, Float3D>>(1e-5, fixed);
  // Where these two iterations reach from an outlier, they amplify its last bit: the tolerance is of the range there.
  Expect<itk::CudaCurvatureAnisotropicDiffusionImageFilter<Float3D, Float3D>>(5e-5, fixed, 2);
  Expect<itk::CudaCurvatureFlowImageFilter<Float3D, Float3D>>(
    1e-5, [](auto & filter) { filter.SetNumberOfIterations(2); }, 2);
}
} // namespace
} // namespace test
