// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_bias_Spline_h
#define CudaImageFeatures_src_bias_Spline_h

#include "CudaImageFeatures/Geometry.h"
#include "core/bias/Tuning.h"

#include <cmath>

// A B-spline that is stretched over the pixels of an image. Its weights are products over the axes, so it is evaluated
// and fitted one axis at a time, from a table for each. An operator of this family is called with a column and a row.
namespace itk::CudaFeatures::detail::bias
{
/** With B the weight of a control point at a pixel, and S that pixel's sum of B^2, these are B, B^2 and B^3 / S. */
enum Weighting
{
  PlainWeights,
  SquaredWeights,
  FittingWeights,
  WeightingCount
};

/** An axis that is left out has one pixel, one point and the order 0. */
struct SplineAxis
{
  int  pixels;
  int  points;
  int  order;
  bool closed;
  /** For each pixel, the first of its order + 1 control points. */
  int *   first;
  float * weights;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Spans() const
  {
    return closed ? points : points - order;
  }

  /** A closed axis has more indices than points, since it comes back to its first ones. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Indices() const
  {
    return Spans() + order;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  PointAt(int index) const
  {
    return index < points ? index : index - points;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float &
  Weight(int pixel, int tap, Weighting weighting = PlainWeights) const
  {
    return weights[(weighting * (order + 1) + tap) * pixels + pixel];
  }
};

using Spline = Vec<SplineAxis, 3>;

/** Fills the tables. The row is the axis. */
struct TabulateSpline
{
  Spline spline;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int pixel, int row) const
  {
    const SplineAxis axis = row == 0 ? spline[0] : row == 1 ? spline[1] : spline[2];
    if (pixel >= axis.pixels)
    {
      return;
    }
    // As in ITK, the last pixel moves in by a thousandth of a pixel.
    const auto  spans = static_cast<float>(axis.Spans());
    const auto  last = static_cast<float>(Max(axis.pixels - 1, 1));
    const float margin = 1e-3F * static_cast<float>(axis.points - axis.order) / last;
    const float position = Min(spans * static_cast<float>(pixel) / last, spans - margin);
    axis.first[pixel] = Min(static_cast<int>(position), axis.Spans() - 1);
    const float along = position - static_cast<float>(axis.first[pixel]);

    // The recursion of Cox and de Boor raises the order one by one.
    axis.Weight(pixel, 0) = 1;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int order = 1; order <= axis.order; ++order)
    {
      float carried = 0;
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int tap = 0; tap < order; ++tap)
      {
        const float share = axis.Weight(pixel, tap) / static_cast<float>(order);
        axis.Weight(pixel, tap) = carried + (static_cast<float>(tap + 1) - along) * share;
        carried = (static_cast<float>(order - 1 - tap) + along) * share;
      }
      axis.Weight(pixel, order) = carried;
    }
    float squares = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int tap = 0; tap <= axis.order; ++tap)
    {
      squares += axis.Weight(pixel, tap, SquaredWeights) = axis.Weight(pixel, tap) * axis.Weight(pixel, tap);
    }
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int tap = 0; tap <= axis.order; ++tap)
    {
      axis.Weight(pixel, tap, FittingWeights) =
        axis.Weight(pixel, tap) * axis.Weight(pixel, tap, SquaredWeights) / squares;
    }
  }
};

/** The spline along each row of a box of pixels, which has control points along x alone. */
struct RowSplines
{
  SplineAxis axis;
  int        start;
  int        components;
  /** For each row and each of its components, the points of all the axis's indices. */
  float * points;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE float
  At(int column, int row, int component = 0) const
  {
    const int     pixel = start + column;
    const float * taps = points + (std::int64_t{ row } * components + component) * axis.Indices() + axis.first[pixel];
    float         sum = 0;
    for (int tap = 0; tap <= axis.order; ++tap)
    {
      sum += axis.Weight(pixel, tap) * taps[tap];
    }
    return sum;
  }
};

