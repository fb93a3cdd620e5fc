// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_ExactChain_h
#define CudaImageFeatures_src_ExactChain_h

#include "CudaImageFeatures/Transform.h"
#include "core/sampling/Sampling.h"

/** Marks per-pixel code that is large, so that all its callers share one copy. */
#ifdef __CUDACC__
#  define ITK_CUDA_FEATURES_OUTLINED __host__ __device__ __noinline__
#else
#  define ITK_CUDA_FEATURES_OUTLINED
#endif

// The way from an output pixel to a continuous index of the input, with ITK's operations in ITK's order. Where two
// pixels are equally near, the last bit of this chain picks one, so nothing here may be fused or rearranged.
namespace itk::CudaFeatures::detail
{
using Point = Vec<double, 3>;
using Index = PixelIndex<3>;

/** Indexing by a run-time value would move all around the array out of the registers. */
template <typename T>
ITK_CUDA_FEATURES_HOST_DEVICE T
Pick(const Vec<T, 3> & values, unsigned int axis)
{
  return axis == 0 ? values[0] : axis == 1 ? values[1] : values[2];
}

/** Rounds as a value of ITK's precision type is rounded. */
struct Precision
{
  bool isSingle;

  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(double value) const
  {
    if (!isSingle)
    {
      return value;
    }
#ifdef __CUDA_ARCH__
    return static_cast<float>(value);
#else
    // GCC 12 drops a conversion to float and back when it vectorises two of them.
    const volatile auto rounded = static_cast<float>(value);
    return rounded;
#endif
  }

  /** On x86, ITK's floor takes a number just below 0 for 0. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Floor(double value) const
  {
    return value < 0 && value >= (isSingle ? -0x1p-26 : -0x1p-55) ? 0 : std::floor(value);
  }
};

/** The pixels of a volume that are at hand: all of them, or what a piece needs. */
struct Window
{
  const void * pixels;
  /** This counts from the start of the whole volume. */
  Index start;
  Index size;
  int   components;

  /** The offset of the first component of the pixel that is nearest to an index of the whole volume. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              OffsetNear(const Index & index) const
  {
    return OffsetOf<3>({ Near(index[0], 0), Near(index[1], 1), Near(index[2], 2) }, size) * components;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Near(int index, unsigned int axis) const
  {
    return Clamp(index - start[axis], 0, size[axis] - 1);
  }
};

struct ExactGrid
{
  Point             origin;
  Matrix<double, 3> indexPerPoint;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Point
  IndexOf(const Point & point, Precision round) const
  {
    const Point from{ point[0] - origin[0], point[1] - origin[1], point[2] - origin[2] };
    Point       index{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const Point & row = indexPerPoint[axis];
      index[axis] =
        round(RoundedProduct(row[0], from[0]) + RoundedProduct(row[1], from[1]) + RoundedProduct(row[2], from[2]));
    }
    return index;
  }
};

struct ExactField
{
  /** So many of the chain's linear steps come before this field. */
  int       linearSteps;
  ExactGrid grid;
  Index     start;
  Index     size;
  /** A continuous index is inside from `low` up to `high`, which it does not reach, and is then cut at `last`. */
  Point  low;
  Point  high;
  Point  last;
  int    splineOrder;
  bool   holdsDoubles;
  Window window;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Point
  Displace(const Point & point, Precision round) const
  {
    Point index = grid.IndexOf(point, round);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      if (!(index[axis] >= low[axis] && index[axis] < high[axis]))
      {
        return point;
      }
      index[axis] = Min(index[axis], last[axis]);
    }
    const Point by = splineOrder == 0 ? Interpolate(index, round) : SumSpline(index, round);
    return { round(point[0] + by[0]), round(point[1] + by[1]), round(point[2] + by[2]) };
  }

private:
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Point
  VectorAt(const Index & index) const
  {
    const std::int64_t offset = window.OffsetNear({ index[0] - start[0], index[1] - start[1], index[2] - start[2] });
    const auto         component = [&](int i) -> double {
      return holdsDoubles ? static_cast<const double *>(window.pixels)[offset + i]
                                  : static_cast<const float *>(window.pixels)[offset + i];
    };
    return { component(0), component(1), window.components == 3 ? component(2) : 0 };
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Point
  Interpolate(const Point & index, Precision round) const
  {
    const Point base{ round.Floor(index[0]), round.Floor(index[1]), round.Floor(index[2]) };
    const Point distance{ round(index[0] - base[0]), round(index[1] - base[1]), round(index[2] - base[2]) };
    const Index first = Cast<int>(base);
    Point       sum{};
    double      total = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int corner = 0; corner < 8 && total != 1; ++corner)
    {
      const Index side{ corner & 1, corner >> 1 & 1, corner >> 2 };
      double      weight = 1;
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        weight = round(RoundedProduct(weight, side[axis] != 0 ? distance[axis] : 1 - distance[axis]));
      }
      if (weight != 0)
      {
        const Point vector = VectorAt({ first[0] + side[0], first[1] + side[1], first[2] + side[2] });
        ITK_CUDA_FEATURES_UNROLL
        for (unsigned int i = 0; i < 3; ++i)
        {
          sum[i] += round(RoundedProduct(weight, vector[i]));
        }
        total += weight;
      }
    }
    return sum;
  }

