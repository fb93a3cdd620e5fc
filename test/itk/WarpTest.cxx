// SPDX-License-Identifier: Apache-2.0
#include "factory/RegistrationEntries.h"
#include "support/Fields.h"

namespace test
{
namespace
{
using GPUWarp = GPUTest;
using GPUExponential = GPUTest;
using Warp3D = itk::CudaWarpImageFilter<Float3D, Float3D, Field<3>>;
using Exponential3D = itk::CudaExponentialDisplacementFieldImageFilter<Field<3>, Field<3>>;

/** On noise, where a millionth of a pixel in position is two millionths of the range. */
template <typename T>
constexpr double WarpTolerance = std::is_same_v<T, double> ? 1e-12 : 1e-5;

template <typename TFilter, typename TField>
void
WarpOntoField(TFilter & filter, const TField & field)
{
  filter.SetDisplacementField(&field);
  filter.SetOutputParametersFromImage(&field);
  filter.SetEdgePaddingValue(7);
}

/** Not in slabs too, as ExpectMatchesITK would: these filters need their whole input on the device. */
template <typename TFilter, typename TConfigure>
void
ExpectMatchesWhole(const typename TFilter::InputImageType * input, double tolerance, const TConfigure & configure)
{
  const auto reference = NewReference<TFilter>(input);
  const auto filter = NewFilter<TFilter>(input);
  configure(*reference);
  configure(*filter);
  reference->Update();
  EXPECT_TRUE(IsClose(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(*reference->GetOutput()), tolerance));
}

template <typename TImage>
using GPUWarpOfType = TypedGPUTest<TImage>;
using WarpedTypes = ::testing::Types<Float3D, itk::Image<std::uint8_t, 2>, itk::Image<std::int32_t, 2>>;
TYPED_TEST_SUITE(GPUWarpOfType, WarpedTypes);

TYPED_TEST(GPUWarpOfType, MatchesITKOnAnyGrids)
{
  using FieldType = Field<TypeParam::ImageDimension>;
  using Filter = itk::CudaWarpImageFilter<TypeParam, TypeParam, FieldType>;
  const auto input = NoiseImage<TypeParam>();
  for (const bool sharesGrid : { true, false })
  {
    const auto field = WavyField<FieldType>(*input, 4);
    if (!sharesGrid)
    {
      MoveOffGrid(*field);
    }
    ExpectMatchesWhole<Filter>(input, WarpTolerance<float>, [&](auto & filter) { WarpOntoField(filter, *field); });
    ExpectMatchesWhole<Filter>(input, 0, [&](auto & filter) {
      WarpOntoField(filter, *field);
      filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<TypeParam>::New());
    });
  }
}

TEST_F(GPUWarp, MatchesITKInDouble)
{
  using Image = itk::Image<double, 3>;
  const auto input = NoiseImage<Image>();
  const auto field = WavyField<Field<3, double>>(*input, 4);
  MoveOffGrid(*field);
  ExpectMatchesWhole<itk::CudaWarpImageFilter<Image, Image, Field<3, double>>>(
    input, WarpTolerance<double>, [&](auto & filter) { WarpOntoField(filter, *field); });
}

TEST_F(GPUWarp, InterpolatesAFieldOnAnotherGrid)
{
  const auto input = NoiseImage<Float3D>();
  const auto field = WavyField<Field<3>>(*EmptyImage<Float3D>({ { 30, 20, 25 } }), 3);
  MoveOffGrid(*field);
  ExpectMatchesWhole<Warp3D>(input, WarpTolerance<float>, [&](auto & filter) {
    filter.SetDisplacementField(field);
    filter.SetOutputParametersFromImage(input);
  });
}

TEST_F(GPUWarp, FillsAPartAndGivesTheSameBitsInSlabs)
{
  const auto input = NoiseImage<Float3D>();
  const auto field = WavyField<Field<3>>(*input, 4);
  MoveOffGrid(*field);
  ExpectMatchesWhole<Warp3D>(input, WarpTolerance<float>, [&](auto & filter) {
    WarpOntoField(filter, *field);
    RequestPart(filter);
  });
  const auto whole = NewFilter<Warp3D>(input);
  const auto cut = NewFilter<Warp3D>(input);
  WarpOntoField(*whole, *field);
  WarpOntoField(*cut, *field);
  UpdateOnGPU(*whole);
  const MemoryLimit limit(3 * BytesOf(*input));
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*cut)), SamplesOf(*whole->GetOutput())));
}

TEST_F(GPUWarp, PadsWhereTheFieldPointsFarAwayOrNowhere)
{
  const auto input = NoiseImage<Float3D>();
  const auto field = WavyField<Field<3>>(*input, 4);
  Spoil(*field);
  ExpectMatchesWhole<Warp3D>(input, WarpTolerance<float>, [&](auto & filter) { WarpOntoField(filter, *field); });
}

TEST_F(GPUWarp, CopiesEvenNonFinitePixelsWithAZeroField)
{
  const auto input = NoiseImage<Float3D>();
  input->GetBufferPointer()[5000] = std::numeric_limits<float>::infinity();
  input->GetBufferPointer()[7000] = 1e30F;
  const auto field = WavyField<Field<3>>(*input, 0);
  const auto filter = NewFilter<Warp3D>(input);
  WarpOntoField(*filter, *field);
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(*input)));
}

