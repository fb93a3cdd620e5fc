// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/TestHooks.h"
#include "factory/FiniteDifferenceEntries.h"
#include "factory/SmoothingEntries.h"
#include "itkAbsImageAdaptor.h"
#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "support/Filters.h"
#include "support/Messages.h"

#include <cuda_runtime_api.h>

namespace test
{
namespace
{
using Gradient = itk::CudaGradientImageFilter<Float3D>;

/** Lets filters fall back, which other GPU tests do not. */
class GPUFallback : public GPUTest
{
protected:
  /** With `obstacle` in the way: an exception if a GPU is required, and else ITK's result and one warning. */
  template <typename TFilter, typename TObstacle>
  static void
  ExpectFallback(const typename TFilter::InputImageType * input, const std::string & cause, const TObstacle & obstacle)
  {
    const Messages messages;
    const auto     filter = NewFilter<TFilter>(input);
    const auto     reference = NewReference<TFilter>(input);
    cuda::SetRequireGPU(true);
    obstacle();
    EXPECT_TRUE(Throws(cause, [&] { filter->Update(); }));
    cuda::SetRequireGPU(false);
    for (int i = 0; i < 2; ++i)
    {
      obstacle();
      filter->Modified();
      filter->Update();
      EXPECT_FALSE(filter->GetRanOnGPU());
    }
    reference->Update();
    EXPECT_TRUE(IsIdentical(SamplesOf(*filter->GetOutput()), SamplesOf(*reference->GetOutput())));
    EXPECT_EQ(messages.Count(), 1);
    EXPECT_EQ(messages.Count(cause), 1);
  }
};

TEST_F(GPUFallback, WhereTheDeviceTurnsWorkDown)
{
  for (const cudaError_t status : { cudaErrorDevicesUnavailable,
                                    cudaErrorMemoryAllocation,
                                    cudaErrorInvalidPtx,
                                    cudaErrorJitCompilerNotFound,
                                    cudaErrorUnsupportedPtxVersion,
                                    cudaErrorJitCompilationDisabled })
  {
    ExpectFallback<Gradient>(
      NoiseImage<Float3D>(), cudaGetErrorName(status), [status] { cuda::detail::InjectFault(2, status); });
  }
}

TEST_F(GPUFallback, AtEveryCallOfAChain)
{
  const Messages messages;
  const auto     first = NewFilter<itk::CudaGradientMagnitudeImageFilter<Float3D, Float3D>>(NoiseImage<Float3D>());
  const auto     last = NewFilter<Gradient>(first->GetOutput());
  const Gradient::OutputImageType::Pointer expected = &UpdateOnGPU(*last);
  expected->DisconnectPipeline();
  first->ReleaseDataFlagOn();
  cuda::SetRequireGPU(false);
  for (std::int64_t call = 1;; ++call)
  {
    cuda::ReleaseCachedMemory();
    first->Modified();
    cuda::detail::InjectFault(call, cudaErrorDevicesUnavailable);
    last->Update();
    ASSERT_TRUE(IsClose(SamplesOf(*last->GetOutput()), SamplesOf(*expected), 1e-6)) << call;
    if (cuda::detail::InjectFault(0))
    {
      EXPECT_GT(call, 20);
      return;
    }
    ASSERT_FALSE(first->GetRanOnGPU() && last->GetRanOnGPU()) << call;
  }
}

TEST_F(GPUFallback, NeverFromAnInputThatHasBeenOverwritten)
{
  using Smoothing = itk::CudaRecursiveGaussianImageFilter<Float3D>;
  const Messages    messages;
  const auto        apart = NewFilter<Smoothing>(NoiseImage<Float3D>());
  const Samples     expected = SamplesOf(UpdateOnGPU(*apart));
  const MemoryLimit limit(70'000);
  cuda::SetRequireGPU(false);
  int failures = 0;
  for (std::int64_t call = 1; !cuda::detail::InjectFault(0); ++call)
  {
    const auto filter = NewFilter<Smoothing>(NoiseImage<Float3D>());
    filter->InPlaceOn();
    cuda::detail::InjectFault(call, cudaErrorDevicesUnavailable);
    if (Throws("busy or unavailable", [&] { filter->Update(); }))
    {
      ++failures;
    }
    else
    {
      ASSERT_TRUE(IsClose(SamplesOf(*filter->GetOutput()), expected, GaussianTolerance.error)) << call;
    }
  }
  EXPECT_GT(failures, 0);
}

TEST_F(GPUFallback, WhereCannysImagesDoNotFit)
{
  const MemoryLimit limit(100'000);
  ExpectFallback<itk::CudaCannyEdgeDetectionImageFilter<Float3D, Float3D>>(
    NoiseImage<Float3D>(), "Not enough device memory", [] {});
}

using GPULargeFallback = GPUFallback;

TEST_F(GPULargeFallback, WhereTheDeviceIsFull)
{
  cuda::ReleaseCachedMemory();
  std::vector<std::shared_ptr<void>> ballast;
  for (const std::size_t left : { 20 << 20, 4 << 20 })
  {
    std::size_t available = 0;
    std::size_t total = 0;
    void *      memory = nullptr;
    ASSERT_EQ(cudaMemGetInfo(&available, &total), cudaSuccess);
    ASSERT_EQ(cudaMalloc(&memory, available - left), cudaSuccess);
    ballast.emplace_back(memory, cudaFree);
    if (ballast.size() == 1)
    {
      ExpectFallback<Gradient>(NoiseImage<Float3D>(), "memory", [] {});
    }
    const auto filter = NewFilter<Gradient>(NoiseImage<Float3D>());
    EXPECT_NO_THROW(filter->Update());
  }
}

#ifndef _WIN32
TEST_F(GPUFallback, InTheChildOfAFork)
{
  GTEST_FLAG_SET(death_test_style, "fast");
  // Its output is pinned by the second update.
  const auto earlier =
    NewFilter<itk::CudaGradientMagnitudeImageFilter<Float3D, Float3D>>(NoiseImage<Float3D>({ { 250, 200, 200 } }));
  for (int i = 0; i < 2; ++i)
  {
    earlier->Modified();
    UpdateOnGPU(*earlier);
  }
  const float before = earlier->GetOutput()->GetBufferPointer()[5'000'000];
  const auto  inChild = [&] {
    ExpectFallback<Gradient>(NoiseImage<Float3D>(), "fork", [] {});
    EXPECT_EQ(earlier->GetOutput()->GetBufferPointer()[5'000'000], before);
    earlier->GetOutput()->Initialize();
    cuda::ReleaseCachedMemory();
    std::_Exit(HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(inChild(), ::testing::ExitedWithCode(0), "");
  earlier->Modified();
  EXPECT_EQ(UpdateOnGPU(*earlier).GetBufferPointer()[5'000'000], before);
}
#endif

/** The types of ITK's own tests, with or without a GPU. */
class DropInTypes : public ::testing::Test
{
protected:
  void
  SetUp() override
  {
    cuda::SetRequireGPU(false);
  }
  void
  TearDown() override
  {
    cuda::SetRequireGPU(m_WasRequired);
  }

private:
  bool m_WasRequired = cuda::GetRequireGPU();
};

TEST_F(DropInTypes, AdaptorsAndVariableLengthVectorsRunOnTheCPU)
{
  using Adaptor = itk::AbsImageAdaptor<Float3D, float>;
  const Messages messages;
  const auto     adaptor = Adaptor::New();
  adaptor->SetImage(NoiseImage<Float3D>());
  const auto compare = [&adaptor](const auto & filter) {
    const auto reference = NewReference<std::decay_t<decltype(*filter)>>(adaptor);
    filter->SetInput(adaptor);
    filter->Update();
    reference->Update();
    EXPECT_TRUE(IsIdentical(SamplesOf(*filter->GetOutput()), SamplesOf(*reference->GetOutput())));
  };
  compare(itk::CudaRecursiveGaussianImageFilter<Adaptor, Float3D>::New());

  using Vectors = itk::Image<itk::VariableLengthVector<float>, 2>;
  const auto                       vectors = EmptyImage<Vectors>({ { 9, 8 } });
  itk::VariableLengthVector<float> pixel(3);
  pixel.Fill(5);
  vectors->FillBuffer(pixel);
  const auto smoothing = NewFilter<itk::CudaRecursiveGaussianImageFilter<Vectors>>(vectors);
  smoothing->Update();
  EXPECT_FLOAT_EQ(smoothing->GetOutput()->GetPixel(CenterOf(*vectors))[2], 5);
  EXPECT_EQ(messages.Count("adaptor"), 1);
}

TEST_F(GPUFallback, NotForADerivativeIntoAnotherIntegerType)
{
  using Unsigned = itk::Image<unsigned short, 2>;
  ExpectMatchesITK<itk::CudaDerivativeImageFilter<Unsigned, itk::Image<short, 2>>>(
    NoiseImage<Unsigned>(SmallSize<2>(), 0.25), Exact);
}
} // namespace
} // namespace test
