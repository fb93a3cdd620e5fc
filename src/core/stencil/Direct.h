// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Direct_h
#define CudaImageFeatures_src_Direct_h

#include "CudaImageFeatures/Error.h"
#include "CudaImageFeatures/Geometry.h"

// For operators that the tile does not suit: they have a radius or a number of components that only the call knows,
// read a second image, or ask where they are. A thread computes one pixel, and reads through the cache.
//
// Such an operator has the types InputType and OutputType, a Radius(), and
//
//     void operator()(const DirectNeighborhood<InputType> & at, OutputType * components) const;
namespace itk::CudaFeatures::detail
{
/** The pixels around one, with zero flux at the edges. A 2D image is one plane, so its differences along z are 0. */
template <typename TComponent>
struct DirectNeighborhood
{
  Vec<const TComponent *, 2> images;
  Vec<int, 3>                size;
  int                        components;
  /** The index in the whole image of the first pixel of `images`. */
  Extent      origin;
  Vec<int, 3> center;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              Position(unsigned int axis) const
  {
    return origin[axis] + center[axis];
  }

  /** Returns the start of a row. A loop along x indexes it with Column. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE const TComponent *
  Row(int dy, int dz, unsigned int image = 0) const
  {
    const std::int64_t row = Nearest(1, dy) + std::int64_t{ size[1] } * Nearest(2, dz);
    return images[image] + row * size[0] * components;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Column(int dx) const
  {
    return Nearest(0, dx);
  }

  /** The first component of a pixel. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE const TComponent *
  Pixel(int dx, int dy, int dz, unsigned int image = 0) const
  {
    return Row(dy, dz, image) + std::int64_t{ Column(dx) } * components;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TComponent
  Component(int component, int dx, int dy, int dz = 0) const
  {
    return Pixel(dx, dy, dz)[component];
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TComponent
  Along(unsigned int axis, int step, int component = 0) const
  {
    return Component(component, axis == 0 ? step : 0, axis == 1 ? step : 0, axis == 2 ? step : 0);
  }

private:
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Nearest(unsigned int axis, int step) const
  {
    return step == 0 ? center[axis] : Clamp(center[axis] + step, 0, size[axis] - 1);
  }
};

/** A component of the pixel that is `a` steps along axis `i` and `b` along another, `j`, in any neighbourhood. */
template <typename TNeighborhood>
ITK_CUDA_FEATURES_HOST_DEVICE auto
Diagonal(const TNeighborhood & at, unsigned int i, int a, unsigned int j, int b, int component = 0)
{
  const auto step = [&](unsigned int axis) { return axis == i ? a : axis == j ? b : 0; };
  return at.Component(component, step(0), step(1), step(2));
}

/** The derivative along both of two axes, per pixel. */
template <typename TNeighborhood>
ITK_CUDA_FEATURES_HOST_DEVICE auto
MixedDifference(const TNeighborhood & at, unsigned int i, unsigned int j)
{
  const auto across = [&](int a) { return Diagonal(at, i, a, j, 1) - Diagonal(at, i, a, j, -1); };
  return (across(1) - across(-1)) / 4;
}

/** This limit lets coordinates and offsets together fit an int. */
inline constexpr std::int64_t LongestDirectAxis = 1'000'000'000;

inline void
RequireShortAxes(const Extent & size, const Extent & radius)
{
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    if (Max(size[axis], radius[axis]) > LongestDirectAxis)
    {
      throw UnavailableError("An axis or a radius is longer than " + std::to_string(LongestDirectAxis) + " pixels.");
    }
  }
}
} // namespace itk::CudaFeatures::detail

#endif
