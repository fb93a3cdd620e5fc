// SPDX-License-Identifier: Apache-2.0
#include "core/metric/Sum.cuh"
#include "core/sampling/Loading.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** The points of the virtual domain: the pixels of a grid, or else displacements from one pixel at the center. */
struct Domain
{
  Index         size;
  const float * points;
  unsigned int  dimension;
  /** This is physical for points, and an index for pixels. */
  Vector center;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vector
  FromCenter(int index) const
  {
    if (points == nullptr)
    {
      return Added(Cast<float>(IndexAt(index, size)), center, -1);
    }
    const float * point = points + std::int64_t{ index } * dimension;
    return Added({ point[0], point[1], dimension == 3 ? point[2] : 0 }, center, -1);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Spot
  Map(const GridMap<float, 3> & map, int index) const
  {
    return points == nullptr ? map(IndexAt(index, size)) : map({}, FromCenter(index));
  }
};

struct SampleImage
{
  Domain            domain;
  Scalars           image;
  GridMap<float, 3> toImage;
  Region            mask;
  GridMap<float, 3> toMask;
  float *           values;
  std::uint8_t *    valid;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    const Spot spot = domain.Map(toImage, index);
    const bool isValid = image.Contains(spot) && (mask.pixels == nullptr || mask.Contains(domain.Map(toMask, index)));
    values[index] = isValid ? ValueInside(image, spot) : 0;
    valid[index] = isValid;
  }
};

struct SumForces
{
  Domain              domain;
  Scalars             image;
  GridMap<float, 3>   toImage;
  CentralDifference3D difference;
  Vectors             gradient;
  const float *       forces;

  ITK_CUDA_FEATURES_HOST_DEVICE Totals<12>
                                operator()(int index) const
  {
    if (forces[index] == 0)
    {
      return {};
    }
    const Spot spot = domain.Map(toImage, index);
    const auto isDefined = [this](unsigned int, const Spot & before, const Spot & after) {
      return image.Contains(before) && image.Contains(after);
    };
    const Vector force =
      Scaled(gradient.pixels != nullptr ? gradient.At(spot) : difference.At(image, spot, isDefined), forces[index]);
    const Vector arm = domain.FromCenter(index);
    Totals<12>   totals{};
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < 12; ++i)
    {
      totals.values[i] = i % 4 == 3 ? force[i / 4] : force[i / 4] * arm[i % 4];
    }
    return totals;
  }
};

/** Counts the points that are nearest to each pixel of the region. */
std::vector<float>
CountPointsAtPixels(const LinearMetric::Setup & setup)
{
  const Matrix<double, 3> inverse = setup.grid.indexPerPoint.value_or(IndexPerDisplacement(setup.grid.grid));
  const unsigned int      dimension = setup.grid.grid.dimension;
  const Extent &          size = setup.region.size;
  std::vector<float>      counts(PixelCount(size));
  for (std::int64_t i = 0; i < setup.points.box.size[0]; ++i)
  {
    Vec<double, 3> point{};
    for (unsigned int axis = 0; axis < dimension; ++axis)
    {
      point[axis] = static_cast<const float *>(setup.points.data)[i * dimension + axis] - setup.grid.origin[axis];
    }
    Extent index{};
    for (unsigned int axis = 0; axis < dimension; ++axis)
    {
      const double nearest =
        std::floor(Dot(inverse[axis], point) + 0.5) - static_cast<double>(setup.region.start[axis]);
      index[axis] = nearest >= 0 && nearest < static_cast<double>(size[axis]) ? static_cast<std::int64_t>(nearest) : -1;
    }
    if (const std::int64_t offset = ResolveOffset(index, size, BoundaryKind::Constant); offset >= 0)
    {
      ++counts[offset];
    }
  }
  return counts;
}

/** One image at the domain's points. */
class Side
{
public:
  Side(const Processor & processor, const MaskedImage & image, int count)
    : m_Image(processor, image)
    , m_Values(processor, count)
    , m_Valid(processor, count)
  {}

  /** Does nothing if the points lie where they did the last time, as the fixed image's nearly always do. */
  SampledImage
  Sample(const Processor & processor, const Domain & domain, Track track, const TransformChain & transform)
  {
    for (const auto & step : transform.steps)
    {
      track.Apply(std::get<LinearTransform>(step));
    }
    if (!m_Track ||
        !(track.ofPixel.offset == m_Track->ofPixel.offset && track.ofDisplacement == m_Track->ofDisplacement))
    {
      m_Track.reset();
      const PlacedVolume & mask = m_Image.mask;
      m_ToImage = track.Into(m_Image.image.grid, m_Image.image.pixels.box);
      const auto toMask = mask.pixels.data != nullptr ? track.Into(mask.grid, mask.pixels.box) : m_ToImage;
      ForEach(
        processor,
        PixelCount(Cast<std::int64_t>(domain.size)),
        SampleImage{ domain, m_Image.Values(), m_ToImage, m_Image.Mask(), toMask, m_Values.Get(), m_Valid.Get() });
      m_Track = track;
    }
    return { m_Values.Get(), m_Valid.Get() };
  }

  [[nodiscard]] SumForces
  ForcesOn(const Domain & domain, PaddedVector * gradient, const float * forces) const
  {
    const Scalars image = m_Image.Values();
    return { domain, image, m_ToImage, CentralDifference3D(m_Image.image.grid.grid), { gradient, image.size }, forces };
  }

private:
  LoadedImage          m_Image;
  Array<float>         m_Values;
  Array<std::uint8_t>  m_Valid;
  std::optional<Track> m_Track;
  GridMap<float, 3>    m_ToImage{};
};

