// SPDX-License-Identifier: Apache-2.0
#include "factory/IntensityEntries.h"
#include "itkAzimuthElevationToCartesianTransform.h"
#include "itkPeriodicBoundaryCondition.h"
#include "itkStreamingImageFilter.h"
#include "itkWindowedSincInterpolateImageFunction.h"
#include "support/Resampling.h"

// Resampling in pieces, in pipelines and from the launcher, and what it leaves to the CPU.
namespace test
{
namespace
{
using GPUResample = GPUTest;
using Short3D = itk::Image<std::int16_t, 3>;

template <typename TImage>
typename Resample<TImage>::Pointer
Turning(const itk::SmartPointer<TImage> & input)
{
  auto filter = NewFilter<Resample<TImage>>(input);
  filter->SetOutputParametersFromImage(input);
  filter->SetTransform(Turn(*input));
  return filter;
}

TEST_F(GPUResample, GivesTheSameBitsInPieces)
{
  const auto input = FromZero(NoiseImage<Short3D>({ { 97, 83, 61 } }));
  const auto field = WavyField<Field<3, double>>(*input, 2);
  const auto quintic = itk::BSplineInterpolateImageFunction<Short3D>::New();
  quintic->SetSplineOrder(5);
  using Interpolator = itk::InterpolateImageFunction<Short3D>::Pointer;
  for (const Interpolator & interpolator :
       std::array<Interpolator, 6>{ itk::NearestNeighborInterpolateImageFunction<Short3D>::New(),
                                    itk::LinearInterpolateImageFunction<Short3D>::New(),
                                    itk::BSplineInterpolateImageFunction<Short3D>::New(),
                                    quintic,
                                    itk::WindowedSincInterpolateImageFunction<Short3D, 3>::New(),
                                    itk::LabelImageGaussianInterpolateImageFunction<Short3D>::New() })
  {
    for (const int kind : { 0, 1, 2 })
    {
      SCOPED_TRACE(std::string(interpolator->GetNameOfClass()) + ' ' + std::to_string(kind));
      const auto filter = Turning(input);
      filter->SetInterpolator(interpolator);
      if (kind == 1)
      {
        filter->SetTransform(Composed(Turn(*input), Displacing(field)));
        filter->SetExtrapolator(itk::NearestNeighborExtrapolateImageFunction<Short3D, double>::New());
      }
      if (kind == 2)
      {
        filter->SetTransform(itk::IdentityTransform<double, 3>::New());
        Rescale(*filter, 2, true);
      }
      const Short3D & output = UpdateOnGPU(*filter);
      ExpectSameInSlabs(*filter, BytesOf(*input) / 2, [&] { return SamplesOf(output); });
    }
  }
}

TEST_F(GPUResample, ExtrapolatesASplineInPiecesThatLieOutside)
{
  const auto input = NoiseImage<Float3D>({ { 97, 83, 61 } });
  const auto filter = Turning(input);
  filter->SetOutputStartIndex({ { -5, 3, 50 } });
  filter->SetInterpolator(itk::BSplineInterpolateImageFunction<Float3D>::New());
  filter->SetExtrapolator(itk::NearestNeighborExtrapolateImageFunction<Float3D, double>::New());
  const Float3D & output = UpdateOnGPU(*filter);
  ExpectSameInSlabs(*filter, 0, [&] { return SamplesOf(output); });
}

TEST_F(GPUResample, MovesLittleMoreThanItNeeds)
{
  const auto input = NoiseImage<Float3D>({ { 200, 200, 200 } });
  const auto filter = Turning(input);
  {
    const MemoryLimit limit(BytesOf(*input) / 2);
    cuda::ResetStatistics();
    UpdateOnGPU(*filter);
    EXPECT_LE(cuda::GetStatistics().bytesUploaded, 5 * BytesOf(*input));
  }
  filter->SetOutputStartIndex(CenterOf(*input));
  filter->SetSize({ { 20, 20, 20 } });
  filter->UpdateLargestPossibleRegion();
  cuda::ResetStatistics();
  filter->Modified();
  ExpectSameOnCPU(*filter, 1e-6);
  EXPECT_LE(cuda::GetStatistics().bytesUploaded, BytesOf(*input) / 50);
}

TEST_F(GPUResample, StaysOnTheDeviceInAChain)
{
  const auto input = NoiseImage<Short3D>();
  const auto cast = NewFilter<itk::CudaCastImageFilter<Short3D, Float3D>>(input);
  cast->GetOutput()->ReleaseDataFlagOn();
  const auto filter = NewFilter<Resample<Float3D>>(cast->GetOutput());
  filter->SetOutputParametersFromImage(input);
  filter->SetTransform(Turn(*input));
  filter->SetInterpolator(itk::BSplineInterpolateImageFunction<Float3D>::New());
  cuda::ResetStatistics();
  filter->Update();
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded, BytesOf(*input));
  EXPECT_EQ(cuda::GetStatistics().bytesDownloaded, BytesOf(*filter->GetOutput()));
  ExpectSameOnCPU(*filter, 1e-5);
}

TEST_F(GPUResample, Streams)
{
  const auto input = NoiseImage<Short3D>();
  const auto cast = NewFilter<itk::CudaCastImageFilter<Short3D, Float3D>>(input);
  const auto filter = NewFilter<Resample<Float3D>>(cast->GetOutput());
  filter->SetOutputParametersFromImage(input);
  filter->SetTransform(Turn(*input, 0.1));
  const auto streamer = NewFilter<itk::StreamingImageFilter<Float3D, Float3D>>(filter->GetOutput());
  streamer->SetNumberOfStreamDivisions(5);
  streamer->Update();
  EXPECT_TRUE(filter->GetRanOnGPU());
  filter->GPUEnabledOff();
  filter->UpdateLargestPossibleRegion();
  EXPECT_TRUE(IsClose(SamplesOf(*streamer->GetOutput()), SamplesOf(*filter->GetOutput()), 1e-6));
}

class OwnInterpolator : public itk::LinearInterpolateImageFunction<Float3D>
{
public:
  using Pointer = itk::SmartPointer<OwnInterpolator>;
  itkFactorylessNewMacro(OwnInterpolator);
};

TEST_F(GPUResample, NamesWhatNeedsTheCPU)
{
  const auto input = NoiseImage<Float3D>({ { 9, 8, 7 } });
  const auto expectReason = [&](const std::string & reason, const auto & configure) {
    const auto filter = Turning(input);
    configure(*filter);
    EXPECT_TRUE(Throws(reason, [&] { filter->Update(); }));
    cuda::SetRequireGPU(false);
    EXPECT_NO_THROW(filter->Update());
    EXPECT_FALSE(filter->GetRanOnGPU());
    cuda::SetRequireGPU(true);
  };
  using Periodic = itk::WindowedSincInterpolateImageFunction<Float3D,
                                                             2,
                                                             itk::Function::HammingWindowFunction<2>,
                                                             itk::PeriodicBoundaryCondition<Float3D>>;
  expectReason("lack this LinearInterpolate", [](auto & filter) { filter.SetInterpolator(OwnInterpolator::New()); });
  expectReason("lack this WindowedSinc", [](auto & filter) { filter.SetInterpolator(Periodic::New()); });
  expectReason("start at index 0",
               [](auto & filter) { filter.SetInterpolator(itk::GaussianInterpolateImageFunction<Float3D>::New()); });
  expectReason("lack this AzimuthElevation", [&](auto & filter) {
    filter.SetTransform(Composed(Turn(*input), itk::AzimuthElevationToCartesianTransform<double, 3>::New()));
  });
  expectReason("more than 4 fields", [&](auto & filter) {
    const auto bend = Bending<1>(*input);
    filter.SetTransform(Composed(bend, bend, bend, bend, bend));
  });
}

TEST_F(GPUResample, RefusesAnOutputThatNoMemoryHolds)
{
  const auto filter = Turning(NoiseImage<Float3D>());
  filter->SetSize({ { 30'000, 30'000, 3'000'000 } });
  EXPECT_TRUE(Throws("memory", [&] { filter->Update(); }));
  filter->SetSize(SmallSize<3>());
  filter->UpdateLargestPossibleRegion();
  EXPECT_TRUE(filter->GetRanOnGPU());
}

TEST_F(GPUResample, Expands)
{
  const auto factors = [](auto & filter) { filter.SetExpandFactors(itk::FixedArray<unsigned int, 3>({ 3, 2, 1 })); };
  using Expand = itk::CudaExpandImageFilter<Float3D, Float3D>;
  const auto input = NoiseImage<Float3D>();
  ExpectMatchesITK<Expand>(input, { 1e-6 }, factors);
  ExpectMatchesITK<Expand>(input, Exact, [&](auto & filter) {
    factors(filter);
    filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Float3D>::New());
  });
  ExpectMatchesITK<Expand>(input, { 1e-5 }, [&](auto & filter) {
    factors(filter);
    filter.SetInterpolator(itk::BSplineInterpolateImageFunction<Float3D>::New());
  });
  ExpectMatchesITK<itk::CudaExpandImageFilter<Labels2D, Labels2D>>(
    NoiseImage<Labels2D>(), Exact, [](auto & filter) { filter.SetExpandFactors(4); });
}

