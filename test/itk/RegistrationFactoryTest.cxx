// SPDX-License-Identifier: Apache-2.0
#include "itkCudaImageFeaturesFactory.h"
#include "support/Fields.h"
#include "support/ResamplingPipelines.h"

namespace test
{
namespace
{
using GPURegistrationFactory = GPUTest;

/** Returns what `program` gives in plain ITK, and then with the factory. */
template <typename TProgram>
auto
WithoutAndWithFactory(const TProgram & program)
{
  const auto expected = program();
  itk::CudaImageFeaturesFactory::RegisterOneFactory();
  cuda::ResetStatistics();
  std::remove_const_t<decltype(expected)> actual;
  EXPECT_NO_THROW(actual = program());
  itk::CudaImageFeaturesFactory::UnRegisterOneFactory();
  EXPECT_GT(cuda::GetStatistics().bytesDownloaded, 0U);
  return std::pair{ expected, actual };
}

template <typename TPyramid>
void
ExpectSameLevels(bool shrinks)
{
  const auto [expected, actual] = WithoutAndWithFactory([shrinks] {
    const auto pyramid = pipelines::After<TPyramid>(NoiseImage<Float3D>({ { 45, 38, 33 } }));
    pyramid->SetNumberOfLevels(3);
    pyramid->SetUseShrinkImageFilter(shrinks);
    pyramid->UpdateLargestPossibleRegion();
    return std::vector<Float3D::Pointer>{ pyramid->GetOutput(0), pyramid->GetOutput(1), pyramid->GetOutput(2) };
  });
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t level = 0; level < expected.size(); ++level)
  {
    EXPECT_TRUE(IsClose(SamplesOf(*actual[level]), SamplesOf(*expected[level]), GaussianTolerance.error)) << level;
  }
}

TEST_F(GPURegistrationFactory, ServesBothPyramids)
{
  for (const bool shrinks : { true, false })
  {
    ExpectSameLevels<itk::MultiResolutionPyramidImageFilter<Float3D, Float3D>>(shrinks);
    ExpectSameLevels<itk::RecursiveMultiResolutionPyramidImageFilter<Float3D, Float3D>>(shrinks);
  }
}

TEST_F(GPURegistrationFactory, ServesTheMultiResolutionRegistration)
{
  const auto [plain, overridden] = WithoutAndWithFactory([] {
    auto levels = itk::MultiResolutionPDEDeformableRegistration<Float3D, Float3D, Field<3>>::New();
    levels->SetFixedImage(PatternImage<Float3D>(0));
    levels->SetMovingImage(PatternImage<Float3D>(3));
    levels->Update();
    return levels;
  });
  ASSERT_NE(overridden, nullptr);
  EXPECT_STREQ(overridden->GetRegistrationFilter()->GetNameOfClass(), "CudaDemonsRegistrationFilter");
  EXPECT_STREQ(overridden->GetFieldExpander()->GetNameOfClass(), "CudaResampleImageFilter");
  EXPECT_TRUE(IsCloseField(*overridden->GetOutput(), *plain->GetOutput(), SeveralLevelsTolerance));
}

TEST_F(GPURegistrationFactory, ServesMatchingAndLevelsTogether)
{
  const auto [expected, actual] =
    WithoutAndWithFactory([] { return pipelines::Registered(PatternImage<Float3D>(0), PatternImage<Float3D>(3), 5); });
  ASSERT_NE(actual, nullptr);
  EXPECT_TRUE(IsCloseField(*actual, *expected, SeveralLevelsTolerance));
}

TEST_F(GPURegistrationFactory, ServesPipelinesThatResample)
{
  const auto input = PatternImage<pipelines::Bytes>(0);
  const auto expectSame = [&input](const auto & program, double share) {
    const auto [expected, actual] = WithoutAndWithFactory([&] { return program(input); });
    ASSERT_NE(actual, nullptr);
    EXPECT_TRUE(IsClose(SamplesOf(*actual), SamplesOf(*expected), 1e-5, share));
  };
  expectSame(pipelines::CubicTurned, 0);
  expectSame(pipelines::LinearTurned, 0.002);
  expectSame(pipelines::NearestStraight, 0);
}
} // namespace
} // namespace test
