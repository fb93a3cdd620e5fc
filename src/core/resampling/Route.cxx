// SPDX-License-Identifier: Apache-2.0
#include "core/resampling/Route.h"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
namespace
{
using Matrix3 = Matrix<double, 3>;

/** In 2D, the third axis is made to change nothing. */
Point
Trimmed(Point point, unsigned int dimension)
{
  point[2] = dimension == 2 ? 0 : point[2];
  return point;
}

Matrix3
Trimmed(const Matrix3 & matrix, unsigned int dimension)
{
  return dimension == 2 ? Matrix3{ Trimmed(matrix[0], 2), Trimmed(matrix[1], 2), { 0, 0, 1 } } : matrix;
}

Point
Less(const Point & a, const Point & b)
{
  return { a[0] - b[0], a[1] - b[1], a[2] - b[2] };
}

Matrix3
Product(const Matrix3 & a, const Matrix3 & b)
{
  Matrix3 product{};
  for (unsigned int i = 0; i < 27; ++i)
  {
    product[i / 9][i / 3 % 3] += a[i / 9][i % 3] * b[i % 3][i / 3 % 3];
  }
  return product;
}

AffineMap
Then(const AffineMap & first, const LinearTransform & step)
{
  return { Product(step.matrix, first.matrix),
           Less(step.offset, Multiply(step.matrix, Less(step.center, first.offset))) };
}

double
Largest(const Point & point)
{
  return std::max({ std::abs(point[0]), std::abs(point[1]), std::abs(point[2]) });
}

double
Gain(const Point & row)
{
  return std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]);
}

/** The most by which the matrix can multiply the largest component of a vector of that dimension. */
double
Gain(const Matrix3 & matrix, unsigned int dimension)
{
  return Largest(Trimmed(Point{ Gain(matrix[0]), Gain(matrix[1]), Gain(matrix[2]) }, dimension));
}

bool
MixesAxes(const Matrix3 & matrix)
{
  return std::any_of(matrix.values, matrix.values + 3, [](const Point & row) {
    return std::count(row.values, row.values + 3, 0.0) < 2;
  });
}

ExactGrid
ExactGridOf(const PlacedGrid & placed)
{
  const unsigned int dimension = placed.grid.dimension;
  return { Trimmed(placed.origin, dimension),
           Trimmed(placed.indexPerPoint ? *placed.indexPerPoint : IndexPerDisplacement(placed.grid), dimension) };
}

/** Moves by that many numbers of the precision. */
double
Stepped(double value, int steps, Precision round)
{
  const double towards = steps * HUGE_VAL;
  for (int i = 0; i < std::abs(steps); ++i)
  {
    value = round.isSingle ? std::nextafter(static_cast<float>(value), static_cast<float>(towards))
                           : std::nextafter(value, towards);
  }
  return value;
}

/** The relative error of one of ITK's operations. For doubles it also covers the sums in this file. */
double
EpsilonOf(Precision round)
{
  return round.isSingle ? 0x1p-24 : 0x1p-50;
}
} // namespace

Route::Route(const PlacedGrid & outputGrid, const Box & output, const Box & whole, const TransformChain & transform)
  : m_Dimension(outputGrid.grid.dimension)
  , m_Output(output)
  , m_Whole(whole)
{
  Matrix3 pointPerIndex{};
  for (unsigned int i = 0; i < 9; ++i)
  {
    pointPerIndex[i / 3][i % 3] = outputGrid.grid.direction[i / 3][i % 3] * outputGrid.grid.spacing[i % 3];
  }
  m_Exact.round = { transform.singlePrecision };
  m_Exact.outputOrigin = Trimmed(outputGrid.origin, m_Dimension);
  m_Exact.pointPerIndex = Trimmed(pointPerIndex, m_Dimension);
  m_MayBeAligned = !MixesAxes(m_Exact.pointPerIndex);
  m_ToPoint = { m_Exact.pointPerIndex, m_Exact.PointOf(output.start) };
  m_PointNoise = EpsilonOf(m_Exact.round) * LargestOf(m_ToPoint) + 2 * EpsilonOf({}) * Largest(m_Exact.outputOrigin);
  for (const auto & step : transform.steps)
  {
    std::visit([this](const auto & kind) { Follow(kind); }, step);
  }
}