/** Fills the points of RowSplines, by evaluating the lattice along z and y. */
struct CollapseLattice
{
  Spline        spline;
  const float * lattice;
  Box           box;
  RowSplines    rows;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int column, int row) const
  {
    const SplineAxis &alongX = spline[0], &alongY = spline[1], &alongZ = spline[2];
    const auto        height = static_cast<int>(box.size[1]);
    const int         y = static_cast<int>(box.start[1]) + row % height;
    const int         z = static_cast<int>(box.start[2]) + row / height;
    const int         rowPitch = alongX.points * rows.components;
    const float *     ofColumn =
      lattice + alongX.PointAt(column % alongX.Indices()) * rows.components + column / alongX.Indices();
    float sum = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int tapY = 0; tapY <= alongY.order; ++tapY)
    {
      const int pointY = alongY.PointAt(alongY.first[y] + tapY);
      float     overZ = 0;
      for (int tapZ = 0; tapZ <= alongZ.order; ++tapZ)
      {
        const int pointZ = alongZ.PointAt(alongZ.first[z] + tapZ);
        overZ += alongZ.Weight(z, tapZ) * ofColumn[(pointZ * alongY.points + pointY) * rowPitch];
      }
      sum += alongY.Weight(y, tapY) * overZ;
    }
    rows.points[std::int64_t{ row } * rows.components * alongX.Indices() + column] = sum;
  }
};

/** The column counts components. */
struct EvaluateSpline
{
  RowSplines rows;
  int        width;
  float *    output;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int column, int row) const
  {
    output[std::int64_t{ row } * width + column] = rows.At(column / rows.components, row, column % rows.components);
  }
};

/** Sums the weighted values of each row for each control point of an open axis. The points become the slowest axis, so
 * that the next axis lies along the rows, and three of these give a lattice. */
struct Contraction
{
  SplineAxis    axis;
  Weighting     weighting;
  int           rows;
  const float * values;
  float *       sums;

  /** A task is one point of a few rows, which share the loads of its weights. */
  using Sums = Vec<float, Tuning::ContractedRows>;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  RowGroups() const
  {
    return DivideUp(rows, int{ Tuning::ContractedRows });
  }

  /** The part of a task that one of several lanes takes. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Sums
  PartialSums(int point, int group, int lane, int lanes) const
  {
    // These bounds have a pixel to spare, and the table decides.
    const float   pixelsOfASpan = static_cast<float>(axis.pixels - 1) / static_cast<float>(axis.Spans());
    const int     begin = Max(static_cast<int>(static_cast<float>(point - axis.order) * pixelsOfASpan) - 1, 0);
    const int     end = Min(static_cast<int>(static_cast<float>(point + 1) * pixelsOfASpan) + 2, axis.pixels);
    const int     firstRow = group * Tuning::ContractedRows;
    const float * ofGroup = values + std::int64_t{ firstRow } * axis.pixels;
    Sums          partial{};
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int pixel = begin + lane; pixel < end; pixel += lanes)
    {
      const int   tap = point - axis.first[pixel];
      const float weight = tap >= 0 && tap <= axis.order ? axis.Weight(pixel, tap, weighting) : 0;
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Tuning::ContractedRows; ++i)
      {
        partial[i] += weight * ofGroup[Min(i, rows - 1 - firstRow) * axis.pixels + pixel];
      }
    }
    return partial;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Store(int point, int group, const Sums & whole) const
  {
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Tuning::ContractedRows; ++i)
    {
      if (const int row = group * Tuning::ContractedRows + i; row < rows)
      {
        sums[std::int64_t{ point } * rows + row] = whole[i];
      }
    }
  }
};

/** Gives an open spline twice the spans along each axis, and leaves its values as they are. */
struct RefineLattice
{
  /** The spline after the refinement. */
  Spline        spline;
  Vec<int, 3>   coarseSize;
  const float * coarse;
  float *       fine;

  /** The share of a coarse point in a fine one is a binomial coefficient over 2^order. */
  static ITK_CUDA_FEATURES_HOST_DEVICE float
  Share(int order, int coarsePoint, int finePoint)
  {
    float share = 1 / static_cast<float>(1 << order);
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int i = 0; i < finePoint + order - 2 * coarsePoint; ++i)
    {
      share = share * static_cast<float>(order + 1 - i) / static_cast<float>(i + 1);
    }
    return share;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int x, int row) const
  {
    const int y = row % spline[1].points;
    const int z = row / spline[1].points;
    float     sum = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int k = z / 2; 2 * k <= z + spline[2].order; ++k)
    {
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int j = y / 2; 2 * j <= y + spline[1].order; ++j)
      {
        ITK_CUDA_FEATURES_KEEP_LOOP
        for (int i = x / 2; 2 * i <= x + spline[0].order; ++i)
        {
          sum += Share(spline[0].order, i, x) * Share(spline[1].order, j, y) * Share(spline[2].order, k, z) *
                 coarse[(k * coarseSize[1] + j) * coarseSize[0] + i];
        }
      }
    }
    fine[row * spline[0].points + x] = sum;
  }
};
} // namespace itk::CudaFeatures::detail::bias

#endif
