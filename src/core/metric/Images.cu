// SPDX-License-Identifier: Apache-2.0
#include "core/metric/Images.h"

#include "CudaImageFeatures/Intensity.h"
#include "core/execution/ForEach.cuh"
#include "core/sampling/Loading.h"

namespace itk::CudaFeatures::detail
{
namespace
{
/** Casts between volumes of one size, of which one is where the processor works. */
void
Convert(const Processor & processor, const Volume & from, const Volume & to)
{
  if (processor.executor != nullptr)
  {
    to.IsOnDevice() ? LoadInto(*processor.executor, from, to)
                    : Run(Portion(*processor.executor, 0), CastParameters{}, from, to);
    return;
  }
  VisitScalarType(from.pixel.type, [&](auto given) {
    VisitScalarType(to.pixel.type, [&](auto wanted) {
      const auto * values = static_cast<const decltype(given) *>(from.data);
      std::copy_n(values, from.Bytes() / sizeof(given), static_cast<decltype(wanted) *>(to.data));
    });
  });
}

struct Repack
{
  float *        packed;
  PaddedVector * padded;
  int            components;
  bool           pads;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    float * values = packed + std::int64_t{ index } * components;
    if (pads)
    {
      Store({ values[0], values[1], components == 3 ? values[2] : 0 }, padded + index);
      return;
    }
    const Vector vector = Load(padded + index);
    values[0] = vector[0];
    values[1] = vector[1];
    values[components - 1] = components == 3 ? vector[2] : vector[1];
  }
};

Matrix<double, 3>
Product(const Matrix<double, 3> & a, const Matrix<double, 3> & b)
{
  Matrix<double, 3> product{};
  for (unsigned int i = 0; i < 27; ++i)
  {
    product[i / 9][i / 3 % 3] += a[i / 9][i % 3] * b[i % 3][i / 3 % 3];
  }
  return product;
}
} // namespace

CentralDifference3D::CentralDifference3D(const Grid & grid)
  : dimension(grid.dimension)
{
  const Matrix<double, 3> inverse = IndexPerDisplacement(grid);
  for (unsigned int axis = 0; axis < dimension; ++axis)
  {
    inverseSpacing[axis] = static_cast<float>(1 / grid.spacing[axis]);
    for (unsigned int along = 0; along < dimension; ++along)
    {
      halfSteps[axis][along] = static_cast<float>(inverse[along][axis] * grid.spacing[axis] / 2);
    }
  }
}

Volume
LoadCopy(const Processor & processor, const Volume & volume, ScalarType type)
{
  Volume copy = Allocate(processor, volume.box, { type, volume.pixel.components });
  Convert(processor, volume, copy);
  return copy;
}

void
LoadVectors(const Processor & processor, const Volume & from, PaddedVector * to)
{
  const Volume packed = LoadCopy(processor, from, ScalarTypeOf<float>);
  ForEach(
    processor, PixelCount(from.box.size), Repack{ static_cast<float *>(packed.data), to, from.pixel.components, true });
}

void
StoreVectors(const Processor & processor, const PaddedVector * from, const Volume & to)
{
  const int    components = to.pixel.components;
  const Volume packed = Allocate(processor, to.box, { ScalarTypeOf<float>, components });
  ForEach(processor,
          PixelCount(to.box.size),
          Repack{ static_cast<float *>(packed.data), const_cast<PaddedVector *>(from), components, false });
  Convert(processor, packed, to);
}

LoadedImage::LoadedImage(const Processor & processor, const MaskedImage & given)
  : MaskedImage(given)
{
  ValidateSampled(image.grid.grid, image.pixels, 1, "image");
  image.pixels = LoadCopy(processor, image.pixels, ScalarTypeOf<float>);
  if (mask.pixels.data != nullptr)
  {
    ValidateSampled(mask.grid.grid, mask.pixels, 1, "mask");
    mask.pixels = LoadCopy(processor, mask.pixels, ScalarTypeOf<std::uint8_t>);
  }
}

Track::Track(const PlacedGrid & grid, const Box & box)
  : ofPixel{ {}, grid.origin }
  , size(box.size)
{
  for (unsigned int axis = 0; axis < grid.grid.dimension; ++axis)
  {
    for (unsigned int along = 0; along < grid.grid.dimension; ++along)
    {
      ofPixel.matrix[axis][along] = grid.grid.direction[axis][along] * grid.grid.spacing[along];
      ofPixel.offset[axis] += ofPixel.matrix[axis][along] * static_cast<double>(box.start[along]);
    }
  }
}

void
Track::Apply(const LinearTransform & step)
{
  Vec<double, 3> centered{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    centered[axis] = ofPixel.offset[axis] - step.center[axis];
  }
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    ofPixel.offset[axis] = Dot(step.matrix[axis], centered) + step.offset[axis];
  }
  ofPixel.matrix = Product(step.matrix, ofPixel.matrix);
  ofDisplacement = Product(step.matrix, ofDisplacement);
}

GridMap<float, 3>
Track::Into(const PlacedGrid & grid, const Box & box) const
{
  Track toIndex = *this;
  toIndex.Apply({ IndexPerDisplacement(grid.grid),
                  Cast<double>(Extent{ -box.start[0], -box.start[1], -box.start[2] }),
                  grid.origin });
  if (const auto map = ToGridMap<float, 3>(toIndex.ofPixel, size, toIndex.ofDisplacement))
  {
    return *map;
  }
  throw UnavailableError("A transform leads more than " + std::to_string(FarthestIndex) +
                         " pixels away, or is not finite.");
}
} // namespace itk::CudaFeatures::detail
