// SPDX-License-Identifier: Apache-2.0
#include "core/syn/Level.h"

#include "CudaImageFeatures/RecursiveGaussian.h"
#include "core/metric/Sum.cuh"

#include <limits>

namespace itk::CudaFeatures::detail
{
namespace
{
/** The fields of an initial transform. Its linear steps are in the maps between them. */
struct Detours
{
  struct Through
  {
    Vectors           field;
    GridMap<float, 3> toField;
    /** What the linear steps since the field before make of a displacement. */
    Matrix<float, 3> carry;
  };

  int     count;
  Through steps[TransformChain::MostFields];

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vector
  Follow(const Index & index, Vector displacement) const
  {
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int i = 0; i < count; ++i)
    {
      const Through & step = steps[i];
      displacement = Added(Multiply(step.carry, displacement), step.field.At(step.toField(index, displacement)));
    }
    return displacement;
  }
};

struct WarpImage
{
  Vectors           inverse;
  Detours           detours;
  Scalars           image;
  GridMap<float, 3> toImage;
  Region            mask;
  GridMap<float, 3> toMask;
  float *           values;
  std::uint8_t *    valid;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int offset) const
  {
    const Index  index = IndexAt(offset, inverse.size);
    const Vector displacement = detours.Follow(index, Load(inverse.pixels + offset));
    const Spot   spot = toImage(index, displacement);
    values[offset] = image.Contains(spot) ? ValueInside(image, spot) : 0;
    if (mask.pixels != nullptr)
    {
      valid[offset] = mask.Contains(toMask(index, displacement));
    }
  }
};

/** The gradient of a warped image at its own pixels. */
struct GradientAtPixels
{
  Scalars             image;
  CentralDifference3D difference;
  /** The component of each axis of space is 0 outside these indices, both included. */
  Vec<Index, 3> first;
  Vec<Index, 3> last;
  /** Whether each axis of the grid lies along that of space, so that a component is the difference of two pixels. */
  bool isStraight;
  /** Unless this is null, it holds the gradients. */
  const float * smoothed;

  ITK_CUDA_FEATURES_HOST_DEVICE Vector
  operator()(int offset) const
  {
    if (smoothed != nullptr)
    {
      const float * own = smoothed + std::int64_t{ offset } * difference.dimension;
      return { own[0], own[1], difference.dimension == 3 ? own[2] : 0 };
    }
    const Index index = IndexAt(offset, image.size);
    const auto  isDefined = [&](unsigned int axis, const auto &...) {
      const auto isWithin = [&](unsigned int along) {
        return index[along] >= first[axis][along] && index[along] <= last[axis][along];
      };
      return isWithin(0) && isWithin(1) && isWithin(2);
    };
    if (!isStraight)
    {
      return difference.At(image, { index, {} }, isDefined);
    }
    Vector gradient{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const int   pitch = PitchOf(axis, image.size);
      const float before = image.pixels[index[axis] > 0 ? offset - pitch : offset];
      const float after = image.pixels[index[axis] + 1 < image.size[axis] ? offset + pitch : offset];
      gradient[axis] =
        isDefined(axis) ? (after - before) * difference.halfSteps[axis][axis] * difference.inverseSpacing[axis] : 0;
    }
    return gradient;
  }
};

/** Half a spacing from a face is the very edge of the image, so ITK's own rounding has to say which side it is on. */
bool
IsHalfStepInside(const PlacedGrid & placed,
                 const Extent &     size,
                 unsigned int       axis,
                 unsigned int       along,
                 int                index,
                 double             sign)
{
  const Grid &            grid = placed.grid;
  const Matrix<double, 3> inverse = placed.indexPerPoint.value_or(IndexPerDisplacement(grid));
  double                  position = 0;
  for (unsigned int physical = 0; physical < grid.dimension; ++physical)
  {
    const double point = placed.origin[physical] + grid.direction[physical][along] * grid.spacing[along] * index;
    position += inverse[along][physical] *
                ((physical == axis ? point + sign * grid.spacing[axis] / 2 : point) - placed.origin[physical]);
  }
  return position >= -0.5 && position < static_cast<double>(size[along]) - 0.5;
}

GradientAtPixels
GradientOn(const FieldGrid & grid)
{
  const Index      size = ToPixelIndex<3>(grid.box.size);
  GradientAtPixels gradient{ { nullptr, size }, CentralDifference3D(grid.grid.grid), {}, {}, true, nullptr };
  for (unsigned int axis = 0; axis < grid.grid.grid.dimension; ++axis)
  {
    for (unsigned int along = 0; along < grid.grid.grid.dimension; ++along)
    {
      const auto isDefined = [&](int index) {
        return IsHalfStepInside(grid.grid, grid.box.size, axis, along, index, -1) &&
               IsHalfStepInside(grid.grid, grid.box.size, axis, along, index, 1);
      };
      int & first = gradient.first[axis][along];
      int & last = gradient.last[axis][along] = size[along] - 1;
      while (first <= last && !isDefined(first))
      {
        ++first;
      }
      while (last >= first && !isDefined(last))
      {
        --last;
      }
      gradient.isStraight &= std::fabs(gradient.difference.halfSteps[axis][along]) == (axis == along ? 0.5F : 0.0F);
    }
  }
  return gradient;
}

