// SPDX-License-Identifier: Apache-2.0
#include "core/syn/Fields.h"

#include "core/metric/Sum.cuh"
#include "core/sampling/Loading.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** A FieldGrid as the steps see it. */
struct Lattice
{
  explicit Lattice(const FieldGrid & of)
    : size(ToPixelIndex<3>(of.box.size))
    , hasSlices(of.grid.grid.dimension == 3)
    , perDisplacement(CastMatrix<float>(IndexPerDisplacement(of.grid.grid)))
    , inverseSpacing(CentralDifference3D(of.grid.grid).inverseSpacing)
  {}

  Index            size;
  bool             hasSlices;
  Matrix<float, 3> perDisplacement;
  Vector           inverseSpacing;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsOnFace(const Index & index) const
  {
    const auto isEnd = [&](unsigned int axis) { return index[axis] == 0 || index[axis] == size[axis] - 1; };
    return isEnd(0) || isEnd(1) || (hasSlices && isEnd(2));
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  LengthOf(const Vector & vector) const
  {
    const Vector scaled = Weighted(vector, inverseSpacing);
    return std::sqrt(Dot(scaled, scaled));
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vector
  Composed(Field outer, float scale, const Index & index, const Vector & inner) const
  {
    return Added(inner, Vectors{ outer, size }.At(Spot{ index, {} }.Moved(Multiply(perDisplacement, inner))), scale);
  }
};

struct ComposeFields
{
  Lattice lattice;
  Field   outer;
  float   scale;
  Field   inner;
  Field   result;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int offset) const
  {
    Store(lattice.Composed(outer, scale, IndexAt(offset, lattice.size), Load(inner + offset)), result + offset);
  }
};

struct FindLongest
{
  Lattice lattice;
  Field   field;

  ITK_CUDA_FEATURES_HOST_DEVICE Totals<0, 1>
                                operator()(int offset) const
  {
    return { { lattice.LengthOf(Load(field + offset)) } };
  }
};

/** Takes a step, unless its share is 0, and gives the sum and the greatest of the errors after it, if it `measures`. */
struct InvertField
{
  Lattice lattice;
  Field   field;
  Field   estimate;
  float   share;
  /** No error counts as longer than this. */
  float limit;
  bool  measures;

  ITK_CUDA_FEATURES_HOST_DEVICE Totals<1, 1>
                                operator()(int offset) const
  {
    const Index index = IndexAt(offset, lattice.size);
    Vector      inverse = Load(estimate + offset);
    if (share > 0)
    {
      const Vector error = lattice.Composed(field, 1, index, inverse);
      const float  length = lattice.LengthOf(error);
      inverse =
        lattice.IsOnFace(index) ? Vector{} : Added(inverse, error, length > limit ? -share * limit / length : -share);
      Store(inverse, estimate + offset);
    }
    const float length = measures ? lattice.LengthOf(lattice.Composed(field, 1, index, inverse)) : 0;
    return { { length, length } };
  }
};

/** A thread computes VRun pixels along the axis, which share their loads. */
template <int VRun>
struct SmoothAlong
{
  Lattice      lattice;
  unsigned int axis;
  Field        from;
  Field        to;
  /** The last pass blends with what `to` holds, and clears the faces. */
  bool  isLast;
  float share;
  int   radius;
  /** There are VRun - 1 zeros on either side. */
  float taps[2 * (SyN::MostSmoothingRadius + VRun) - 1];

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Index
  Runs() const
  {
    const auto along = [this](unsigned int a) {
      return a == axis ? DivideUp(lattice.size[a], int{ VRun }) : lattice.size[a];
    };
    return { along(0), along(1), along(2) };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int run) const
  {
    const Index & size = lattice.size;
    const Index   place = IndexAt(run, Runs());
    const auto    indexAt = [&](int i) {
      return Index{ axis == 0 ? i : place[0], axis == 1 ? i : place[1], axis == 2 ? i : place[2] };
    };
    const int  first = VRun * (axis == 0 ? place[0] : axis == 1 ? place[1] : place[2]);
    const int  last = size[axis] - 1;
    const int  pitch = PitchOf(axis, size);
    const auto line = static_cast<int>(OffsetOf(indexAt(0), size));
    Vector     sums[VRun]{};
    for (int i = 0; i < 2 * radius + VRun; ++i)
    {
      const Vector value = Load(from + (line + Clamp(first - radius + i, 0, last) * pitch));
      ITK_CUDA_FEATURES_UNROLL
      for (int k = 0; k < VRun; ++k)
      {
        sums[k] = Added(sums[k], value, taps[VRun - 1 + i - k]);
      }
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int k = 0; k < VRun; ++k)
    {
      if (first + k <= last)
      {
        const Field  own = to + (line + (first + k) * pitch);
        const Vector result = isLast && share < 1 ? Added(Scaled(sums[k], share), Load(own), 1 - share) : sums[k];
        Store(isLast && lattice.IsOnFace(indexAt(first + k)) ? Vector{} : result, own);
      }
    }
  }
};

template <int VRun>
void
SmoothAxis(const Processor &      processor,
           const Lattice &        lattice,
           const SyN::Smoothing & smoothing,
           unsigned int           axis,
           Field                  from,
           Field                  to)
{
  const std::vector<double> & taps = smoothing.taps[axis];
  const bool                  isLast = axis + 1 == smoothing.taps.size();
  SmoothAlong<VRun>           step{
    lattice, axis, from, to, isLast, static_cast<float>(smoothing.share), static_cast<int>(taps.size() / 2), {}
  };
  std::copy(taps.begin(), taps.end(), step.taps + VRun - 1);
  ForEach(processor, PixelCount(Cast<std::int64_t>(step.Runs())), step);
}

struct ResampleField
{
  Vectors           field;
  GridMap<float, 3> toField;
  Vectors           result;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int offset) const
  {
    Store(field.At(toField(IndexAt(offset, result.size))), result.pixels + offset);
  }
};
} // namespace

