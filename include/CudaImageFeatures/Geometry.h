// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Geometry_h
#define CudaImageFeatures_Geometry_h

#include "CudaImageFeatures/Types.h"

namespace itk::CudaFeatures
{
/** Pixels along x, y and z, with x fastest in memory. A 2D image has a z size of 1. */
using Extent = Vec<std::int64_t, 3>;

ITK_CUDA_FEATURES_HOST_DEVICE constexpr std::int64_t
PixelCount(const Extent & size)
{
  return size[0] * size[1] * size[2];
}

struct Box
{
  Extent start;
  Extent size;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE constexpr std::int64_t
  End(unsigned int axis) const
  {
    return start[axis] + size[axis];
  }

  /** This box in coordinates that start at `origin`. */
  [[nodiscard]] constexpr Box
  RelativeTo(const Extent & origin) const
  {
    return { { start[0] - origin[0], start[1] - origin[1], start[2] - origin[2] }, size };
  }

  [[nodiscard]] constexpr bool
  Contains(const Box & other) const
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      if (other.start[axis] < start[axis] || other.start[axis] > End(axis) - other.size[axis])
      {
        return false;
      }
    }
    return true;
  }
};

/** How the pixels of a 2D or 3D image lie in space. */
struct Grid
{
  unsigned int      dimension;
  Vec<double, 3>    spacing{ 1, 1, 1 };
  Matrix<double, 3> direction = Identity<double, 3>();
};

/** Pixels with no padding between rows. The components of a pixel are adjacent. */
template <typename TComponent>
struct ImageView
{
  TComponent * data;
  Extent       size;
  int          components = 1;
};

/** Device memory that a launcher may overwrite, aligned as cudaMalloc's is. */
struct Scratch
{
  void *      data;
  std::size_t bytes;
};

enum class BoundaryKind
{
  ZeroFlux,
  Constant,
  Periodic
};

/** What a stencil reads beyond the edge of the image. */
template <typename TComponent>
struct Boundary
{
  BoundaryKind kind = BoundaryKind::ZeroFlux;
  TComponent   constant{};
};

namespace detail
{
template <typename T>
ITK_CUDA_FEATURES_HOST_DEVICE constexpr T
Min(T a, T b)
{
  return b < a ? b : a;
}

template <typename T>
ITK_CUDA_FEATURES_HOST_DEVICE constexpr T
Max(T a, T b)
{
  return a < b ? b : a;
}

template <typename T>
ITK_CUDA_FEATURES_HOST_DEVICE constexpr T
Clamp(T value, T low, T high)
{
  return Min(Max(value, low), high);
}

template <typename T>
ITK_CUDA_FEATURES_HOST_DEVICE constexpr T
DivideUp(T value, T divisor)
{
  return (value + divisor - 1) / divisor;
}

template <typename T>
ITK_CUDA_FEATURES_HOST_DEVICE constexpr T
RoundUp(T value, T multiple)
{
  return DivideUp(value, multiple) * multiple;
}

/** The index inside [0, size) that `index` stands for, or -1 where the boundary's constant applies. */
template <typename TIndex>
ITK_CUDA_FEATURES_HOST_DEVICE constexpr TIndex
ResolveIndex(TIndex index, TIndex size, BoundaryKind kind)
{
  if (kind == BoundaryKind::ZeroFlux)
  {
    return Clamp<TIndex>(index, 0, size - 1);
  }
  if (kind == BoundaryKind::Constant)
  {
    return index < 0 || index >= size ? -1 : index;
  }
  // Loops, since an index is at most a radius outside, and a remainder is slow on a GPU.
  ITK_CUDA_FEATURES_KEEP_LOOP
  while (index < 0)
  {
    index += size;
  }
  ITK_CUDA_FEATURES_KEEP_LOOP
  while (index >= size)
  {
    index -= size;
  }
  return index;
}

/** The offset in pixels of the pixel that (x, y, z) stands for, or -1 where the boundary's constant applies. */
template <typename TIndex>
ITK_CUDA_FEATURES_HOST_DEVICE constexpr std::int64_t
ResolveOffset(const Vec<TIndex, 3> & index, const Vec<TIndex, 3> & size, BoundaryKind kind)
{
  const std::int64_t x = ResolveIndex(index[0], size[0], kind);
  const std::int64_t y = ResolveIndex(index[1], size[1], kind);
  const std::int64_t z = ResolveIndex(index[2], size[2], kind);
  return (x | y | z) < 0 ? -1 : x + size[0] * (y + size[1] * z);
}
} // namespace detail
} // namespace itk::CudaFeatures

#endif
