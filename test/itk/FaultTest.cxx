// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/TestHooks.h"
#include "factory/FiniteDifferenceEntries.h"
#include "factory/GaussianEntries.h"
#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "support/Filters.h"
#include "support/Messages.h"

#include <cuda_runtime_api.h>

#include <fstream>
#include <future>

namespace test
{
namespace
{
using Gradient = itk::CudaGradientImageFilter<Float3D>;
using Magnitude = itk::CudaGradientMagnitudeImageFilter<Float3D, Float3D>;
using GPUFaults = GPUTest;

void
ExpectNothingHeld()
{
  cuda::ReleaseCachedMemory();
  EXPECT_EQ(cuda::GetStatistics().deviceBytes, 0U);
  EXPECT_EQ(cuda::GetStatistics().pinnedBytes, 0U);
  EXPECT_EQ(cuda::detail::CountLiveHandles(), 0);
}

/** Fails each CUDA call of an update in turn. `warmsUp` lets the failing update find its output used before. */
template <typename TFilter>
void
ExpectEveryFaultIsSurvived(TFilter & filter, bool warmsUp = false)
{
  const typename TFilter::OutputImageType::Pointer expected = &UpdateOnGPU(filter);
  expected->DisconnectPipeline();
  for (std::int64_t call = 1;; ++call)
  {
    SCOPED_TRACE(call);
    if (!warmsUp)
    {
      filter.GetOutput()->ReleaseData();
    }
    cuda::ReleaseCachedMemory();
    filter.Modified();
    cuda::detail::InjectFault(call);
    const auto failed = Throws("failed: unknown error", [&filter] { filter.Update(); });
    if (cuda::detail::InjectFault(0))
    {
      EXPECT_GT(call, 20);
      return;
    }
    ASSERT_TRUE(failed);
    EXPECT_TRUE(filter.GetOutput()->GetDataReleased());
    EXPECT_FALSE(filter.GetRanOnGPU());
    ExpectNothingHeld();
    ASSERT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(filter)), SamplesOf(*expected)));
  }
}

TEST_F(GPUFaults, AtEveryCallOfAStencilOnTwoThreads)
{
  const auto filter = NewFilter<Gradient>(NoiseImage<Float3D>({ { 61, 50, 40 } }));
  filter->SetNumberOfWorkUnits(2);
  ExpectEveryFaultIsSurvived(*filter);
}

TEST_F(GPUFaults, AtEveryCallWithAPinnedOutput)
{
  const auto filter = NewFilter<Gradient>(NoiseImage<Float3D>({ { 170, 130, 130 } }));
  filter->SetNumberOfWorkUnits(1);
  ExpectEveryFaultIsSurvived(*filter, true);
}

TEST_F(GPUFaults, AtEveryCallOfAChain)
{
  const auto first = NewFilter<itk::CudaLaplacianRecursiveGaussianImageFilter<Float3D>>(NoiseImage<Float3D>());
  const auto last = NewFilter<itk::CudaCannyEdgeDetectionImageFilter<Float3D, Float3D>>(first->GetOutput());
  first->ReleaseDataFlagOn();
  ExpectEveryFaultIsSurvived(*last);
}

TEST_F(GPUFaults, AFailedPartIsNotUpToDate)
{
  const auto input = NoiseImage<Float3D>();
  const auto filter = NewFilter<Gradient>(input);
  RequestPart(*filter);
  filter->Update();
  {
    const MemoryLimit limit(100);
    EXPECT_TRUE(Throws("bytes are needed and 100 bytes are available", [&] { filter->UpdateLargestPossibleRegion(); }));
  }
  const auto fresh = NewFilter<Gradient>(input);
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(UpdateOnGPU(*fresh))));
}

TEST_F(GPUFaults, AnUnallocatedInputIsNamed)
{
  const auto input = Float3D::New();
  input->SetRegions(SmallSize<3>());
  EXPECT_TRUE(Throws("Was the image allocated", [&] { NewFilter<Gradient>(input)->Update(); }));
}

TEST_F(GPUFaults, ProgressRisesAndAbortStops)
{
  const auto         filter = NewFilter<Gradient>(NoiseImage<Float3D>({ { 128, 128, 128 } }));
  const MemoryLimit  limit(1 << 20);
  std::vector<float> progress;
  float              stopAt = 2;
  filter->AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
    progress.push_back(filter->GetProgress());
    filter->SetAbortGenerateData(progress.back() > stopAt);
  });
  UpdateOnGPU(*filter);
  EXPECT_GT(progress.size(), 10U);
  EXPECT_TRUE(std::is_sorted(progress.begin(), progress.end()));
  EXPECT_EQ(progress.back(), 1);
  stopAt = 0.2F;
  filter->Modified();
  EXPECT_THROW(filter->Update(), itk::ProcessAborted);
  EXPECT_LT(progress.back(), 0.5F);
  EXPECT_TRUE(filter->GetOutput()->GetDataReleased());
}

TEST_F(GPUFaults, AJobOfOnePieceForEachThreadCanBeAborted)
{
  const auto filter = NewFilter<Gradient>(NoiseImage<Float3D>({ { 160, 160, 160 } }));
  filter->AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
    if (filter->GetProgress() > 0 && filter->GetProgress() < 1)
    {
      filter->AbortGenerateDataOn();
    }
  });
  for (int i = 0; i < 20; ++i)
  {
    ASSERT_THROW(filter->Update(), itk::ProcessAborted);
  }
}

