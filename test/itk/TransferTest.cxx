// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/TestHooks.h"
#include "factory/FiniteDifferenceEntries.h"
#include "support/CudaImageStandIn.h"
#include "support/Filters.h"

namespace test
{
namespace
{
using Gradient = itk::CudaGradientImageFilter<Float3D>;
using GPUTransfers = GPUTest;

/** Its gradient is large enough to be pinned. */
Float3D::Pointer
LargerImage()
{
  return NoiseImage<Float3D>({ { 203, 150, 100 } });
}

TEST_F(GPUTransfers, RepeatsSeeEditsAndPinTheOutputUntilReleased)
{
  const auto input = LargerImage();
  const auto filter = NewFilter<Gradient>(input);
  cuda::ReleaseCachedMemory();
  for (int i = 0; i < 3; ++i)
  {
    input->GetPixel(CenterOf(*input)) += 100;
    filter->Modified();
    const auto fresh = NewFilter<Gradient>(input);
    fresh->SetNumberOfWorkUnits(1);
    EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(UpdateOnGPU(*fresh))));
  }
  const Samples output = SamplesOf(*filter->GetOutput());
  const auto    isPinned = [&output] {
    cudaPointerAttributes attributes{};
    return cudaPointerGetAttributes(&attributes, output.data) == cudaSuccess && attributes.type == cudaMemoryTypeHost;
  };
  EXPECT_TRUE(isPinned());
  cuda::ReleaseCachedMemory();
  EXPECT_FALSE(isPinned());
  EXPECT_EQ(cuda::GetStatistics().pinnedBytes + cuda::GetStatistics().deviceBytes, 0U);

  filter->Modified();
  filter->Update();
  EXPECT_TRUE(isPinned());
  filter->GetOutput()->GetPixelContainer()->ContainerManageMemoryOff();
  EXPECT_FALSE(isPinned()) << "after the buffer is handed over";
  delete[] filter->GetOutput()->GetBufferPointer();
}

TEST_F(GPUTransfers, ANewOutputTakesAFreedBufferAndNeverOneInUse)
{
  const auto input = LargerImage();
  cuda::ReleaseCachedMemory();
  Gradient::OutputImageType::Pointer       first = &UpdateOnGPU(*NewFilter<Gradient>(input));
  const Gradient::OutputImageType::Pointer second = &UpdateOnGPU(*NewFilter<Gradient>(input));
  const void *                             buffer = first->GetBufferPointer();
  EXPECT_NE(second->GetBufferPointer(), buffer);
  const std::uint64_t staging = cuda::GetStatistics().pinnedBytes;
  first = nullptr;
  first = &UpdateOnGPU(*NewFilter<Gradient>(input));
  EXPECT_EQ(first->GetBufferPointer(), buffer);
  EXPECT_GE(cuda::GetStatistics().pinnedBytes, staging + SamplesOf(*first).count * sizeof(float));
  EXPECT_TRUE(IsIdentical(SamplesOf(*first), SamplesOf(*second)));
  first = nullptr;
  cuda::ReleaseCachedMemory();
  EXPECT_EQ(cuda::GetStatistics().pinnedBytes, 0U);
}

TEST_F(GPUTransfers, OutputsOutliveTheirFilterAndLaterOnes)
{
  const auto                               input = NoiseImage<Float3D>();
  const Gradient::OutputImageType::Pointer output = &UpdateOnGPU(*NewFilter<Gradient>(input));
  UpdateOnGPU(*NewFilter<Gradient>(NoiseImage<Float3D>(SmallSize<3>(), 0.5)));
  const auto reference = NewReference<Gradient>(input);
  reference->Update();
  EXPECT_TRUE(IsClose(SamplesOf(*output), SamplesOf(*reference->GetOutput()), 1e-6));
}

TEST_F(GPUTransfers, OneWorkUnitStaysOnTheCallingThread)
{
  const auto filter = NewFilter<Gradient>(LargerImage());
  filter->SetNumberOfWorkUnits(1);
  cuda::ReleaseCachedMemory();
  UpdateOnGPU(*filter);
  EXPECT_EQ(cuda::GetStatistics().pinnedBytes, 2U << 20) << "the staging of one lane";
}

TEST_F(GPUTransfers, SmallTexturesGiveTheSameBits)
{
  for (const bool wholeTexels : { false, true })
  {
    const auto input = NoiseImage<Float3D>(SmallSize<3>(wholeTexels));
    const auto whole = NewFilter<Gradient>(input);
    UpdateOnGPU(*whole);
    for (const std::int64_t texels : { 40, 2000 })
    {
      const auto filter = NewFilter<Gradient>(input);
      cuda::detail::LimitTextureTexels(texels);
      UpdateOnGPU(*filter);
      cuda::detail::LimitTextureTexels(0);
      EXPECT_TRUE(IsIdentical(SamplesOf(*filter->GetOutput()), SamplesOf(*whole->GetOutput())));
    }
  }
}

