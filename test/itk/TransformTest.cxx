// SPDX-License-Identifier: Apache-2.0
#include "itkEuler3DTransform.h"
#include "itkGaussianSmoothingOnUpdateDisplacementFieldTransform.h"
#include "itkScaleTransform.h"
#include "itkTranslationTransform.h"
#include "support/Resampling.h"

// Noise has another value in each pixel, so an exact match shows that each point has found ITK's pixel.
namespace test
{
namespace
{
using Transforming = ResamplingTest;
INSTANTIATE_ON_BOTH_PATHS(Transforming);

template <typename TPrecision = double, typename TImage, typename TConfigure>
void
ExpectSamePixels(const itk::SmartPointer<TImage> & input, const TConfigure & configure)
{
  ExpectResampled<Resample<TImage, TPrecision>>(input, Exact, [&](auto & filter) {
    filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<TImage, TPrecision>::New());
    filter.SetDefaultPixelValue(7);
    configure(filter);
  });
}

/** On the input's own grid, and on two where every point, or every other one, would lie between two pixels. */
template <typename TImage, typename TTransform>
void
ExpectSamePixelsThrough(const itk::SmartPointer<TImage> & input, const itk::SmartPointer<TTransform> & transform)
{
  for (const double scale : { 1.0, 2.0, 0.5 })
  {
    SCOPED_TRACE(std::string(transform->GetNameOfClass()) + ' ' + std::to_string(scale));
    ExpectSamePixels<typename TTransform::ParametersValueType>(input, [&](auto & filter) {
      filter.SetTransform(transform);
      Rescale(filter, scale, scale == 2);
    });
  }
}

/** Oblique, straight, and with the axes permuted and flipped. */
std::vector<Float3D::Pointer>
NoiseOnGrids()
{
  std::vector<Float3D::Pointer> images;
  for (int kind = 0; kind < 3; ++kind)
  {
    const auto image = images.emplace_back(NoiseImage<Float3D>({ { 23, 16, 11 } }));
    if (kind > 0)
    {
      Float3D::DirectionType direction{};
      for (int axis = 0; axis < 3; ++axis)
      {
        direction((axis + kind - 1) % 3, axis) = kind == 2 && axis == 1 ? -1 : 1;
      }
      image->SetDirection(direction);
      image->SetOrigin(itk::MakePoint(-90.3, 126.1, 0.0));
    }
  }
  return images;
}

TEST_P(Transforming, DecidesTiesAsITKDoes)
{
  for (const auto & input : NoiseOnGrids())
  {
    ExpectSamePixelsThrough(input, itk::IdentityTransform<double, 3>::New());
    ExpectSamePixelsThrough(input, itk::IdentityTransform<float, 3>::New());
  }
  ExpectSamePixelsThrough(NoiseImage<Labels2D>(), itk::IdentityTransform<double, 2>::New());
  ExpectSamePixelsThrough(NoiseImage<Labels3D>(), itk::IdentityTransform<double, 3>::New());
}

TEST_P(Transforming, RoundsTheLastNumberBelowAHalfUp)
{
  const auto input = FromZero(NoiseImage<Labels2D>({ { 4, 4 } }));
  input->CopyInformation(Labels2D::New());
  input->SetRegions(itk::MakeSize(4, 4));
  ExpectSamePixels(input, [](auto & filter) { filter.SetOutputOrigin(itk::MakePoint(std::nextafter(0.5, 0), -0.5)); });
}

TEST_P(Transforming, DecidesTiesInAPartAsInTheWhole)
{
  for (const auto & input : NoiseOnGrids())
  {
    ExpectSamePixels(input, [](auto & filter) {
      Rescale(filter, 0.5);
      filter.UpdateOutputInformation();
      filter.GetOutput()->SetRequestedRegion({ { { 9, 4, 5 } }, { { 21, 13, 7 } } });
    });
  }
}

TEST_P(Transforming, ThroughEveryLinearKind)
{
  for (const auto & input : NoiseOnGrids())
  {
    const auto center = input->TransformIndexToPhysicalPoint<double>(CenterOf(*input));
    const auto shift = itk::TranslationTransform<double, 3>::New();
    shift->SetOffset(input->GetDirection() * input->GetSpacing() / 2);
    const auto scale = itk::ScaleTransform<double, 3>::New();
    scale->SetCenter(center);
    scale->SetScale(itk::MakeFilled<itk::FixedArray<double, 3>>(1.5));
    const auto quarterTurn = itk::Euler3DTransform<>::New();
    quarterTurn->SetCenter(center);
    quarterTurn->SetRotation(0, 0, itk::Math::pi_over_2);
    ExpectSamePixelsThrough(input, shift);
    ExpectSamePixelsThrough(input, scale);
    ExpectSamePixelsThrough(input, quarterTurn);
    ExpectSamePixelsThrough(input, Turn<float>(*input));
    ExpectSamePixelsThrough(input, Composed(Turn(*input), shift, Turn(*input)->GetInverseTransform()));
    ExpectSamePixelsThrough(input, Composed(shift, scale, Composed(shift, shift)));
    ExpectSamePixelsThrough(input, Composed(scale, shift, shift, shift, shift, shift, shift, shift, shift));
  }
}

/** It scales by 3/2, with roundings that no matrix has. */
class OwnScaling : public itk::AffineTransform<double, 3>
{
public:
  using Pointer = itk::SmartPointer<OwnScaling>;
  itkFactorylessNewMacro(OwnScaling);