Route::Route(const ResampleParameters & parameters, const Box & input, const Box & output)
  : Route(parameters.output, output, parameters.wholeOutput.value_or(output), parameters.transform)
{
  m_Exact.input = ExactGridOf(parameters.input);
  m_MayBeAligned = m_MayBeAligned && !MixesAxes(m_Exact.input.indexPerPoint) && !parameters.locate;
  StopAt(m_Exact.input, input.start);
  m_Rounding.inputStart = ToPixelIndex<3>(input.start);
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    const bool holdsBoth = input.start[axis] <= 0 && input.End(axis) > 1;
    m_Rounding.belowHalf[axis] = SortKey(holdsBoth ? Stepped(0.5, -1, m_Exact.round) : 0.5);
  }
}

Route::Route(const TransformFieldParameters & parameters, const Box & output)
  : Route(parameters.output, output, output, parameters.transform)
{
  const Point & spacing = parameters.output.grid.spacing;
  m_Unit = static_cast<float>(*std::min_element(spacing.values, spacing.values + m_Dimension));
  m_ToPoint.offset = Less(m_ToPoint.offset, m_Exact.PointOf(output.start));
  Matrix3 unitsPerPoint{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    m_ToPoint.matrix[axis] = Less(m_ToPoint.matrix[axis], m_Exact.pointPerIndex[axis]);
    unitsPerPoint[axis][axis] = 1 / m_Unit;
  }
  StopAt({ {}, unitsPerPoint }, {});
}

void
Route::Follow(const LinearTransform & given)
{
  constexpr double      Operations = 5;
  const LinearTransform step{ Trimmed(given.matrix, m_Dimension),
                              Trimmed(given.offset, m_Dimension),
                              Trimmed(given.center, m_Dimension) };
  const double          gain = Gain(step.matrix, m_Dimension);
  const double          largest = gain * (LargestOf(m_ToPoint) + Largest(step.center)) + Largest(step.offset);
  m_PointNoise = gain * m_PointNoise + Operations * EpsilonOf(m_Exact.round) * largest;
  m_ToPoint = Then(m_ToPoint, step);
  m_Carry = Product(step.matrix, m_Carry);
  m_MayBeAligned = m_MayBeAligned && !MixesAxes(step.matrix);
  m_Exact.linear[m_Exact.linearCount++] = step;
}

void
Route::Follow(const FieldTransform & step)
{
  const Box &  box = step.vectors.box;
  ExactField & field = m_Exact.fields[m_Exact.fieldCount++];
  field.linearSteps = m_Exact.linearCount;
  field.grid = ExactGridOf(step.grid);
  field.start = ToPixelIndex<3>(box.start);
  field.size = ToPixelIndex<3>(box.size);
  field.splineOrder = static_cast<int>(step.splineOrder);
  field.holdsDoubles = step.vectors.pixel.type == ScalarTypeOf<double>;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    const bool   isSpline = field.splineOrder > 0 && axis < m_Dimension;
    const double inset = isSpline ? (field.splineOrder - 1) / 2.0 : -0.5;
    const double end = static_cast<double>(box.End(axis) - 1) - inset;
    field.low[axis] = static_cast<double>(box.start[axis]) + inset;
    // ITK moves a point that is within four roundings of a B-spline's end to six before it.
    field.high[axis] = isSpline ? Stepped(end, 5, m_Exact.round) : end;
    field.last[axis] = isSpline ? Stepped(end, -6, m_Exact.round) : end;
  }
  m_Fields.push_back(step.vectors);
  StopAt(field.grid, box.start);
  m_PointNoise += EpsilonOf(m_Exact.round) * LargestOf(m_ToPoint);
}

void
Route::StopAt(const ExactGrid & grid, const Extent & start)
{
  // The blend along a row rounds its ends, its span and its result, and a B-spline's end is six roundings wide.
  constexpr double Operations = 12;
  AffineMap        toIndex = Then(m_ToPoint, { grid.indexPerPoint, {}, grid.origin });
  const double     shifted = 2 * EpsilonOf({}) * (LargestOf(m_ToPoint) + Largest(grid.origin));
  const double     noise = Gain(grid.indexPerPoint, m_Dimension) * (m_PointNoise + shifted) +
                       Operations * EpsilonOf(m_Exact.round) * LargestOf(toIndex);
  toIndex.offset = Less(toIndex.offset, Cast<double>(start));
  m_Stops.push_back({ toIndex, start, grid.indexPerPoint, m_Carry, noise });
  m_Carry = Identity<double, 3>();
}

