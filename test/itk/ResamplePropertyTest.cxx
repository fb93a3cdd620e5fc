// SPDX-License-Identifier: Apache-2.0
#include "itkTranslationTransform.h"
#include "support/Resampling.h"

// Seeded, random grids and transforms. Their numbers are mostly simple ones, since those make the ties.
namespace test
{
namespace
{
using RandomResampling = ResamplingTest;
INSTANTIATE_ON_BOTH_PATHS(RandomResampling);

constexpr unsigned int Trials = 60;

template <typename TPrecision>
class Trial
{
public:
  using Transform = itk::Transform<TPrecision, 3, 3>;

  explicit Trial(unsigned int seed)
    : m_Engine(seed)
  {}

  void
  Expect(itk::InterpolateImageFunction<Float3D, TPrecision> * interpolator, Tolerance tolerance)
  {
    const auto input = Input();
    const auto transform = Composed(Step(*input));
    for (int more = OneOf({ 0, 0, 1, 2 }); more > 0; --more)
    {
      transform->AddTransform(Step(*input));
    }
    const double scale = OneOf({ 1.0, 2.0, 0.5, 1.5, 0.7, 3.0 });
    const bool   keepsEdges = OneOf({ true, false });
    ExpectResampled<Resample<Float3D, TPrecision>>(input, tolerance, [&](auto & filter) {
      filter.SetInterpolator(interpolator);
      filter.SetTransform(transform);
      filter.SetDefaultPixelValue(9);
      Rescale(filter, scale, keepsEdges);
    });
  }

private:
  template <typename T>
  T
  OneOf(std::initializer_list<T> values)
  {
    return values.begin()[m_Engine() % values.size()];
  }

  /** It has a few labels, so that their votes can tie. */
  Float3D::Pointer
  Input()
  {
    const auto length = [this] { return OneOf<itk::SizeValueType>({ 1, 5, 6, 9, 12 }); };
    auto       image = EmptyImage<Float3D>({ { length() + 4, length() + 4, length() + 4 } });
    std::generate_n(image->GetBufferPointer(), SamplesOf(*image).count, [this] { return m_Engine() % 5; });
    const double unit = OneOf({ 1.0, 1.0, 1e-3, 250.0 });
    auto         spacing = image->GetSpacing();
    auto         origin = image->GetOrigin();
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      spacing[axis] = unit * OneOf({ 1.0, 0.7, 0.9375, 3.3 });
      origin[axis] = unit * OneOf({ 0.0, 0.0, -90.5, 126.1, 2345.6 });
    }
    image->SetSpacing(spacing);
    image->SetOrigin(origin);
    if (OneOf({ true, true, false }))
    {
      Float3D::DirectionType direction{};
      const int              turns = OneOf({ 0, 0, 1 });
      for (int axis = 0; axis < 3; ++axis)
      {
        direction((axis + turns) % 3, axis) = OneOf({ 1, -1 });
      }
      image->SetDirection(direction);
    }
    return image;
  }

  typename Transform::Pointer
  Step(const Float3D & image)
  {
    const itk::Vector<double, 3> shift = image.GetDirection() * image.GetSpacing() * OneOf({ 0.0, 0.5, -1.25, 0.31 });
    const int                    kind = OneOf({ 0, 0, 1, 2, 3 });
    if (kind == 0)
    {
      const auto translation = itk::TranslationTransform<TPrecision, 3>::New();
      translation->SetOffset(shift);
      return translation.GetPointer();
    }
    if (kind == 1)
    {
      const auto turn = Turn<TPrecision>(image, OneOf({ 0.2, itk::Math::pi_over_2, itk::Math::pi }));
      turn->SetTranslation(shift);
      return turn.GetPointer();
    }
    const auto field = ImageLike<Field<3, TPrecision>>(image);
    std::generate_n(field->GetBufferPointer(), SamplesOf(image).count, [&] {
      return kind == 2 ? shift : shift * OneOf({ 0.0, 1.0, 2.0, -0.37 });
    });
    return Displacing(field).GetPointer();
  }

  std::mt19937 m_Engine;
};

TEST_P(RandomResampling, FindsITKsPixels)
{
  for (unsigned int seed = 0; seed < Trials; ++seed)
  {
    SCOPED_TRACE(seed);
    Trial<double>(seed).Expect(itk::NearestNeighborInterpolateImageFunction<Float3D>::New(), Exact);
    Trial<float>(seed).Expect(itk::NearestNeighborInterpolateImageFunction<Float3D, float>::New(), Exact);
  }
}

TEST_P(RandomResampling, FindsITKsValuesAndBorders)
{
  for (unsigned int seed = 0; seed < Trials; ++seed)
  {
    SCOPED_TRACE(seed);
    Trial<double>(seed).Expect(itk::LinearInterpolateImageFunction<Float3D>::New(), { 1e-5 });
  }
}

#ifdef HAS_GENERIC_LABELS
TEST_P(RandomResampling, FindsITKsLabels)
{
  using Labels = itk::LabelImageGenericInterpolateImageFunction<Float3D, itk::LinearInterpolateImageFunction>;
  for (unsigned int seed = 0; seed < Trials; ++seed)
  {
    SCOPED_TRACE(seed);
    Trial<double>(seed).Expect(Labels::New(), Exact);
  }
}
#endif
} // namespace
} // namespace test
