// SPDX-License-Identifier: Apache-2.0
#include "factory/IntensityEntries.h"
#include "support/Filters.h"

namespace test
{
namespace
{
using Byte3D = itk::Image<std::uint8_t, 3>;
using Short3D = itk::Image<short, 3>;

template <typename T>
using GPUIntensityOfEveryType = TypedGPUTest<T>;
template <typename... T>
::testing::Types<T...> AsTestTypes(cuda::TypeList<T...>);
TYPED_TEST_SUITE(GPUIntensityOfEveryType, decltype(AsTestTypes(cuda::ScalarTypes{})));

// All the operators share their loads and stores, and the kernel knows no dimension.
TYPED_TEST(GPUIntensityOfEveryType, RescalesFromAndTo)
{
  using Image = itk::Image<TypeParam, 3>;
  ExpectMatchesITK<itk::CudaRescaleIntensityImageFilter<Image, Float3D>>(
    NoiseImage<Image>(SmallSize<3>(), 0.7), Exact, [](auto & filter) {
      filter.SetOutputMinimum(-3);
      filter.SetOutputMaximum(7);
    });
  ExpectMatchesITK<itk::CudaRescaleIntensityImageFilter<Float3D, Image>>(
    NoiseImage<Float3D>(), Exact, [](auto & filter) {
      filter.SetOutputMinimum(std::is_signed_v<TypeParam> ? -100 : 3);
      filter.SetOutputMaximum(120);
      RequestPart(filter);
    });
}

using GPUIntensity = GPUTest;

/** Noise with the values that comparisons stumble over. */
Float3D::Pointer
AwkwardImage()
{
  auto                       image = NoiseImage<Float3D>();
  const std::array<float, 9> awkward{ NAN, HUGE_VALF, -HUGE_VALF, 0.0F, -0.0F, 3e38F, -3.4e38F, 100, -200 };
  std::copy(awkward.begin(), awkward.end(), image->GetBufferPointer() + 77);
  return image;
}

TEST_F(GPUIntensity, CastsTruncateAndWrapAsOnTheCPU)
{
  using Int3D = itk::Image<int, 3>;
  using Colours = itk::Image<itk::Vector<std::uint8_t, 3>, 2>;
  ExpectMatchesITK<itk::CudaCastImageFilter<Float3D, Short3D>>(NoiseImage<Float3D>(), Exact);
  ExpectMatchesITK<itk::CudaCastImageFilter<Short3D, Byte3D>>(NoiseImage<Short3D>(), Exact);
  ExpectMatchesITK<itk::CudaCastImageFilter<Int3D, Float3D>>(NoiseImage<Int3D>(), Exact);
  ExpectMatchesITK<itk::CudaCastImageFilter<itk::Image<unsigned int, 3>, Int3D>>(
    NoiseImage<itk::Image<unsigned int, 3>>(), Exact);
  // ITK 5.4's own cast into a VectorImage overwrites the first pixel of each work unit.
  const auto    colours = NoiseImage<Colours>();
  const auto    cast = NewFilter<itk::CudaCastImageFilter<Colours, itk::VectorImage<float, 2>>>(colours);
  const Samples values = SamplesOf(UpdateOnGPU(*cast));
  ASSERT_EQ(values.count, SamplesOf(*colours).count);
  for (std::size_t i = 0; i < values.count; ++i)
  {
    ASSERT_EQ(values[i], SamplesOf(*colours)[i]);
  }
}

TEST_F(GPUIntensity, Sigmoid)
{
  using Sigmoid = itk::CudaSigmoidImageFilter<Float3D, Float3D>;
  const auto shape = [](double alpha, double beta) {
    return [=](auto & filter) {
      filter.SetAlpha(alpha);
      filter.SetBeta(beta);
      filter.SetOutputMinimum(0);
      filter.SetOutputMaximum(255);
    };
  };
  ExpectMatchesITK<Sigmoid>(AwkwardImage(), { 1e-6 });
  ExpectMatchesITK<Sigmoid>(AwkwardImage(), { 1e-6 }, shape(-70.3, 10.1));
  ExpectMatchesITK<Sigmoid>(AwkwardImage(), { 1e-6 }, shape(0, 100));
  ExpectMatchesITK<Sigmoid>(NoiseImage<Float3D>(), { 1e-6 }, shape(33.3, 3000.7));
  const auto offset = EmptyImage<Float3D>(SmallSize<3>());
  FillWithNoise(SamplesOf(*offset), 30000, 30001, 1);
  ExpectMatchesITK<Sigmoid>(offset, { 1e-6 }, shape(0.1, 30000.5001));
  // Where the sum in double has not quite reached 255, ITK's bytes are 254.
  ExpectMatchesITK<itk::CudaSigmoidImageFilter<Short3D, Byte3D>>(
    NoiseImage<Short3D>(SmallSize<3>(), 0.02), { 0, 0.002 }, shape(10, 5));
  using Double2D = itk::Image<double, 2>;
  ExpectMatchesITK<itk::CudaSigmoidImageFilter<Double2D, Double2D>>(NoiseImage<Double2D>(), { 1e-12 }, shape(300, 1));
}

TEST_F(GPUIntensity, WindowsThresholdsAndBounds)
{
  const auto window = [](auto & filter) {
    filter.SetWindowMinimum(-200);
    filter.SetWindowMaximum(100);
    filter.SetOutputMinimum(0);
    filter.SetOutputMaximum(255);
  };
  ExpectMatchesITK<itk::CudaIntensityWindowingImageFilter<Float3D>>(AwkwardImage(), Exact, window);
  ExpectMatchesITK<itk::CudaIntensityWindowingImageFilter<Short3D, Byte3D>>(
    NoiseImage<Short3D>(SmallSize<3>(), 0.01), Exact, window);
  ExpectMatchesITK<itk::CudaBinaryThresholdImageFilter<Float3D, Byte3D>>(AwkwardImage(), Exact, [](auto & filter) {
    filter.SetLowerThreshold(-200);
    filter.SetUpperThreshold(100);
    filter.SetOutsideValue(7);
  });
  ExpectMatchesITK<itk::CudaClampImageFilter<Float3D, Float3D>>(AwkwardImage(), Exact);
  ExpectMatchesITK<itk::CudaClampImageFilter<Float3D, Byte3D>>(
    NoiseImage<Float3D>(), Exact, [](auto & filter) { filter.SetBounds(10, 200); });

  const auto threshold = NewFilter<itk::CudaBinaryThresholdImageFilter<Float3D, Byte3D>>(AwkwardImage());
  threshold->SetLowerThreshold(2);
  threshold->SetUpperThreshold(1);
  EXPECT_TRUE(Throws("Lower threshold cannot be greater", [&] { threshold->Update(); }));
}

template <typename TFilter, typename TConfigure, typename TResults>
void
ExpectSameResults(const typename TFilter::InputImageType * input,
                  const TConfigure &                       configure,
                  const TResults &                         results)
{
  ExpectMatchesITK<TFilter>(input, Exact, configure);
  const auto filter = NewFilter<TFilter>(input);
  const auto reference = NewReference<TFilter>(input);
  configure(*filter);
  configure(*reference);
  UpdateOnGPU(*filter);
  reference->Update();
  EXPECT_EQ(results(static_cast<const typename TFilter::CPUFilterType &>(*filter)), results(*reference));
}

TEST_F(GPUIntensity, ShiftScaleSaturatesAndCounts)
{
  const auto configure = [](auto & filter) {
    filter.SetShift(200);
    filter.SetScale(1.37);
  };
  const auto counts = [](const auto & filter) {
    return std::pair(filter.GetUnderflowCount(), filter.GetOverflowCount());
  };
  ExpectSameResults<itk::CudaShiftScaleImageFilter<Float3D, Byte3D>>(NoiseImage<Float3D>(), configure, counts);
  ExpectSameResults<itk::CudaShiftScaleImageFilter<Float3D, Float3D>>(AwkwardImage(), configure, counts);
}

TEST_F(GPUIntensity, RescaleReportsWhatItFound)
{
  using Rescale = itk::CudaRescaleIntensityImageFilter<Float2D, Float2D>;
  const auto found = [](const auto & filter) {
    return std::tuple(filter.GetInputMinimum(), filter.GetInputMaximum(), filter.GetScale(), filter.GetShift());
  };
  const auto input = NoiseImage<Float2D>({ { 301, 290 } });
  input->GetBufferPointer()[0] = NAN;
  ExpectSameResults<Rescale>(input, Defaults{}, found);
  for (const float constant : { 0.0F, 5.0F })
  {
    input->FillBuffer(constant);
    input->GetBufferPointer()[9] = std::nextafter(constant, 9.0F);
    ExpectSameResults<Rescale>(
      input, [](auto & filter) { filter.SetOutputMinimum(1); }, found);
  }
}

TEST_F(GPUIntensity, VectorMagnitudeIsITKsToTheBit)
{
  using Field = itk::Image<itk::Vector<float, 3>, 3>;
  using Channels = itk::VectorImage<short, 3>;
  for (const double scale : { 0.0, 1e-40, 1e-20, 1.0, 1e20, 1e35 })
  {
    ExpectMatchesITK<itk::CudaVectorMagnitudeImageFilter<Field, Float3D>>(NoiseImage<Field>({ { 101, 90, 40 } }, scale),
                                                                          Exact);
  }
  ExpectMatchesITK<itk::CudaVectorMagnitudeImageFilter<Channels, Short3D>>(
    NoiseImage<Channels>(SmallSize<3>(), 0.0005, 5), Exact);

  const auto filter = NewFilter<itk::CudaVectorMagnitudeImageFilter<Field, Float3D>>(NoiseImage<Field>());
  filter->SetFunctor([](const Field::PixelType & pixel) { return pixel[0]; });
  EXPECT_TRUE(Throws("has been replaced", [&] { filter->Update(); }));
}
} // namespace
} // namespace test