double
Route::LargestOf(const AffineMap & map) const
{
  const Box rows = m_Whole.RelativeTo(m_Output.start);
  double    largest = 0;
  for (int corner = 0; corner < 8; ++corner)
  {
    const Extent index{ (corner & 1) != 0 ? rows.End(0) : rows.start[0],
                        (corner >> 1 & 1) * (m_Output.size[1] - 1),
                        (corner >> 2) * (m_Output.size[2] - 1) };
    largest = std::max(largest, Largest(Less(map.offset, Less({}, Multiply(map.matrix, Cast<double>(index))))));
  }
  return largest;
}

Leg
Route::LegTo(const Stop & stop) const
{
  using Map = GridMap<float, 3>;
  const auto   map = ToGridMap<float, 3>(stop.toIndex, m_Output.size, stop.indexPerPoint);
  const double steps = Gain(Cast<double>(m_Output.size));
  // A map that is taken for a shift may be off by 1e-12 in each step, which is less than its fixed point's last bit.
  const double noise = stop.noise + 0x1p-22 + std::ldexp(steps, -Map::FractionBits);
  // In single precision, ITK rounds a displacement as much as the estimate does.
  const double roundings = m_Exact.round.isSingle ? 2 : 1;
  return { map.value_or(Map{}),
           CastMatrix<float>(stop.carry),
           static_cast<float>(Gain(stop.carry, m_Dimension)),
           static_cast<float>(roundings * Gain(stop.indexPerPoint, m_Dimension)),
           map && noise < 1 ? static_cast<float>(noise) : INFINITY };
}

LinearLocator
Route::Linear() const
{
  const Stop & stop = m_Stops.back();
  const Leg    leg = LegTo(stop);
  const Index  size = ToPixelIndex<3>(m_Output.size);
  Index        follows{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    const Point & row = stop.toIndex.matrix[axis];
    follows[axis] = row[2] != 0 ? 2 : row[1] != 0 ? 1 : 0;
  }
  const CoordinateTables tables{ nullptr,
                                 m_Exact.round,
                                 m_Output.start,
                                 size,
                                 m_Whole.start[0],
                                 m_Whole.size[0],
                                 m_MayBeAligned && std::isfinite(leg.noise),
                                 follows,
                                 std::max({ size[0], size[1], size[2] }) };
  return { leg.map, leg.noise, tables, m_Rounding };
}

ChainLocator
Route::Chain(const std::vector<Volume> & fields) const
{
  constexpr float Tolerance = 1e-4F;
  constexpr float MostDoubt = 0.05F;
  ChainLocator    chain{ m_Exact, {}, m_Output.start, m_Rounding };
  for (std::size_t i = 0; i < fields.size(); ++i)
  {
    chain.exact.fields[i].window = WindowOf(fields[i], m_Fields[i].box.start);
    chain.estimate.legs[i] = LegTo(m_Stops[i]);
  }
  chain.estimate.last = LegTo(m_Stops.back());
  // Where ITK's own rounding is above the tolerance, its chain is no better than the estimate.
  chain.estimate.mostDoubt = std::min(Tolerance + 8 * chain.estimate.last.noise, MostDoubt);
  return chain;
}

std::vector<Footprint>
Route::Footprints(const std::vector<double> & largest, const Vec<double, 3> & reach) const
{
  constexpr double       RoundingOfDisplacements = 1.001;
  std::vector<Footprint> footprints;
  double                 displacement = 0;
  for (std::size_t i = 0; i < m_Stops.size(); ++i)
  {
    const Stop & stop = m_Stops[i];
    const bool   isField = i < m_Fields.size();
    const Point  atOrigin = Less(stop.toIndex.offset, Multiply(stop.toIndex.matrix, Cast<double>(m_Output.start)));
    Footprint    footprint{ stop.toIndex.matrix, Less(atOrigin, Less({}, Cast<double>(stop.start))) };
    displacement *= RoundingOfDisplacements * Gain(stop.carry, m_Dimension);
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      footprint.reach[axis] = (isField ? m_Exact.fields[i].splineOrder / 2.0 + 1 : reach[axis]) +
                              Gain(stop.indexPerPoint[axis]) * displacement + LegTo(stop).noise;
    }
    footprints.push_back(footprint);
    displacement += isField ? largest.at(i) : 0;
  }
  return footprints;
}
} // namespace itk::CudaFeatures::detail
