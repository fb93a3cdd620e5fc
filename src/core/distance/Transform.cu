// SPDX-License-Identifier: Apache-2.0
#include "core/distance/Transform.h"

#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/distance/Envelope.h"
#include "core/masks/Loops.cuh"
#include "core/masks/Masks.h"

namespace itk::CudaFeatures::detail
{
namespace
{
struct FindSitesInRow
{
  Bits       target;
  SiteWord * sites;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    const int    own = index % target.rowWords;
    const Word * row = target.words + (index - own);
    int          left = own - 1;
    int          right = own + 1;
    while (left >= 0 && row[left] == 0)
    {
      --left;
    }
    while (right < target.rowWords && row[right] == 0)
    {
      ++right;
    }
    sites[index] = { row[own],
                     left < 0 ? -1 : left * WordBits + HighestBit(row[left]),
                     right == target.rowWords ? -1 : right * WordBits + LowestBit(row[right]) };
  }
};

/** The positions of all three axes follow each other in one table, which spares the passes their doubles. */
template <typename TReal>
struct TabulatePositions
{
  TReal *        positions;
  Point          size;
  Vec<double, 3> units;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(int index) const
  {
    const int y = index - size[0];
    const int z = y - size[1];
    positions[index] = static_cast<TReal>(y < 0 ? index * units[0] : z < 0 ? y * units[1] : z * units[2]);
  }
};

template <typename TReal, typename TSource>
void
RunPass(const Processor &     processor,
        const TSource &       source,
        const Axis<TReal> &   axis,
        const Volume &        output,
        const Finish<TReal> & finish)
{
  const int         lines = CheckedCount(PixelCount(output.box.size) / axis.length, "lines");
  const Array<Word> stacks(processor, std::int64_t{ lines } * DivideUp(axis.length, WordBits));
  ForEach(processor,
          lines,
          EnvelopePass<TReal, TSource>{ source, axis, stacks.Get(), lines, { output, output.box }, finish });
}

template <typename TReal>
void
FindDistancesIn(const Processor &             processor,
                const DistanceMapParameters & parameters,
                const Mask &                  target,
                const Mask *                  inside,
                const Volume &                output)
{
  const Bits &         bits = target.bits;
  const Point &        size = bits.size;
  const Vec<double, 3> ones{ 1, 1, 1 };
  const Vec<double, 3> units = parameters.exact ? ones : parameters.spacing;
  const Vec<double, 3> scales = parameters.exact ? parameters.spacing : ones;
  const Array<TReal>   positions(processor, size[0] + size[1] + size[2]);
  ForEach(processor, size[0] + size[1] + size[2], TabulatePositions<TReal>{ positions.Get(), size, units });
  const auto along = [&](unsigned int axis) {
    const int earlier = Point{ 0, size[0], size[0] + size[1] }[axis];
    return Axis<TReal>{
      size[axis], static_cast<TReal>(units[axis]), static_cast<TReal>(scales[axis]), positions.Get() + earlier
    };
  };
  const Array<SiteWord> sites(processor, bits.Words());
  ForEach(processor, bits.Words(), FindSitesInRow{ bits, sites.Get() });

  const AlongRows<TReal> rows{ sites.Get(), bits, along(0) };
  const Finish<TReal>    finish{
    !parameters.squared, inside != nullptr ? inside->bits : Bits{}, parameters.insideIsPositive, parameters.exact
  };
  if (size[2] == 1)
  {
    RunPass(processor, rows, along(1), output, finish);
    return;
  }
  const Volume squares = Allocate(processor, output.box, output.pixel);
  RunPass(processor, rows, along(1), squares, {});
  RunPass(processor, WithinSlices<TReal>{ { squares, squares.box }, bits }, along(2), output, finish);
}
} // namespace

void
FindDistances(const Processor &             processor,
              const DistanceMapParameters & parameters,
              const Mask &                  target,
              const Mask *                  inside,
              const Volume &                output)
{
  VisitReal(output.pixel.type == ScalarTypeOf<double>,
            [&](auto zero) { FindDistancesIn<decltype(zero)>(processor, parameters, target, inside, output); });
}

void
ValidateDistances(const Vec<double, 3> & spacing, const Extent & size)
{
  // Floats hold every index up to here, and the cubes of lengths within this range.
  constexpr std::int64_t MostPixels = 1 << 24;
  constexpr double       LeastSpacing = 1e-12;
  constexpr double       MostLength = 1e12;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    ValidateSpacing(spacing[axis], axis);
    if (size[axis] > MostPixels || spacing[axis] < LeastSpacing ||
        spacing[axis] * static_cast<double>(size[axis]) > MostLength)
    {
      throw UnavailableError(
        "Distances need at most 2^24 pixels along an axis, a spacing of at least 1e-12 and a length "
        "of at most 1e12. Axis " +
        std::to_string(axis) + " is past that.");
    }
  }
}

void
Run(const Processor & processor, const DistanceMapParameters & parameters, const Volume & input, const Volume & output)
{
  if (!IsRealType(output.pixel.type))
  {
    throw Error("A distance map needs an output of float or double.");
  }
  ValidateDistances(parameters.spacing, output.box.size);
  const PixelSet values =
    parameters.target == DistanceTo::Outside ? ComplementOf(parameters.inside) : parameters.inside;
  RunWhole(processor, { input }, output, [&](const Processor & on, const auto & from, const Volume & to) {
    const Mask mask = FindValues(on, from[0], to.box, values);
    const bool isSigned = parameters.target == DistanceTo::Contour;
    FindDistances(on, parameters, isSigned ? FindContour(on, mask, true) : mask, isSigned ? &mask : nullptr, to);
  });
}
} // namespace itk::CudaFeatures::detail
