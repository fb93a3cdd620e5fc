// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_ImageGeometry_h
#define itkCudaFeatures_detail_ImageGeometry_h

#include "CudaImageFeatures/Geometry.h"
#include "itkImageBase.h"

// The geometry of ITK's images, in the types of the core.
namespace itk::CudaFeatures::detail
{
template <unsigned int VDimension>
Box
BoxOf(const ImageRegion<VDimension> & region)
{
  Box box{ {}, { 1, 1, 1 } };
  for (unsigned int axis = 0; axis < Min(VDimension, 3U); ++axis)
  {
    box.start[axis] = region.GetIndex(axis);
    box.size[axis] = static_cast<std::int64_t>(region.GetSize(axis));
  }
  return box;
}

/** The spacing, or ones when it is not to be used. */
template <unsigned int VDimension>
Vec<double, VDimension>
SpacingOf(const ImageBase<VDimension> & image, bool use = true)
{
  Vec<double, VDimension> spacing{};
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    spacing[axis] = use ? image.GetSpacing()[axis] : 1.0;
  }
  return spacing;
}

/** ITK's derivative weight for an axis, rounded as its vector filters round it. */
template <typename TReal, unsigned int VDimension>
TReal
InverseSpacingOf(const ImageBase<VDimension> & image, unsigned int axis)
{
  return static_cast<TReal>(1.0 / static_cast<TReal>(image.GetSpacing()[axis]));
}

/** The direction, or the identity when it is not to be used. */
template <unsigned int VDimension>
Matrix<double, VDimension>
DirectionOf(const ImageBase<VDimension> & image, bool use = true)
{
  Matrix<double, VDimension> direction = Identity<double, VDimension>();
  for (unsigned int i = 0; use && i < VDimension * VDimension; ++i)
  {
    direction[i / VDimension][i % VDimension] = image.GetDirection()(i / VDimension, i % VDimension);
  }
  return direction;
}

template <unsigned int VDimension>
Grid
GridOf(const ImageBase<VDimension> & image, bool useSpacing = true, bool useDirection = false)
{
  Grid       grid{ VDimension };
  const auto direction = DirectionOf(image, useDirection);
  std::copy_n(SpacingOf(image, useSpacing).values, VDimension, grid.spacing.values);
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    std::copy_n(direction[axis].values, VDimension, grid.direction[axis].values);
  }
  return grid;
}

/** Converts one of ITK's arrays that has a value for each axis. In 2D the third is zero. */
template <typename T, typename TArray>
Vec<T, 3>
PerAxis(const TArray & array)
{
  Vec<T, 3> values{};
  std::transform(array.begin(), array.end(), values.values, [](auto value) { return static_cast<T>(value); });
  return values;
}
} // namespace itk::CudaFeatures::detail

#endif
