// SPDX-License-Identifier: Apache-2.0
#include "core/registration/DemonsOperators.h"
#include "core/registration/SmoothingOperator.h"
#include "itkCudaFeatures/detail/Displacement.h"
#include "itkDiffeomorphicDemonsRegistrationFilter.h"
#include "support/Fields.h"

// The kernels' own per-pixel code, run on the host.
namespace test
{
namespace
{
using namespace cuda::detail;

template <typename TImage>
Volume
VolumeOf(const itk::SmartPointer<TImage> & image)
{
  return AccessTo(image.GetPointer())->ForReading();
}

template <typename TVisit>
void
ForEachPixel(const Volume & volume, const TVisit & visit)
{
  const auto size = ToPixelIndex<3>(volume.box.size);
  for (int i = 0; i < cuda::PixelCount(volume.box.size); ++i)
  {
    visit(PixelIndex<3>{ i % size[0], i / size[0] % size[1], i / size[0] / size[1] }, i);
  }
}

TEST(RegistrationOperators, MakeAnIterationOfDiffeomorphicDemons)
{
  const auto fixed = PatternImage<Float3D>(0);
  const auto moving = PatternImage<Float3D>(1.5);
  const auto field = WavyField<Field<3>>(*fixed, 2);
  const auto reference = itk::DiffeomorphicDemonsRegistrationFilter<Float3D, Float3D, Field<3>>::New();
  reference->SetFixedImage(fixed);
  reference->SetMovingImage(moving);
  reference->SetInitialDisplacementField(field);
  reference->SetNumberOfIterations(1);
  reference->UseFirstOrderExpOn();
  reference->Update();

  const cuda::DemonsParameters parameters{ cuda::DemonsParameters::Kind::Diffeomorphic, PlacedGridOf(*fixed) };
  const Volume                 current = VolumeOf(field);
  const Volume                 warped = MakeHostVolume(current.box, { current.pixel.type });
  const Volume                 update = MakeHostVolume(current.box, current.pixel);
  const Volume                 composed = MakeHostVolume(current.box, current.pixel);
  const auto map = MapBetween<float, 3>(parameters.fixed, current.box, parameters.moving, current.box);
  ForEachPixel(current,
               WarpOperator<float, 3>{ SamplerOf<float, 3>(VolumeOf(moving)),
                                       map,
                                       {},
                                       VectorsOf<float, 3>(current),
                                       static_cast<float *>(warped.data),
                                       std::numeric_limits<float>::max(),
                                       true,
                                       Storage::Float });
  const ForceOperator<float, 3, false, false> force(
    parameters, { VolumeOf(fixed), VolumeOf(moving), warped, current, update, current.pixel.type }, 1);
  cuda::DemonsSums sums;
  ForEachPixel(current, [&](const auto & index, int offset) { sums = sums + cuda::DemonsSums(force(index, offset)); });
  ForEachPixel(current,
               ComposeOperator<float, 3>{ VectorsOf<float, 3>(update),
                                          SamplerOf<float, 3, 3>(current),
                                          map.perDisplacement,
                                          VectorsOf<float, 3>(composed) });
  const SmoothingOperator<float, 3, 2> smooth(parameters.fieldSmoothing, composed, current);
  for (int i = 0; i < smooth.ThreadsOfASlab() * smooth.Slabs(); ++i)
  {
    smooth(i % smooth.ThreadsOfASlab(), i / smooth.ThreadsOfASlab());
  }

  EXPECT_TRUE(IsCloseField(*field, *reference->GetOutput()));
  EXPECT_NEAR(sums.Metric(), reference->GetMetric(), 1e-5 * sums.Metric());
  EXPECT_NEAR(sums.RMSChange(), reference->GetRMSChange(), 1e-5 * sums.RMSChange());
}

TEST(RegistrationOperators, KeepTheFractionOfALargeIndex)
{
  const cuda::PlacedGrid from{ { 2, { 0.7, 1, 1 } }, { 0.123, 0, 0 } };
  const cuda::Box        box{ {}, { 20000, 1, 1 } };
  const auto             position = MapBetween<float, 2>(from, box, { { 2 } }, box)({ 19999, 0 }, { 0.25F, 0 });
  EXPECT_NEAR(position.nearest[0] + double{ position.fraction[0] }, 0.123 + 0.7 * 19999 + 0.25, 1e-7);
  EXPECT_TRUE(Throws<cuda::UnavailableError>("apart", [&] {
    MapBetween<float, 2>(from, box, { { 2 }, { 1e9, 0, 0 } }, box);
  }));
}

TEST(RegistrationOperators, LandRightOnThePixelsOfACoarserGrid)
{
  const cuda::Box box{ {}, { 4000, 1, 1 } };
  const auto      position = MapBetween<float, 2>({ { 2 } }, box, { { 2, { 3, 1, 1 } } }, box)({ 3999, 0 });
  EXPECT_EQ(position.nearest[0], 1333);
  EXPECT_EQ(position.fraction[0], 0);
}

TEST(RegistrationOperators, SampleInsideTheImageWhereverAStepLeads)
{
  using Limits = std::numeric_limits<float>;
  const std::vector<float> pixels{ 1, 2, 3, 4 };
  const Sampler<float, 2>  image{ pixels.data(), { 2, 2 } };
  for (const float step : { Limits::quiet_NaN(), Limits::infinity(), Limits::lowest(), 3e9F, 1.5F, -0.51F })
  {
    const auto position = Position<float, 2>{}.Moved({ step, step });
    EXPECT_FALSE(image.Contains(position)) << step;
    EXPECT_EQ(image.InterpolateVector(position)[0], step > 0 ? 4 : 1) << step;
  }
  EXPECT_TRUE(image.Contains(Position<float, 2>{}.Moved({ -0.5F, 1.49F })));
}

TEST(RegistrationOperators, TruncateAsDoublesWould)
{
  EXPECT_EQ(Truncated<float>({ 100, -1e-9F }), 99);
  EXPECT_EQ(Truncated<float>({ 100, -1e-20F }), 100);
  EXPECT_EQ(Truncated<float>({ -100, 1e-9F }), -99);
  EXPECT_EQ(Truncated<float>({ 0.75F, 0.5F }), 1);
  EXPECT_EQ(Truncated<float>({ 1, -1.5F }), 0);
}
} // namespace
} // namespace test