FieldGrid::FieldGrid(const PlacedGrid & placed, const Extent & size)
  : grid(placed)
  , box{ {}, size }
  , count(CheckedCount(PixelCount(size), "pixels"))
{
  ValidateSampled(grid.grid, { nullptr, box, { ScalarTypeOf<float>, 4 } }, 4, "field");
}

void
FieldGrid::Compose(const Processor & processor, Field outer, float scale, Field inner, Field result) const
{
  ForEach(processor, count, ComposeFields{ Lattice(*this), outer, scale, inner, result });
}

void
FieldGrid::Smooth(const Processor &      processor,
                  const SyN::Smoothing & smoothing,
                  Field                  field,
                  Field                  spare,
                  Field                  otherSpare) const
{
  // A warp lies along x, so there its lanes share their loads through the cache.
  constexpr int RunAcrossRows = 8;
  const Lattice lattice(*this);
  const auto    axes = static_cast<unsigned int>(smoothing.taps.size());
  Field         from = field;
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    const Field to = axis + 1 == axes ? field : axis == 0 ? spare : otherSpare;
    (axis == 0 ? SmoothAxis<1> : SmoothAxis<RunAcrossRows>)(processor, lattice, smoothing, axis, from, to);
    from = to;
  }
}

double
FieldGrid::Longest(const Processor & processor, const SumMemory & sums, Field field) const
{
  return Sum(processor, sums, count, FindLongest{ Lattice(*this), field })[0];
}

void
FieldGrid::Invert(const Processor & processor, const SumMemory & sums, Field field, Field estimate) const
{
  constexpr int    MostSteps = 20;
  constexpr double MeanTolerance = 0.001;
  constexpr double MostTolerance = 0.1;
  InvertField      step{ Lattice(*this), field, estimate, 0, 0, true };
  auto             errors = Sum(processor, sums, count, step);
  // The errors before a step decide whether another one follows it.
  for (int taken = 0; step.measures; ++taken)
  {
    step.share = taken == 0 ? 0.75F : 0.5F;
    step.limit = static_cast<float>(step.share * errors[1]);
    step.measures = taken + 1 < MostSteps && errors[1] > MostTolerance && errors[0] / count > MeanTolerance;
    step.measures ? void(errors = Sum(processor, sums, count, step)) : ForEach(processor, count, step);
  }
}

void
FieldGrid::Resample(const Processor & processor, const FieldGrid & from, Field field, Field result) const
{
  const ResampleField step{ { field, ToPixelIndex<3>(from.box.size) },
                            Track(grid, box).Into(from.grid, from.box),
                            { result, ToPixelIndex<3>(box.size) } };
  ForEach(processor, count, step);
}
} // namespace itk::CudaFeatures::detail