TEST_F(GPUResample, LaunchesOnTheDeviceInsideItsBuffers)
{
  using Kind = cuda::Interpolation::Kind;
  const auto input = FromZero(NoiseImage<Float3D>());
  const auto field = WavyField<Field<3>>(*input, 3);
  Spoil(*field);
  const cuda::Extent size = SizeOfBuffer(*input);
  const DeviceBuffer pixels(SamplesOf(*input));
  const DeviceBuffer vectors(SamplesOf(*field));
  const DeviceBuffer result(BytesOf(*input));
  const auto         expected = ImageLike<Float3D>(*input);

  cuda::ResampleParameters parameters{ GridOfBuffer(*input) };
  for (const Kind kind :
       { Kind::NearestNeighbor, Kind::Linear, Kind::BSpline, Kind::WindowedSinc, Kind::Gaussian, Kind::LabelLinear })
  {
    parameters.interpolation.kind = kind;
    parameters.extrapolates = !parameters.extrapolates;
    parameters.transform.steps = { cuda::FieldTransform{ parameters.input,
                                                         cuda::detail::AccessTo(field.GetPointer())->ForReading() } };
    cuda::detail::RunOnHost(Serially,
                            parameters,
                            cuda::detail::AccessTo(input.GetPointer())->ForReading(),
                            cuda::detail::AccessTo(expected.GetPointer())->ForWriting());

    parameters.transform.steps = { cuda::DeviceField<float>(parameters.input, { vectors.Get(), size, 3 }) };
    const cuda::ImageView<const float> from{ pixels.Get(), size };
    const cuda::ImageView<float>       to{ result.Get(), size };
    const DeviceBuffer                 scratch(cuda::ScratchBytes(parameters, from, to));
    cuda::LaunchResample(parameters, from, to, scratch.AsScratch());
    EXPECT_TRUE(IsClose(SamplesOf(result.Download()), SamplesOf(*expected), 1e-5)) << static_cast<int>(kind);
  }

  const cuda::LinearTransform shift{ cuda::Identity<double, 3>(), { 0.5, 0.5, 0.5 } };
  cuda::LaunchTransformField<float>({ parameters.input, { { shift } } }, { vectors.Get(), size, 3 });
  EXPECT_TRUE(
    IsClose(SamplesOf(vectors.Download()), SamplesOf(std::vector<float>(3 * cuda::PixelCount(size), 0.5F)), 1e-6));
}

