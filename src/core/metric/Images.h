// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_metric_Images_h
#define CudaImageFeatures_src_metric_Images_h

#include "CudaImageFeatures/Metric.h"
#include "core/execution/Processing.h"
#include "core/sampling/Placement.h"

// Images and fields as the metrics and SyN read them: in float, and in 3D, where a 2D image has one slice.
namespace itk::CudaFeatures::detail
{
using Index = PixelIndex<3>;
using Spot = Position<float, 3>;
using Vector = Vec<float, 3>;
using Scalars = Sampler<float, 3>;

/** The padding lets one instruction load a vector. */
struct alignas(16) PaddedVector
{
  Vector vector;
};

ITK_CUDA_FEATURES_HOST_DEVICE Vector
Scaled(const Vector & vector, float factor)
{
  return { vector[0] * factor, vector[1] * factor, vector[2] * factor };
}

/** Returns a + b x factor. */
ITK_CUDA_FEATURES_HOST_DEVICE Vector
Added(const Vector & a, const Vector & b, float factor = 1)
{
  return { a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor };
}

ITK_CUDA_FEATURES_HOST_DEVICE Vector
Weighted(const Vector & a, const Vector & weights)
{
  return { a[0] * weights[0], a[1] * weights[1], a[2] * weights[2] };
}

ITK_CUDA_FEATURES_HOST_DEVICE Index
IndexAt(int offset, const Index & size)
{
  const auto row = static_cast<unsigned int>(offset) / size[0];
  const auto z = row / size[1];
  return { static_cast<int>(offset - row * size[0]), static_cast<int>(row - z * size[1]), static_cast<int>(z) };
}

ITK_CUDA_FEATURES_HOST_DEVICE float
ValueInside(const Scalars & image, const Spot & spot)
{
  const Sample<float> sample = image.InterpolateInside(spot);
  return sample.nearest + sample.change;
}

/** Loads a padded vector whole, which a compiler would not do for three of its four floats. */
ITK_CUDA_FEATURES_HOST_DEVICE Vector
Load(const PaddedVector * from)
{
#ifdef __CUDA_ARCH__
  const float4 whole = *reinterpret_cast<const float4 *>(from);
  return { whole.x, whole.y, whole.z };
#else
  return from->vector;
#endif
}

ITK_CUDA_FEATURES_HOST_DEVICE void
Store(const Vector & vector, PaddedVector * to)
{
#ifdef __CUDA_ARCH__
  *reinterpret_cast<float4 *>(to) = { vector[0], vector[1], vector[2], 0 };
#else
  to->vector = vector;
#endif
}

struct Vectors
{
  PaddedVector * pixels;
  Index          size;

  /** Interpolates linearly, and gives 0 more than half a pixel outside. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vector
  At(const Spot & spot) const
  {
    const Sampler<float, 3, 4> sampler{ pixels->vector.values, size };
    if (!sampler.Contains(spot))
    {
      return {};
    }
    const auto cell = sampler.CellAt(spot);
    Vector     corners[8];
    ITK_CUDA_FEATURES_UNROLL
    for (int corner = 0; corner < 8; ++corner)
    {
      corners[corner] = Load(reinterpret_cast<const PaddedVector *>(cell.nearest + cell.OffsetOf(corner)));
    }
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (int pair = 0; pair < 4 >> axis; ++pair)
      {
        const Vector change = Added(corners[2 * pair + 1], corners[2 * pair], -1);
        corners[pair] = Added(corners[2 * pair], change, std::fabs(spot.fraction[axis]));
      }
    }
    return corners[0];
  }
};

/** A mask, or all of space if it has no pixels. */
struct Region
{
  const std::uint8_t * pixels;
  Index                size;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  Contains(const Spot & spot) const
  {
    return Scalars{ nullptr, size }.Contains(spot) && pixels[OffsetOf(spot.nearest, size)] != 0;
  }
};

/** ITK's gradient at a point: for each axis of space, the difference of two values half a spacing to either side. */
struct CentralDifference3D
{
  explicit CentralDifference3D(const Grid & grid);

  /** The change of the index for half a spacing along each axis of space. */
  Matrix<float, 3> halfSteps{};
  Vector           inverseSpacing{};
  unsigned int     dimension;

  /** A component is 0 unless `isDefined(axis, before, after)`. */
  template <typename TIsDefined>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vector
  At(const Scalars & image, const Spot & spot, const TIsDefined & isDefined) const
  {
    Vector gradient{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const Spot before = spot.Moved(halfSteps[axis], -1);
      const Spot after = spot.Moved(halfSteps[axis]);
      if (axis < dimension && isDefined(axis, before, after))
      {
        const Sample<float> low = image.Interpolate(before);
        const Sample<float> high = image.Interpolate(after);
        gradient[axis] = (high.nearest - low.nearest + (high.change - low.change)) * inverseSpacing[axis];
      }
    }
    return gradient;
  }
};

// These copy volumes from the host or the device to where the processor works, and back.

[[nodiscard]] Volume
LoadCopy(const Processor & processor, const Volume & volume, ScalarType type);

void
LoadVectors(const Processor & processor, const Volume & from, PaddedVector * to);

void
StoreVectors(const Processor & processor, const PaddedVector * from, const Volume & to);

/** An image and its mask, where the processor works. */
struct LoadedImage : MaskedImage
{
  LoadedImage(const Processor & processor, const MaskedImage & given);

  [[nodiscard]] Scalars
  Values() const
  {
    return SamplerOf<float, 3>(image.pixels);
  }

  [[nodiscard]] Region
  Mask() const
  {
    return { static_cast<const std::uint8_t *>(mask.pixels.data), ToPixelIndex<3>(mask.pixels.box.size) };
  }
};

/** Points are a pixel of some grid and a small displacement. This follows both through linear steps. */
struct Track
{
  /** Starts at the pixels of `box`, counted from its start. */
  Track(const PlacedGrid & grid, const Box & box);

  /** The physical point of a pixel, and what has become of a displacement. */
  AffineMap         ofPixel;
  Matrix<double, 3> ofDisplacement = Identity<double, 3>();
  Extent            size;

  void
  Apply(const LinearTransform & step);

  /** \throws UnavailableError if the points are very far from the volume, or are not finite. */
  [[nodiscard]] GridMap<float, 3>
  Into(const PlacedGrid & grid, const Box & box) const;
};
} // namespace itk::CudaFeatures::detail

#endif