  OutputPointType
  TransformPoint(const InputPointType & point) const override
  {
    return point + (point - itk::MakeFilled<InputPointType>(-4.5)) * 0.1 * 5;
  }
};

TEST_P(Transforming, ThroughALinearTransformOfTheUser)
{
  ExpectSamePixelsThrough(NoiseImage<Float3D>({ { 23, 16, 11 } }), OwnScaling::New());
}

TEST_P(Transforming, ThroughASingularMatrix)
{
  const auto input = NoiseImage<Float3D>({ { 23, 16, 11 } });
  const auto flatten = Turn(*input);
  flatten->Scale(itk::MakeVector(1.0, 0.0, 1.0));
  ExpectSamePixelsThrough(input, flatten);
}

TEST_P(Transforming, ThroughFields)
{
  const auto input = NoiseImage<Float3D>({ { 23, 16, 11 } });
  const auto field = WavyField<Field<3, double>>(*input, 4);
  ExpectSamePixelsThrough(input, Displacing(field));
  ExpectSamePixelsThrough(input, Displacing(WavyField<Field<3>>(*input, 4)));
  MoveOffGrid(*field);
  const auto smoothed = itk::GaussianSmoothingOnUpdateDisplacementFieldTransform<double, 3>::New();
  smoothed->SetDisplacementField(field);
  ExpectSamePixelsThrough(input, smoothed);
  const auto slice = NoiseImage<Labels2D>();
  ExpectSamePixelsThrough(slice, Displacing(WavyField<Field<2, double>>(*slice, 40, 1)));
}

TEST_P(Transforming, DecidesTiesBehindAConstantField)
{
  for (const auto & input : NoiseOnGrids())
  {
    for (const double pixels : { 0.0, 1.5 })
    {
      const auto field = ImageLike<Field<3, double>>(*input);
      field->FillBuffer(input->GetDirection() * input->GetSpacing() * pixels);
      ExpectSamePixelsThrough(input, Displacing(field));
      const auto floats = ImageLike<Field<3>>(*input);
      floats->FillBuffer(field->GetBufferPointer()[0]);
      ExpectSamePixelsThrough(input, Displacing(floats));
    }
  }
}

TEST_P(Transforming, ThroughSplinesUpToTheirBorder)
{
  for (const auto & input : NoiseOnGrids())
  {
    ExpectSamePixelsThrough(input, Bending<3>(*input));
  }
  const auto slice = NoiseImage<Labels2D>();
  ExpectSamePixelsThrough(slice, Bending<1>(*slice));
  ExpectSamePixelsThrough(slice, Bending<2>(*slice));
  const auto input = NoiseImage<Float3D>({ { 13, 12, 11 } });
  ExpectSamePixelsThrough(input, Bending<3, float>(*input));
}

TEST_P(Transforming, ThroughAComposite)
{
  const auto input = NoiseImage<Float3D>({ { 23, 16, 11 } });
  const auto field = WavyField<Field<3, double>>(*input, 3);
  MoveOffGrid(*field);
  const auto composite = Composed(Turn(*input), Displacing(field), Turn(*input, -0.2), Bending<3>(*input));
  ExpectSamePixelsThrough(input, composite);
  const auto configure = [&](auto & filter) { filter.SetTransform(composite); };
  ExpectResampled<Resample<Float3D>>(input, { 1e-5 }, configure);
  using Double3D = itk::Image<double, 3>;
  ExpectResampled<Resample<Double3D>>(NoiseImage<Double3D>({ { 23, 16, 11 } }), { 1e-12 }, configure);
}

TEST_P(Transforming, PadsWherePointsAreFarAwayOrNotNumbers)
{
  const auto input = FromZero(NoiseImage<Float3D>({ { 23, 16, 11 } }));
  const auto field = WavyField<Field<3, double>>(*input, 2);
  Spoil(*field);
  MoveOffGrid(*field);
  using Interpolator = itk::InterpolateImageFunction<Float3D>::Pointer;
  for (const Interpolator & interpolator :
       std::array<Interpolator, 4>{ itk::NearestNeighborInterpolateImageFunction<Float3D>::New(),
                                    itk::LinearInterpolateImageFunction<Float3D>::New(),
                                    itk::BSplineInterpolateImageFunction<Float3D>::New(),
                                    itk::GaussianInterpolateImageFunction<Float3D>::New() })
  {
    SCOPED_TRACE(interpolator->GetNameOfClass());
    ExpectResampled<Resample<Float3D>>(input, { 1e-5 }, [&](auto & filter) {
      filter.SetInterpolator(interpolator);
      filter.SetTransform(Composed(Displacing(field), Displacing(field)));
    });
    for (const double bad : { 1e9, -1e300, HUGE_VAL, std::nan("") })
    {
      const auto far = Turn(*input);
      far->SetOffset(itk::MakeVector(0.0, bad, 0.0));
      const auto filter = NewFilter<Resample<Float3D>>(input);
      filter->SetOutputParametersFromImage(input);
      filter->SetInterpolator(interpolator);
      filter->SetTransform(far);
      filter->SetDefaultPixelValue(7);
      const Samples output = SamplesOf(Resampled(*filter));
      EXPECT_TRUE(IsIdentical(output, SamplesOf(std::vector<float>(output.count, 7)))) << bad;
    }
  }
}

template <typename TField, typename TTransform>
void
ExpectDisplacements(const itk::ImageBase<TField::ImageDimension> & grid,
                    const itk::SmartPointer<TTransform> &          transform)
{
  const auto expected = ImageLike<TField>(grid);
  Paint(*expected, [&](const auto & point) { return transform->TransformPoint(point) - point; });
  auto actual = ImageLike<TField>(grid);
  if (Transforming::GetParam())
  {
    const auto filter = New<itk::CudaTransformToDisplacementFieldFilter<TField>>();
    filter->SetTransform(transform);
    filter->SetReferenceImage(&grid);
    filter->UseReferenceImageOn();
    actual = &UpdateOnGPU(*filter);
    ExpectSameInSlabs(*filter, 0, [&] { return SamplesOf(*actual); });
  }
  else
  {
    cuda::detail::RunOnHost(Serially,
                            { cuda::detail::PlacedGridOf(grid), cuda::detail::Describe(*transform).chain },
                            cuda::detail::AccessTo(actual.GetPointer())->ForWriting());
  }
  const double tolerance = std::is_same_v<typename TField::PixelType::ValueType, double> ? 1e-12 : 1e-5;
  EXPECT_TRUE(IsCloseField(*actual, *expected, { tolerance, tolerance })) << transform->GetNameOfClass();
}

TEST_P(Transforming, IntoADisplacementField)
{
  const auto grid = EmptyImage<Float3D>(SmallSize<3>());
  const auto field = WavyField<Field<3, double>>(*grid, 3);
  MoveOffGrid(*field);
  const auto composite = Composed(Turn(*grid), Displacing(field), Bending<3>(*grid));
  ExpectDisplacements<Field<3>>(*grid, Turn(*grid));
  ExpectDisplacements<Field<3>>(*grid, composite);
  ExpectDisplacements<Field<3, double>>(*grid, composite);
  const auto slice = EmptyImage<Float2D>(SmallSize<2>());
  ExpectDisplacements<Field<2>>(*slice, Composed(Bending<2>(*slice), Turn(*slice)));
}
} // namespace
} // namespace test