TEST(ResampleLauncher, NamesABadArgument)
{
  const auto expectError = [](const std::string & text, const std::function<void(cuda::ResampleParameters &)> & spoil) {
    cuda::ResampleParameters parameters{ { { 2 } } };
    spoil(parameters);
    const cuda::ImageView<float> image{ nullptr, { 8, 8, 1 }, 2 };
    EXPECT_TRUE(Throws<cuda::Error>(text, [&] { cuda::ScratchBytes(parameters, image, image); }));
  };
  using Kind = cuda::Interpolation::Kind;
  expectError("no inverse", [](auto & parameters) { parameters.input.grid.direction[1] = { 1, 0, 0 }; });
  expectError("spacing", [](auto & parameters) { parameters.output.grid.spacing[0] = 0; });
  expectError("same dimension", [](auto & parameters) { parameters.input.grid.dimension = 3; });
  expectError("3 values", [](auto & parameters) { parameters.padding = { 1, 2, 3 }; });
  expectError("from 0 to 5", [](auto & parameters) { parameters.interpolation = { Kind::BSpline, 6 }; });
  expectError("scalar pixels", [](auto & parameters) { parameters.interpolation.kind = Kind::LabelLinear; });
  expectError("more than 32 pixels", [](auto & parameters) {
    parameters.interpolation.kind = Kind::Gaussian;
    parameters.interpolation.alpha = 16;
  });
}
} // namespace
} // namespace test