  /** The weight of a control point at that distance. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Basis(double distance) const
  {
    const double u = std::fabs(distance);
    const double square = RoundedProduct(u, u);
    if (u >= (splineOrder + 1) * 0.5)
    {
      return 0;
    }
    if (splineOrder < 3)
    {
      return splineOrder == 1 ? 1 - u : u < 0.5 ? 0.75 - square : (9 - RoundedProduct(12, u) + 4 * square) * 0.125;
    }
    return (u < 1 ? 4 - RoundedProduct(6, square) + RoundedProduct(RoundedProduct(3, square), u)
                  : 8 - RoundedProduct(12, u) + RoundedProduct(6, square) - RoundedProduct(square, u)) /
           6;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Point
  SumSpline(const Point & index, Precision round) const
  {
    const int taps = splineOrder + 1;
    double    weights[3][4]{ {}, {}, { 1 } };
    Index     first{};
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int axis = 0; axis < window.components; ++axis)
    {
      first[axis] = static_cast<int>(std::floor(index[axis] + 0.5 - splineOrder * 0.5));
      double distance = index[axis] - first[axis];
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int tap = 0; tap < taps; ++tap, distance -= 1)
      {
        weights[axis][tap] = Basis(distance);
      }
    }
    Point sum{};
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int tap = 0; tap < taps * taps * (window.components == 3 ? taps : 1); ++tap)
    {
      const Index  at{ tap % taps, tap / taps % taps, tap / taps / taps };
      const double weight = RoundedProduct(RoundedProduct(weights[0][at[0]], weights[1][at[1]]), weights[2][at[2]]);
      const Point  vector = VectorAt({ first[0] + at[0], first[1] + at[1], first[2] + at[2] });
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int i = 0; i < 3; ++i)
      {
        sum[i] = round(sum[i] + round(RoundedProduct(weight, vector[i])));
      }
    }
    return sum;
  }
};

/** A 2D chain has a third axis that changes nothing. */
struct ExactChain
{
  Precision                                             round;
  Point                                                 outputOrigin;
  Matrix<double, 3>                                     pointPerIndex;
  int                                                   linearCount;
  int                                                   fieldCount;
  Vec<LinearTransform, TransformChain::MostLinearSteps> linear;
  Vec<ExactField, TransformChain::MostFields>           fields;
  ExactGrid                                             input;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Point
  PointOf(const Extent & index) const
  {
    Point point = outputOrigin;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int along = 0; along < 3; ++along)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        point[axis] += RoundedProduct(pointPerIndex[axis][along], static_cast<double>(index[along]));
      }
    }
    return point;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_OUTLINED Point
  Transform(Point point) const
  {
    point = { round(point[0]), round(point[1]), round(point[2]) };
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int step = 0, field = 0; step < linearCount || field < fieldCount;)
    {
      const bool isField = field < fieldCount && fields[field].linearSteps == step;
      point = isField ? fields[field++].Displace(point, round) : Apply(linear[step++], point);
    }
    return point;
  }

  /** The input's continuous index for an index of the output. */
  [[nodiscard]] ITK_CUDA_FEATURES_OUTLINED Point
  operator()(const Extent index) const
  {
    return input.IndexOf(Transform(PointOf(index)), round);
  }

private:
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Point
  Apply(const LinearTransform & step, const Point & point) const
  {
    const Point from{ round(point[0] - step.center[0]),
                      round(point[1] - step.center[1]),
                      round(point[2] - step.center[2]) };
    Point       to{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const auto term = [&](unsigned int along) {
        return round(RoundedProduct(step.matrix[axis][along], from[along]));
      };
      to[axis] = round(round(round(term(0) + term(1)) + term(2)) + step.offset[axis]);
    }
    return to;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
