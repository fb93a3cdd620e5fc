// SPDX-License-Identifier: Apache-2.0
#include "core/shrink/ShrinkOperators.h"
#include "factory/ShrinkEntries.h"
#include "itkRGBPixel.h"
#include "itkStreamingImageFilter.h"
#include "support/DeviceArray.h"
#include "support/Filters.h"

namespace test
{
namespace
{
namespace detail = cuda::detail;
using Short3D = itk::Image<short, 3>;

/** Among them are even ones, whose centres are ties, and one whose reciprocal times 49 is just under a half. */
const cuda::Extent Factors[] = { { 1, 1, 1 }, { 2, 2, 2 }, { 3, 4, 1 }, { 7, 14, 1 }, { 4, 1, 5 } };

auto
ShrinkingBy(const cuda::Extent & factors)
{
  return [factors](auto & filter) {
    for (unsigned int axis = 0; axis < filter.GetShrinkFactors().Size(); ++axis)
    {
      filter.SetShrinkFactor(axis, static_cast<unsigned int>(factors[axis]));
    }
  };
}

template <typename TInput, typename TOutput = TInput>
void
ExpectBothLikeITK(const TInput * input)
{
  for (const cuda::Extent & factors : Factors)
  {
    SCOPED_TRACE(factors[0]);
    ExpectMatchesITK<itk::CudaShrinkImageFilter<TInput, TOutput>>(input, Exact, ShrinkingBy(factors));
    ExpectMatchesITK<itk::CudaBinShrinkImageFilter<TInput, TOutput>>(input, Exact, ShrinkingBy(factors));
  }
}

TEST(ShrinkOperators, BinsAreITKs)
{
  const auto input = NoiseImage<Short3D>();
  for (const cuda::Extent & factors : Factors)
  {
    const auto expected = NewReference<itk::CudaBinShrinkImageFilter<Short3D, Short3D>>(input);
    ShrinkingBy(factors)(*expected);
    expected->Update();
    const cuda::Box                        box = detail::BoxOf(expected->GetOutput()->GetBufferedRegion());
    const detail::Subsampling              toInput({ factors }, detail::BoxOf(input->GetBufferedRegion()), box, 1);
    const detail::BinShrinkOperator<float> mean{
      {}, toInput, detail::Cast<int>(factors), 1.0 / static_cast<double>(cuda::PixelCount(factors)), true
    };
    std::vector<short> actual(cuda::PixelCount(box.size));
    for (std::int64_t i = 0; i < cuda::PixelCount(box.size); ++i)
    {
      actual[i] = static_cast<short>(mean(input->GetBufferPointer(), i));
    }
    EXPECT_TRUE(IsIdentical(SamplesOf(actual), SamplesOf(*expected->GetOutput())));
  }
}

TEST(ShrinkLauncher, RefusesWhatItCannotRead)
{
  const auto measure = [](const auto & parameters, std::int64_t length) {
    return cuda::ScratchBytes(
      parameters, cuda::ImageView<float>{ nullptr, { 9, 1, 1 } }, cuda::ImageView<float>{ nullptr, { length, 1, 1 } });
  };
  EXPECT_EQ(measure(cuda::ShrinkParameters{ { 2, 1, 1 } }, 5), 0U);
  EXPECT_TRUE(Throws<cuda::Error>("outside the input", [&] { measure(cuda::BinShrinkParameters{ { 2, 1, 1 } }, 5); }));
  EXPECT_TRUE(Throws<cuda::Error>("outside the input", [&] {
    measure(cuda::ShrinkParameters{ { 2, 1, 1 }, { -1 } }, 2);
  }));
  EXPECT_TRUE(Throws<cuda::Error>("axis 1 is 0", [&] { measure(cuda::ShrinkParameters{ { 2, 0, 1 } }, 2); }));
}

template <typename T>
using GPUShrinkOfTypes = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUShrinkOfTypes, SomeImageTypes);

TYPED_TEST(GPUShrinkOfTypes, IsITKs)
{
  const auto input = NoiseImage<TypeParam>();
  if constexpr (std::is_same_v<typename TypeParam::PixelType, std::uint32_t>)
  {
    // On x86, ITK's rounding overflows from here on.
    FillWithNoise(SamplesOf(*input), 0, 0x1p30 - 1, 1);
  }
  ExpectBothLikeITK<TypeParam>(input);
}

using GPUShrink = GPUTest;

TEST_F(GPUShrink, MeansOfTheLargestIntegersAreTrue)
{
  const DeviceArray<std::uint32_t> input(std::vector<std::uint32_t>{ 0xffffffff, 0xfffffffc });
  const DeviceArray<std::uint32_t> output(1);
  cuda::LaunchShrink(cuda::BinShrinkParameters{ { 2, 1, 1 } },
                     cuda::ImageView<const std::uint32_t>{ input.Data(), { 2, 1, 1 } },
                     cuda::ImageView<std::uint32_t>{ output.Data(), { 1, 1, 1 } });
  EXPECT_EQ(output.Get().front(), 0xfffffffe);
}

TEST_F(GPUShrink, VectorsColoursAndOtherOutputs)
{
  using Colours = itk::Image<itk::RGBPixel<std::uint8_t>, 2>;
  using Channels = itk::VectorImage<float, 3>;
  ExpectBothLikeITK<Colours>(NoiseImage<Colours>());
  ExpectBothLikeITK<Channels>(NoiseImage<Channels>(SmallSize<3>(), 1, 5));
  ExpectBothLikeITK<Float3D, Short3D>(NoiseImage<Float3D>());
}

TEST_F(GPUShrink, OutliersAndNaNStayInTheirBins)
{
  const auto                 input = NoiseImage<Float3D>();
  const std::array<float, 8> awkward{ NAN, HUGE_VALF, 3e38F, 3e38F, 3e38F, -3e38F, 1e-40F, -0.0F };
  std::copy(awkward.begin(), awkward.end(), input->GetBufferPointer() + 1200);
  ExpectBothLikeITK<Float3D>(input);
}

template <typename TFilter>
void
ExpectSameStreamed(const Short3D * input)
{
  const auto expected = NewReference<TFilter>(input);
  const auto filter = NewFilter<TFilter>(input);
  ShrinkingBy({ 2, 3, 4 })(*expected);
  ShrinkingBy({ 2, 3, 4 })(*filter);
  expected->Update();
  const auto streamer = NewFilter<itk::StreamingImageFilter<Short3D, Short3D>>(filter->GetOutput());
  streamer->SetNumberOfStreamDivisions(9);
  streamer->Update();
  EXPECT_TRUE(filter->GetRanOnGPU());
  EXPECT_TRUE(IsIdentical(SamplesOf(*streamer->GetOutput()), SamplesOf(*expected->GetOutput())));
}

TEST_F(GPUShrink, StreamsFromAnyStartIndex)
{
  for (const itk::IndexValueType start : { -7, -4, 0, 1, 2, 101 })
  {
    const auto input = NoiseImage<Short3D>();
    input->SetRegions(Short3D::RegionType(Short3D::IndexType::Filled(start), SmallSize<3>()));
    ExpectSameStreamed<itk::CudaShrinkImageFilter<Short3D, Short3D>>(input);
    ExpectSameStreamed<itk::CudaBinShrinkImageFilter<Short3D, Short3D>>(input);
  }
}

TEST_F(GPUShrink, RunsOnTheGPUOnlyInAChainIfAsked)
{
  const auto input = NoiseImage<Short3D>();
  const auto first = NewFilter<itk::CudaBinShrinkImageFilter<Short3D, Short3D>>(input);
  const auto second = NewFilter<itk::CudaShrinkImageFilter<Short3D, Short3D>>(first->GetOutput());
  first->SetShrinkFactors(2);
  second->SetShrinkFactors(3);
  second->OnlyInChainsOn();
  second->Update();
  EXPECT_FALSE(second->GetRanOnGPU());
  const Short3D::Pointer expected = second->GetOutput();
  expected->DisconnectPipeline();

  first->ReleaseDataFlagOn();
  first->Modified();
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*second)), SamplesOf(*expected)));
}

TEST_F(GPUShrink, Launchers)
{
  const DeviceArray<short>           input(std::vector<short>{ 1, 2, -3, -4, 9, 1, 2, -3, -4, 9 });
  const DeviceArray<short>           output(2);
  const cuda::ImageView<const short> from{ input.Data(), { 5, 2, 1 } };
  const cuda::ImageView<short>       to{ output.Data(), { 2, 1, 1 } };
  cuda::LaunchShrink(cuda::ShrinkParameters{ { 3, 2, 1 }, { 1, 1, 0 } }, from, to);
  EXPECT_EQ(output.Get(), (std::vector<short>{ 2, 9 }));
  cuda::LaunchShrink(cuda::BinShrinkParameters{ { 2, 2, 1 } }, from, to);
  EXPECT_EQ(output.Get(), (std::vector<short>{ 2, -3 }));
}
} // namespace
} // namespace test