/** Adds force x gradient to a field, or sets that. With no field, it gives the sum of the squares. */
struct AddDerivative
{
  GradientAtPixels gradient;
  const float *    forces;
  Vector           weights;
  Field            field;
  bool             adds;

  ITK_CUDA_FEATURES_HOST_DEVICE Totals<1>
                                operator()(int offset) const
  {
    const Vector derivative =
      forces[offset] == 0 ? Vector{} : Weighted(Scaled(gradient(offset), forces[offset]), weights);
    if (field != nullptr)
    {
      Store(adds ? Added(Load(field + offset), derivative) : derivative, field + offset);
    }
    return { { Dot(derivative, derivative) } };
  }
};
} // namespace

/** The way from the pixels of the grid through one side's initial transform. */
class Level::Route
{
public:
  Route(const Processor & processor, const FieldGrid & grid, const TransformChain & transform)
    : track(grid.grid, grid.box)
  {
    for (const auto & step : transform.steps)
    {
      if (const auto * linear = std::get_if<LinearTransform>(&step))
      {
        track.Apply(*linear);
        continue;
      }
      const auto & field = std::get<FieldTransform>(step);
      if (field.splineOrder > 0 || m_Fields.size() == TransformChain::MostFields)
      {
        throw UnavailableError("An initial transform has a B-spline, or more than " +
                               std::to_string(TransformChain::MostFields) + " fields.");
      }
      const FieldGrid own(field.grid, field.vectors.box.size);
      const Field     vectors = m_Fields.emplace_back(processor, own.count).Get();
      LoadVectors(processor, field.vectors, vectors);
      detours.steps[detours.count++] = { { vectors, ToPixelIndex<3>(own.box.size) },
                                         track.Into(field.grid, field.vectors.box),
                                         CastMatrix<float>(track.ofDisplacement) };
      track.ofDisplacement = Identity<double, 3>();
    }
  }

  Track   track;
  Detours detours{};

private:
  std::vector<Array<PaddedVector>> m_Fields;
};

/** One metric with its two images. */
class Level::Term
{
public:
  Term(const Processor &          processor,
       const FieldGrid &          grid,
       const SyN::Term &          given,
       const std::vector<Route> & routes,
       Moments *                  moments)
    : weight(given.weight)
    , m_Kind(given.similarity.kind)
    , m_Grid(grid)
    , m_Gradient(GradientOn(grid))
    , m_Comparer(processor, given.similarity, moments)
    , m_Sides{ Side(processor, grid, given, 0, routes[0]), Side(processor, grid, given, 1, routes[1]) }
    , m_IsOneMasked((m_Sides[0].warp.mask.pixels == nullptr) != (m_Sides[1].warp.mask.pixels == nullptr))
  {}

  double
  Compare(const Processor & processor, const std::array<Field, 2> & inverses)
  {
    // ITK swaps the masks between its two evaluations, but never clears one. So a sole mask serves both images in the
    // second, and stays with the image that has none for the first evaluation of the next iteration.
    const int   masked = m_Sides[0].warp.mask.pixels != nullptr ? 0 : 1;
    SampledPair pair{ {}, {}, m_Gradient.image.size };
    if (m_IsOneMasked)
    {
      std::swap(m_Sides[0].warp.valid, m_Sides[1].warp.valid);
    }
    for (const int side : { 0, 1 })
    {
      WarpImage & warp = m_Sides[side].warp;
      warp.inverse.pixels = inverses[side];
      ForEach(processor, m_Grid.count, warp);
      const bool hasMask = warp.mask.pixels != nullptr || (m_IsOneMasked && m_HasCompared);
      (side == 0 ? pair.fixed : pair.moving) = { warp.values, hasMask ? warp.valid : nullptr };
    }
    m_HasCompared = true;
    SampledPair swapped{ pair.moving, pair.fixed, pair.size };
    if (m_IsOneMasked)
    {
      swapped.fixed.valid = swapped.moving.valid = m_Sides[masked].warp.valid;
    }
    float * const forces[] = { m_Sides[0].forces.Get(), m_Sides[1].forces.Get() };
    if (m_Kind == Similarity::Kind::NeighborhoodCorrelation && !m_IsOneMasked)
    {
      return ValueOf(m_Comparer.CompareNeighborhoods(processor, pair, forces[1], forces[0]));
    }
    const double first = ValueOf(m_Comparer.Compare(processor, pair, forces[1]));
    return first / 2 + ValueOf(m_Comparer.Compare(processor, swapped, forces[0])) / 2;
  }

  void
  SmoothGradients(const Processor & processor) const
  {
    const Grid & grid = m_Grid.grid.grid;
    const double sigma = *std::max_element(grid.spacing.values, grid.spacing.values + grid.dimension);
    for (const Side & side : m_Sides)
    {
      if (side.gradient.data != nullptr)
      {
        Run(*processor.executor,
            GradientRecursiveGaussian(grid, Vec<double, 3>::Filled(sigma), true),
            side.values,
            side.gradient);
      }
    }
  }