TEST_F(GPUTransfers, LauncherTakesMisalignedPointersAndLongAxes)
{
  for (const auto & size : { SmallSize<3>(true), { { 2, 3, 2 } }, { { 4, 900'001, 2 } }, { { 4, 1, 2'200'001 } } })
  {
    const auto                                    input = NoiseImage<Float3D>(size);
    const auto                                    filter = NewFilter<Gradient>(input);
    const Samples                                 expected = SamplesOf(UpdateOnGPU(*filter));
    const cuda::GradientOperator<float, float, 3> gradient(cuda::detail::SpacingOf(*input),
                                                           cuda::detail::DirectionOf(*input));
    const std::size_t                             count = SamplesOf(*input).count;
    for (const std::size_t shift : { 0, 1, 4 })
    {
      const auto         pixels = cuda::detail::AllocateOnDevice((shift + count) * sizeof(float));
      const auto         results = cuda::detail::AllocateOnDevice((shift + expected.count) * sizeof(float));
      float *            from = static_cast<float *>(pixels.get()) + shift;
      float *            to = static_cast<float *>(results.get()) + shift;
      std::vector<float> actual(expected.count);
      ASSERT_EQ(cudaMemcpy(from, input->GetBufferPointer(), count * sizeof(float), cudaMemcpyHostToDevice),
                cudaSuccess);
      cuda::LaunchStencil(gradient,
                          { from, cuda::detail::BoxOf(input->GetBufferedRegion()).size },
                          reinterpret_cast<cuda::Vec<float, 3> *>(to));
      ASSERT_EQ(cudaMemcpy(actual.data(), to, actual.size() * sizeof(float), cudaMemcpyDeviceToHost), cudaSuccess);
      EXPECT_TRUE(IsIdentical(SamplesOf(actual), expected)) << size << " shifted by " << shift;
    }
  }
}

using DeviceImage = CudaImageStandIn<float, 3>;
using DeviceGradient = itk::CudaGradientImageFilter<DeviceImage>;
static_assert(cuda::detail::HasCudaDataManager<DeviceImage> && !cuda::detail::HasCudaDataManager<Float3D>);
static_assert(std::is_same_v<DeviceGradient::OutputImageType, CudaImageStandIn<itk::CovariantVector<float, 3>, 3>>);

TEST_F(GPUTransfers, CudaImagesAreUsedWhereTheyAre)
{
  const auto    input = NoiseImage<Float3D>();
  const auto    hostMagnitude = NewFilter<itk::CudaGradientMagnitudeImageFilter<Float3D, Float3D>>(input);
  const auto    hostGradient = NewFilter<Gradient>(hostMagnitude->GetOutput());
  const Samples expected = SamplesOf(UpdateOnGPU(*hostGradient));

  const auto toDevice = NewFilter<itk::CudaGradientMagnitudeImageFilter<Float3D, DeviceImage>>(input);
  const auto onDevice = NewFilter<DeviceGradient>(&UpdateOnGPU(*toDevice));
  const auto toHost = NewFilter<itk::CudaGradientImageFilter<DeviceImage, float, float, Gradient::OutputImageType>>(
    toDevice->GetOutput());
  cuda::ResetStatistics();
  UpdateOnGPU(*onDevice);
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded + cuda::GetStatistics().bytesDownloaded, 0U);
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*toHost)), expected));
  EXPECT_EQ(
    toDevice->GetOutput()->GetCudaDataManager()->downloads + onDevice->GetOutput()->GetCudaDataManager()->downloads, 0);
  EXPECT_TRUE(IsIdentical(SamplesOf(*onDevice->GetOutput()), expected));

  toDevice->GetOutput()->GetBufferPointer()[500] = hostMagnitude->GetOutput()->GetBufferPointer()[500] = -7;
  onDevice->Modified();
  hostGradient->Modified();
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*onDevice)), SamplesOf(UpdateOnGPU(*hostGradient)))) << "after an edit";
}

TEST(CudaImageWithoutGPU, RunsOnTheCPU)
{
  const auto filter = NewFilter<DeviceGradient>(NoiseImage<DeviceImage>());
  const auto reference = NewReference<Gradient>(NoiseImage<Float3D>());
  filter->GPUEnabledOff();
  filter->Update();
  reference->Update();
  EXPECT_TRUE(IsIdentical(SamplesOf(*filter->GetOutput()), SamplesOf(*reference->GetOutput())));
}
} // namespace
} // namespace test