TEST_F(GPUWarp, LeavesAnotherInterpolatorToTheCPU)
{
  struct Subclass : itk::LinearInterpolateImageFunction<Float3D>
  {};
  const auto input = NoiseImage<Float3D>();
  const auto field = WavyField<Field<3>>(*input, 4);
  const auto filter = NewFilter<Warp3D>(input);
  WarpOntoField(*filter, *field);
  filter->SetInterpolator(new Subclass);
  filter->GetInterpolator()->UnRegister();
  EXPECT_TRUE(Throws("interpolator", [&] { filter->Update(); }));
  cuda::SetRequireGPU(false);
  filter->Update();
  EXPECT_FALSE(filter->GetRanOnGPU());
}

TEST_F(GPUWarp, LauncherMatchesITK)
{
  const auto input = NoiseImage<Float3D>();
  const auto field = WavyField<Field<3>>(*input, 4);
  MoveOffGrid(*field);
  Spoil(*field);
  const auto reference = NewReference<Warp3D>(input);
  WarpOntoField(*reference, *field);
  reference->Update();

  cuda::WarpParameters parameters{ GridOfBuffer(*input), GridOfBuffer(*field) };
  parameters.edgePaddingValue = 7;
  const cuda::Extent size = SizeOfBuffer(*input);
  const DeviceBuffer from(SamplesOf(*input));
  const DeviceBuffer by(SamplesOf(*field));
  const DeviceBuffer to(BytesOf(*input));
  const auto         launch = [&](int components, float * output) {
    cuda::LaunchWarp<float, float, float>(
      parameters, { from.Get(), size }, { by.Get(), size, components }, { output, size });
  };
  EXPECT_EQ((cuda::WarpScratchBytes<float, float, float>(parameters, size, size, size)), 0U);
  launch(3, to.Get());
  EXPECT_TRUE(IsClose(SamplesOf(to.Download()), SamplesOf(*reference->GetOutput()), WarpTolerance<float>));
  EXPECT_TRUE(Throws<cuda::Error>("components", [&] { launch(2, to.Get()); }));
  EXPECT_TRUE(Throws<cuda::Error>("overlap", [&] { launch(3, from.Get()); }));
  parameters.input.grid.direction = {};
  EXPECT_TRUE(Throws<cuda::Error>("no inverse", [&] { launch(3, to.Get()); }));
}

template <typename TField>
using GPUExponentialOfType = TypedGPUTest<TField>;
using ExponentiatedTypes = ::testing::Types<Field<3>, Field<2, double>>;
TYPED_TEST_SUITE(GPUExponentialOfType, ExponentiatedTypes);

TYPED_TEST(GPUExponentialOfType, MatchesITK)
{
  using Filter = itk::CudaExponentialDisplacementFieldImageFilter<TypeParam, TypeParam>;
  constexpr double Tolerance = WarpTolerance<typename TypeParam::PixelType::ValueType>;
  const auto       grid = EmptyImage<TypeParam>(SmallSize<TypeParam::ImageDimension>());
  for (const double amplitude : { 0.01, 0.3, 0.6, 5.0 })
  {
    const auto field = WavyField<TypeParam>(*grid, amplitude);
    ExpectMatchesWhole<Filter>(field, Tolerance, Defaults{});
    ExpectMatchesWhole<Filter>(field, Tolerance, [](auto & filter) { filter.ComputeInverseOn(); });
    ExpectMatchesWhole<Filter>(field, Tolerance, [](auto & filter) { filter.SetMaximumNumberOfIterations(2); });
    ExpectMatchesWhole<Filter>(field, Tolerance, [](auto & filter) {
      filter.AutomaticNumberOfIterationsOff();
      filter.SetMaximumNumberOfIterations(3);
    });
  }
}

TEST_F(GPUExponential, LauncherMatchesTheFilterEvenOnASpoiltField)
{
  const auto field = WavyField<Field<3>>(*EmptyImage<Float3D>(SmallSize<3>()), 4);
  for (const bool spoilt : { false, true })
  {
    if (spoilt)
    {
      Spoil(*field);
    }
    const auto filter = NewFilter<Exponential3D>(field);
    filter->SetMaximumNumberOfIterations(3);
    const cuda::ExponentialFieldParameters parameters{ GridOfBuffer(*field).grid, 3 };
    const cuda::Extent                     size = SizeOfBuffer(*field);
    const DeviceBuffer                     from(SamplesOf(*field));
    const DeviceBuffer                     to(BytesOf(*field));
    const DeviceBuffer                     scratch(cuda::FilterScratchBytes<float, float>(parameters, size, 3));
    cuda::LaunchFilter(parameters, cuda::ImageView<const float>{ from.Get(), size, 3 }, to.Get(), scratch.AsScratch());
    EXPECT_TRUE(IsIdentical(SamplesOf(to.Download()), SamplesOf(UpdateOnGPU(*filter))));
  }
}
} // namespace
} // namespace test