bool
IsOfNeighborhoods(const LinearMetric::Setup & setup)
{
  return setup.similarity.kind == Similarity::Kind::NeighborhoodCorrelation;
}

/** ITK takes the neighbourhood of the pixel that is nearest to a point, so that metric always works on the grid. */
bool
SamplesPoints(const LinearMetric::Setup & setup)
{
  return setup.points.data != nullptr && !IsOfNeighborhoods(setup);
}
} // namespace

class LinearMetric::State
{
public:
  State(const Processor & processor, const Setup & setup)
    : m_Domain{ ToPixelIndex<3>(SizeOfDomain(setup)), nullptr, setup.grid.grid.dimension, {} }
    , m_Count(CheckedCount(PixelCount(SizeOfDomain(setup)), "points"))
    , m_Start(setup.grid, setup.region)
    , m_Ranges(setup.ranges)
    , m_Fixed(processor, setup.fixed, m_Count)
    , m_Moving(processor, setup.moving, m_Count)
    , m_Forces(processor, m_Count)
    , m_Moments(processor, IsOfNeighborhoods(setup) ? m_Count : 1)
    , m_Sums(processor)
    , m_Comparer(processor, setup.similarity, m_Moments.Get())
  {
    const Extent middle{ setup.region.size[0] / 2, setup.region.size[1] / 2, setup.region.size[2] / 2 };
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      m_Center[axis] = m_Start.ofPixel.offset[axis] + Dot(m_Start.ofPixel.matrix[axis], Cast<double>(middle));
    }
    m_Domain.center = Cast<float>(middle);
    m_PointPerArm = m_Start.ofPixel.matrix;
    if (SamplesPoints(setup))
    {
      m_Points = LoadCopy(processor, setup.points, ScalarTypeOf<float>);
      m_Domain.points = static_cast<const float *>(m_Points.data);
      // The center must be a float, or it would shift all the points by its rounding.
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        const volatile auto rounded = static_cast<float>(m_Center[axis]);
        m_Center[axis] = m_Domain.center[axis] = rounded;
      }
      m_Start.ofPixel = { {}, m_Center };
      m_PointPerArm = Identity<double, 3>();
    }
    else if (setup.points.data != nullptr)
    {
      std::vector<float> counts = CountPointsAtPixels(setup);
      m_Repeats = LoadCopy(processor, { counts.data(), setup.region, { ScalarTypeOf<float> } }, ScalarTypeOf<float>);
    }
    if (setup.gradient.data != nullptr)
    {
      ValidateSampled(
        setup.moving.image.grid.grid, { nullptr, setup.gradient.box, { ScalarTypeOf<float>, 4 } }, 4, "gradient");
      m_Gradient.emplace(processor, PixelCount(setup.gradient.box.size));
      LoadVectors(processor, setup.gradient, m_Gradient->Get());
    }
  }

  Result
  Evaluate(const Processor &      processor,
           const TransformChain & toFixed,
           const TransformChain & toMoving,
           bool                   findsDerivative)
  {
    const SampledPair pair{ m_Fixed.Sample(processor, m_Domain, m_Start, toFixed),
                            m_Moving.Sample(processor, m_Domain, m_Start, toMoving),
                            m_Domain.size,
                            static_cast<const float *>(m_Repeats.data) };
    Comparison found = m_Comparer.Compare(processor, pair, findsDerivative ? m_Forces.Get() : nullptr, &m_Ranges);
    Result     result{ found.value, found.validPoints, m_Center, {}, {}, std::move(found.joint) };
    if (!findsDerivative || found.validPoints == 0)
    {
      return result;
    }
    const auto sums = Sum(processor,
                          m_Sums,
                          m_Count,
                          m_Moving.ForcesOn(m_Domain, m_Gradient ? m_Gradient->Get() : nullptr, m_Forces.Get()));
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const auto of = [&](unsigned int i) { return sums[4 * axis + i] * found.meanFactor; };
      result.moments[axis] = Multiply(m_PointPerArm, { of(0), of(1), of(2) });
      result.force[axis] = of(3);
    }
    return result;
  }

private:
  static Extent
  SizeOfDomain(const Setup & setup)
  {
    return SamplesPoints(setup) ? setup.points.box.size : setup.region.size;
  }

  Domain                             m_Domain;
  int                                m_Count;
  Track                              m_Start;
  IntensityRanges                    m_Ranges;
  Side                               m_Fixed;
  Side                               m_Moving;
  Array<float>                       m_Forces;
  Array<Moments>                     m_Moments;
  SumMemory                          m_Sums;
  Comparer                           m_Comparer;
  Vec<double, 3>                     m_Center{};
  Matrix<double, 3>                  m_PointPerArm{};
  Volume                             m_Points;
  Volume                             m_Repeats;
  std::optional<Array<PaddedVector>> m_Gradient;
};

LinearMetric::LinearMetric(const Processor & processor, const Setup & setup)
  : m_State(std::make_unique<State>(processor, setup))
{}

LinearMetric::~LinearMetric() = default;

LinearMetric::Result
LinearMetric::Evaluate(const Processor &      processor,
                       const TransformChain & toFixed,
                       const TransformChain & toMoving,
                       bool                   findsDerivative)
{
  Result result;
  InOneQueue(processor,
             [&](const Processor & queue) { result = m_State->Evaluate(queue, toFixed, toMoving, findsDerivative); });
  return result;
}
} // namespace itk::CudaFeatures::detail
