// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Placement_h
#define CudaImageFeatures_src_Placement_h

#include "CudaImageFeatures/PlacedGrid.h"
#include "CudaImageFeatures/detail/Volume.h"
#include "core/sampling/Sampling.h"

// These functions turn the geometry and the volumes of a call into what the operators take, on the host.
namespace itk::CudaFeatures::detail
{
/** The change of the continuous index for each physical displacement. \throws Error if there is none. */
inline Matrix<double, 3>
IndexPerDisplacement(const Grid & grid)
{
  const auto direction = [&grid](unsigned int row, unsigned int column) {
    const bool used = row % 3 < grid.dimension && column % 3 < grid.dimension;
    return used ? grid.direction[row % 3][column % 3] : row % 3 == column % 3 ? 1.0 : 0.0;
  };
  const auto cofactor = [&direction](unsigned int row, unsigned int column) {
    return direction(row + 1, column + 1) * direction(row + 2, column + 2) -
           direction(row + 1, column + 2) * direction(row + 2, column + 1);
  };
  const double determinant =
    direction(0, 0) * cofactor(0, 0) + direction(0, 1) * cofactor(0, 1) + direction(0, 2) * cofactor(0, 2);
  if (!std::isnormal(determinant))
  {
    throw Error("The direction matrix has no inverse.");
  }
  Matrix<double, 3> inverse{};
  for (unsigned int axis = 0; axis < grid.dimension; ++axis)
  {
    for (unsigned int physical = 0; physical < grid.dimension; ++physical)
    {
      inverse[axis][physical] = cofactor(physical, axis) / (determinant * grid.spacing[axis]);
    }
  }
  return inverse;
}

/** Takes x to matrix x + offset. */
struct AffineMap
{
  Matrix<double, 3> matrix = Identity<double, 3>();
  Vec<double, 3>    offset{};
};

/** The kernels' form of a map from the pixels of an image of that size to continuous indices. There is none if it
 * reaches further than FarthestIndex, or is not finite. */
template <typename TReal, unsigned int VDimension>
std::optional<GridMap<TReal, VDimension>>
ToGridMap(const AffineMap & toIndex, const Extent & size, const Matrix<double, 3> & indexPerDisplacement)
{
  using Map = GridMap<TReal, VDimension>;
  // Grids that agree to this, in pixels, differ by the rounding of the sums that made the map.
  constexpr double Rounding = 1e-12;
  const auto       toCoordinate = [](double value) -> typename Map::Coordinate {
    if constexpr (Map::IsFixedPoint)
    {
      return std::llround(std::ldexp(value, Map::FractionBits));
    }
    else
    {
      return value;
    }
  };
  Map map{};
  map.isShift = true;
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    const double first = toIndex.offset[axis];
    double       reach = 0;
    for (unsigned int along = 0; along < VDimension; ++along)
    {
      const double perIndex = toIndex.matrix[axis][along];
      reach += std::abs(perIndex) * static_cast<double>(size[along]);
      map.isShift = map.isShift && std::abs(perIndex - (axis == along ? 1 : 0)) < Rounding;
      map.perIndex[axis][along] = toCoordinate(perIndex);
      map.perDisplacement[axis][along] = static_cast<TReal>(indexPerDisplacement[axis][along]);
    }
    if (!(std::abs(first) + reach <= FarthestIndex))
    {
      return std::nullopt;
    }
    map.isShift = map.isShift && std::abs(first - std::round(first)) < Rounding;
    map.shift[axis] = static_cast<int>(std::round(first));
    map.first[axis] = toCoordinate(first);
  }
  return map;
}

/** Maps the pixels of `fromBox` to positions in `toBox`, both counted from the box's start. */
template <typename TReal, unsigned int VDimension>
GridMap<TReal, VDimension>
MapBetween(const PlacedGrid & from, const Box & fromBox, const PlacedGrid & to, const Box & toBox)
{
  const Matrix<double, 3> inverse = IndexPerDisplacement(to.grid);
  AffineMap               toIndex{ {}, {} };
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    toIndex.offset[axis] = -static_cast<double>(toBox.start[axis]);
    for (unsigned int along = 0; along < VDimension; ++along)
    {
      double & perIndex = toIndex.matrix[axis][along];
      for (unsigned int physical = 0; physical < VDimension; ++physical)
      {
        perIndex += inverse[axis][physical] * from.grid.direction[physical][along] * from.grid.spacing[along];
      }
      toIndex.offset[axis] += inverse[axis][along] * (from.origin[along] - to.origin[along]) +
                              perIndex * static_cast<double>(fromBox.start[along]);
    }
  }
  if (const auto map = ToGridMap<TReal, VDimension>(toIndex, fromBox.size, inverse))
  {
    return *map;
  }
  throw UnavailableError("The images are more than " + std::to_string(FarthestIndex) + " pixels apart.");
}

template <typename TReal, unsigned int VDimension, int VComponents = 1>
Sampler<TReal, VDimension, VComponents>
SamplerOf(const Volume & volume)
{
  return { static_cast<const TReal *>(volume.data), ToPixelIndex<VDimension>(volume.box.size) };
}

template <typename TReal, unsigned int VDimension>
Vec<TReal, VDimension> *
VectorsOf(const Volume & field)
{
  return static_cast<Vec<TReal, VDimension> *>(field.data);
}
} // namespace itk::CudaFeatures::detail

#endif