  /** The derivative that holds one image's gradient moves the other side. */
  [[nodiscard]] AddDerivative
  DerivativeFor(int side) const
  {
    const Side &     other = m_Sides[1 - side];
    GradientAtPixels gradient = m_Gradient;
    gradient.image.pixels = other.warp.values;
    gradient.smoothed = static_cast<const float *>(other.gradient.data);
    return { gradient, other.forces.Get(), { 1, 1, 1 }, nullptr, false };
  }

  double weight;

private:
  struct Side
  {
    Side(const Processor & processor, const FieldGrid & grid, const SyN::Term & given, int side, const Route & route)
      : loaded(processor, given.images[side])
      , values(Allocate(processor, grid.box, { ScalarTypeOf<float> }))
      , valid(processor, grid.count)
      , forces(processor, grid.count)
    {
      const auto toImage = route.track.Into(loaded.image.grid, loaded.image.pixels.box);
      const auto toMask =
        loaded.mask.pixels.data != nullptr ? route.track.Into(loaded.mask.grid, loaded.mask.pixels.box) : toImage;
      warp = {
        { nullptr, ToPixelIndex<3>(grid.box.size) }, route.detours, loaded.Values(), toImage, loaded.Mask(), toMask,
        static_cast<float *>(values.data),           valid.Get()
      };
      if (given.smoothsGradient && processor.executor == nullptr)
      {
        throw UnavailableError("The recursive Gaussians need a GPU.");
      }
      if (given.smoothsGradient)
      {
        gradient = Allocate(processor, grid.box, { ScalarTypeOf<float>, static_cast<int>(grid.grid.grid.dimension) });
      }
    }

    LoadedImage         loaded;
    Volume              values;
    Array<std::uint8_t> valid;
    /** These go with this image's gradient. */
    Array<float> forces;
    Volume       gradient;
    WarpImage    warp{};
  };

  [[nodiscard]] double
  ValueOf(const Comparison & comparison) const
  {
    if (comparison.validPoints == 0)
    {
      throw UnavailableError("The masks have no pixel in common.");
    }
    return comparison.value;
  }

  Similarity::Kind    m_Kind;
  FieldGrid           m_Grid;
  GradientAtPixels    m_Gradient;
  Comparer            m_Comparer;
  std::array<Side, 2> m_Sides;
  bool                m_IsOneMasked;
  bool                m_HasCompared = false;
};

Level::Level(const Processor &                     processor,
             const FieldGrid &                     grid,
             const std::vector<SyN::Term> &        terms,
             const std::array<TransformChain, 2> & initial)
  : m_Grid(grid)
  , m_Sums(processor)
  , m_Spare(processor, std::int64_t{ 3 } * grid.count)
{
  static_assert(sizeof(Moments) <= 3 * sizeof(PaddedVector));
  for (const TransformChain & transform : initial)
  {
    m_Routes.emplace_back(processor, grid, transform);
  }
  for (const SyN::Term & term : terms)
  {
    m_Terms.emplace_back(processor, grid, term, m_Routes, reinterpret_cast<Moments *>(m_Spare.Get()));
  }
}

Level::~Level() = default;

double
Level::Compare(const Processor & processor, const std::array<Field, 2> & inverses)
{
  std::vector<double> values;
  for (Term & term : m_Terms)
  {
    InOneQueue(processor, [&](const Processor & queue) { values.push_back(term.Compare(queue, inverses)); });
    term.SmoothGradients(processor);
  }
  return values.front();
}

void
Level::Update(const Processor & processor, int side, const SyN::Step & step, Field field, Field inverse) const
{
  const Field update = m_Spare.Get();
  const Field spare = update + m_Grid.count;
  const Field otherSpare = spare + m_Grid.count;
  for (const Term & term : m_Terms)
  {
    AddDerivative derivative = term.DerivativeFor(side);
    double        factor = 1;
    if (m_Terms.size() > 1)
    {
      const double norm = std::sqrt(Sum(processor, m_Sums, m_Grid.count, derivative)[0]);
      factor = norm > std::numeric_limits<double>::epsilon() ? term.weight / norm : 0;
    }
    derivative.weights = Scaled(Cast<float>(step.weightsOfAxes), static_cast<float>(factor));
    derivative.field = update;
    derivative.adds = &term != &m_Terms.front();
    ForEach(processor, m_Grid.count, derivative);
  }
  m_Grid.Smooth(processor, step.ofUpdate, update, spare, otherSpare);
  const double longest = m_Grid.Longest(processor, m_Sums, update);
  m_Grid.Compose(
    processor, update, static_cast<float>(longest > 0 ? step.length / longest : step.length), field, field);
  m_Grid.Smooth(processor, step.ofTotal, field, spare, otherSpare);
  m_Grid.Invert(processor, m_Sums, field, inverse);
  m_Grid.Invert(processor, m_Sums, inverse, field);
}
} // namespace itk::CudaFeatures::detail
