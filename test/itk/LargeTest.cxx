// SPDX-License-Identifier: Apache-2.0
#include "factory/FiniteDifferenceEntries.h"
#include "itkImageAlgorithm.h"
#include "support/Resampling.h"

#include <cuda_runtime_api.h>

namespace test
{
namespace
{
std::uint8_t
Hash(std::uint64_t offset)
{
  return static_cast<std::uint8_t>((offset * 0x9e3779b97f4a7c15U ^ offset >> 7) * 0xbf58476d1ce4e5b9U >> 58);
}

/** Compares a part of the output with ITK's result for that part. */
template <typename TFilter>
void
ExpectPartMatches(const TFilter & filter, const typename TFilter::OutputImageType::RegionType & part)
{
  const auto reference = NewReference<TFilter>(filter.GetInput());
  reference->GetOutput()->SetRequestedRegion(part);
  reference->Update();
  const auto actual = TFilter::OutputImageType::New();
  actual->SetRegions(part);
  actual->Allocate();
  itk::ImageAlgorithm::Copy(filter.GetOutput(), actual.GetPointer(), part, part);
  EXPECT_TRUE(IsClose(SamplesOf(*actual), SamplesOf(*reference->GetOutput()), 1e-6)) << part.GetIndex();
}

/** Checks the first and last slices, those around offset 2^31, and a column through every slice. */
template <typename TFilter>
void
ExpectSamplesMatch(const TFilter & filter)
{
  constexpr unsigned int Outer = TFilter::OutputImageType::ImageDimension - 1;
  const auto             whole = filter.GetOutput()->GetBufferedRegion();
  for (const auto slice : { whole.GetIndex(Outer),
                            filter.GetOutput()->ComputeIndex(std::int64_t{ 1 } << 31)[Outer],
                            whole.GetUpperIndex()[Outer] })
  {
    auto part = whole;
    part.SetIndex(Outer, slice);
    part.SetSize(Outer, 1);
    ExpectPartMatches(filter, part);
  }
  auto column = whole;
  column.SetIndex(0, whole.GetUpperIndex()[0]);
  column.SetSize(0, 1);
  ExpectPartMatches(filter, column);
}

template <unsigned int VDimension>
void
ExpectLargeImageWorks(itk::SizeValueType length)
{
  using Bytes = itk::Image<std::uint8_t, VDimension>;
  const auto          input = EmptyImage<Bytes>(Bytes::SizeType::Filled(length));
  const std::uint64_t count = SamplesOf(*input).count;
  ASSERT_GT(count, std::uint64_t{ 1 } << 31);
  std::uint8_t *          pixels = input->GetBufferPointer();
  constexpr std::uint64_t Chunk = 1 << 24;
  itk::MultiThreaderBase::New()->ParallelizeArray(
    0,
    cuda::detail::DivideUp(count, Chunk),
    [=](itk::SizeValueType chunk) {
      for (std::uint64_t i = chunk * Chunk; i < std::min(count, (chunk + 1) * Chunk); ++i)
      {
        pixels[i] = Hash(i);
      }
    },
    nullptr);
  {
    const auto gradient = NewFilter<itk::CudaGradientImageFilter<Bytes>>(input);
    UpdateOnGPU(*gradient);
    ExpectSamplesMatch(*gradient);
  }

  if constexpr (VDimension == 3)
  {
    // A half turn about the middle, whose every point lies on a pixel, reverses the order of the slices and the rows.
    auto corner = input->GetBufferedRegion().GetUpperIndex();
    corner[0] = input->GetBufferedRegion().GetIndex(0);
    auto direction = input->GetDirection();
    direction.GetVnlMatrix().scale_column(1, -1).scale_column(2, -1);
    const auto turned = NewFilter<Resample<Bytes>>(input);
    turned->SetSize(input->GetBufferedRegion().GetSize());
    turned->SetOutputSpacing(input->GetSpacing());
    turned->SetOutputDirection(direction);
    turned->SetOutputOrigin(input->template TransformIndexToPhysicalPoint<double>(corner));
    const std::uint8_t * output = UpdateOnGPU(*turned).GetBufferPointer();
    for (std::uint64_t row = 0; row < count / length; row += 997)
    {
      ASSERT_TRUE(std::equal(output + row * length, output + (row + 1) * length, pixels + count - (row + 1) * length));
    }
  }

  // In the middle of this chain, one launch covers the whole image.
  using Magnitude = itk::CudaGradientMagnitudeImageFilter<Bytes, Bytes>;
  const auto                    first = NewFilter<Magnitude>(input);
  const auto                    middle = NewFilter<Magnitude>(first->GetOutput());
  const auto                    last = NewFilter<Magnitude>(middle->GetOutput());
  const typename Bytes::Pointer throughHost = &UpdateOnGPU(*last);
  ExpectSamplesMatch(*last);
  throughHost->DisconnectPipeline();
  first->ReleaseDataFlagOn();
  middle->ReleaseDataFlagOn();
  first->Modified();
  last->UpdateLargestPossibleRegion();
  EXPECT_TRUE(IsIdentical(SamplesOf(*last->GetOutput()), SamplesOf(*throughHost)));
}

using GPULarge = GPUTest;

TEST_F(GPULarge, VolumeOfOver2To31Voxels)
{
  ExpectLargeImageWorks<3>(1291);
}

TEST_F(GPULarge, ImageOfOver2To31Pixels)
{
  ExpectLargeImageWorks<2>(46'349);
}

TEST_F(GPULarge, ANearlyFullDeviceGivesTheSameBits)
{
  const auto input = NoiseImage<Float3D>({ { 400, 400, 400 } });
  const auto first = NewFilter<itk::CudaGradientMagnitudeImageFilter<Float3D, Float3D>>(input);
  const auto last = NewFilter<itk::CudaGradientImageFilter<Float3D>>(first->GetOutput());
  const itk::CudaGradientImageFilter<Float3D>::OutputImageType::Pointer expected = &UpdateOnGPU(*last);
  expected->DisconnectPipeline();
  first->ReleaseDataFlagOn();
  first->Modified();

  cuda::ReleaseCachedMemory();
  std::size_t available = 0;
  std::size_t total = 0;
  ASSERT_EQ(cudaMemGetInfo(&available, &total), cudaSuccess);
  void * memory = nullptr;
  ASSERT_EQ(cudaMalloc(&memory, available - (std::size_t{ 100 } << 20)), cudaSuccess);
  const std::unique_ptr<void, decltype(&cudaFree)> ballast(memory, cudaFree);
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*last)), SamplesOf(*expected)));
}
} // namespace
} // namespace test