TEST_F(GPUFaults, SixteenThreadsUpdateAtOnce)
{
  std::vector<std::future<bool>> results;
  for (itk::SizeValueType thread = 0; thread < 16; ++thread)
  {
    const auto                               input = NoiseImage<Float3D>({ { 60 + thread, 70, 80 } });
    const auto                               first = NewFilter<Magnitude>(input);
    const auto                               last = NewFilter<Gradient>(first->GetOutput());
    const Gradient::OutputImageType::Pointer expected = &UpdateOnGPU(*last);
    expected->DisconnectPipeline();
    first->ReleaseDataFlagOn();
    results.push_back(std::async(std::launch::async, [first, last, expected] {
      bool same = true;
      for (int i = 0; i < 20; ++i)
      {
        last->Modified();
        same = same && IsIdentical(SamplesOf(UpdateOnGPU(*last)), SamplesOf(*expected));
        if (i % 7 == 0)
        {
          cuda::ReleaseCachedMemory();
        }
      }
      return same;
    }));
  }
  for (auto & result : results)
  {
    EXPECT_TRUE(result.get());
  }
}

/** 0 where the system does not tell. */
std::int64_t
ResidentPages()
{
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages;
}

TEST_F(GPUFaults, TenThousandUpdatesLeaveMemoryFlat)
{
  const auto input = NoiseImage<Float3D>({ { 20, 20, 20 } });
  const auto update = [&input](int times) {
    for (int i = 0; i < times; ++i)
    {
      UpdateOnGPU(*NewFilter<Gradient>(input));
    }
    return std::make_tuple(
      cuda::GetStatistics().deviceBytes, cuda::GetStatistics().pinnedBytes, cuda::detail::CountLiveHandles());
  };
  update(500);
  const auto         before = update(1);
  const std::int64_t pages = ResidentPages();
  const auto         after = update(10'000);
  EXPECT_EQ(std::get<0>(after), std::get<0>(before));
  EXPECT_EQ(std::get<1>(after), std::get<1>(before));
  EXPECT_LE(std::get<2>(after), std::get<2>(before) + 4);
  EXPECT_LE(ResidentPages(), pages + 256);
}

TEST_F(GPUFaults, AStaticFilterExitsCleanly)
{
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto updateAndExit = [] {
    static const auto filter = NewFilter<Gradient>(NoiseImage<Float3D>({ { 170, 130, 130 } }));
    filter->Update();
    filter->Modified();
    filter->Update();
    std::exit(filter->GetRanOnGPU() ? 0 : 1);
  };
  EXPECT_EXIT(updateAndExit(), ::testing::ExitedWithCode(0), "");
}

void *
CurrentContext()
{
  void * function = nullptr;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &function, 12000, cudaEnableDefault, nullptr);
#else
  cudaGetDriverEntryPoint("cuCtxGetCurrent", &function, cudaEnableDefault, nullptr);
#endif
  void * context = &function;
  EXPECT_EQ(reinterpret_cast<int (*)(void **)>(function)(&context), 0);
  return context;
}

TEST_F(GPUFaults, AFilterCanBeGivenADevice)
{
  int count = 0;
  ASSERT_EQ(cudaGetDeviceCount(&count), cudaSuccess);
  const auto filter = NewFilter<Gradient>(NoiseImage<Float3D>());
  filter->SetDevice(count - 1);
  // A new thread has no context. Going back to device 0 by cudaSetDevice would give it one, even with one GPU.
  std::async(std::launch::async, [&filter] {
    ASSERT_EQ(CurrentContext(), nullptr);
    UpdateOnGPU(*filter);
    cuda::ReleaseCachedMemory();
    EXPECT_EQ(CurrentContext(), nullptr);
    int current = -1;
    ASSERT_EQ(cudaGetDevice(&current), cudaSuccess);
    EXPECT_EQ(current, 0);
  }).get();
  filter->SetDevice(count);
  EXPECT_TRUE(Throws("There is no CUDA device " + std::to_string(count), [&] { filter->Update(); }));
}

// CMake runs this in a process of its own, with no device visible.
TEST(HiddenGPU, FallsBackWithOneWarningUnlessRequired)
{
  ASSERT_NE(cuda::WhyNoGPU(), "");
  const Messages messages;
  const auto     input = NoiseImage<Float3D>();
  const auto     first = NewFilter<Magnitude>(input);
  const auto     last = NewFilter<Gradient>(first->GetOutput());
  first->ReleaseDataFlagOn();
  cuda::SetRequireGPU(true);
  EXPECT_TRUE(Throws(cuda::WhyNoGPU(), [&] { last->Update(); }));
  cuda::SetRequireGPU(false);
  last->Update();
  EXPECT_FALSE(last->GetRanOnGPU());
  EXPECT_EQ(messages.Count(), 1);
  EXPECT_EQ(messages.Count(cuda::WhyNoGPU()), 1);

  const auto magnitude = NewReference<Magnitude>(input);
  const auto reference = NewReference<Gradient>(magnitude->GetOutput());
  reference->Update();
  EXPECT_TRUE(IsClose(SamplesOf(*last->GetOutput()), SamplesOf(*reference->GetOutput()), 1e-6));
}
} // namespace
} // namespace test
