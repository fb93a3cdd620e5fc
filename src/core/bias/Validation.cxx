// SPDX-License-Identifier: Apache-2.0
#include "core/bias/FieldEstimate.h"

namespace itk::CudaFeatures::detail
{
namespace bias
{
namespace
{
/** Within this length, a float finds a pixel's place on the spline to a fraction of a pixel. */
constexpr std::int64_t MostPixelsOfAnAxis = 1 << 20;
/** The kernels count rows and control points in an int. */
constexpr std::int64_t MostRowsOrPoints = 1 << 30;

void
ValidateCompanion(const Volume & volume, const Volume & input, const char * name)
{
  if (volume.data == nullptr)
  {
    return;
  }
  ValidateComponents(volume, 1, name);
  if (!(volume.box.size == input.box.size))
  {
    throw Error(std::string("The ") + name + " must have the size of the input.");
  }
}
} // namespace

void
ValidateLattice(const BSplineLatticeParameters & parameters,
                const Extent &                   points,
                const Extent &                   pixels,
                int                              components)
{
  Extent larger{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    const unsigned int order = parameters.order[axis];
    const bool         isLeftOut = points[axis] == 1 && pixels[axis] == 1;
    if (!isLeftOut && (order == 0 || points[axis] <= order))
    {
      throw Error("The spline's order must be positive and below the number of control points, but axis " +
                  std::to_string(axis) + " has the order " + std::to_string(order) + " and " +
                  std::to_string(points[axis]) + " points.");
    }
    if (!isLeftOut && order > MostLatticeOrder)
    {
      throw UnavailableError("The spline's order is above " + std::to_string(MostLatticeOrder) + '.');
    }
    larger[axis] = Max(points[axis], pixels[axis]);
    if (larger[axis] * components > MostPixelsOfAnAxis)
    {
      throw UnavailableError("An axis of the image or of its lattice has more than 2^20 values.");
    }
  }
  if (Max(larger[1] * larger[2], PixelCount(points) * components) > MostRowsOrPoints)
  {
    throw UnavailableError("The image has more than 2^30 rows, or its lattice more than 2^30 values.");
  }
}

Extent
LatticeSizeAt(const N4Parameters & parameters, const Extent & pixels, std::size_t level)
{
  Extent points = Cast<std::int64_t>(parameters.controlPoints);
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    // A size that is refused stops growing, and so cannot overflow.
    for (std::size_t i = 0; i < level && points[axis] > parameters.splineOrder && points[axis] <= MostRowsOrPoints; ++i)
    {
      points[axis] += points[axis] - parameters.splineOrder;
    }
    points[axis] = pixels[axis] == 1 ? 1 : points[axis];
  }
  return points;
}

void
ValidateN4(const N4Parameters & parameters, const N4Volumes & volumes)
{
  const Extent & size = volumes.input.box.size;
  ValidateComponents(volumes.input, 1, "input");
  ValidateCompanion(volumes.mask, volumes.input, "mask");
  ValidateCompanion(volumes.confidence, volumes.input, "confidence image");
  ValidateCompanion(volumes.output, volumes.input, "output");
  ValidateCompanion(volumes.field, volumes.input, "field");
  if (volumes.field.data != nullptr && volumes.field.pixel.type != ScalarTypeOf<float>)
  {
    throw Error("The field must hold floats.");
  }
  if (parameters.iterations.empty())
  {
    throw Error("N4 needs at least one level.");
  }
  if (parameters.histogramBins < 2)
  {
    throw Error("N4 needs at least two histogram bins.");
  }
  if (!(parameters.fullWidthAtHalfMaximum > 0 && parameters.wienerNoise > 0))
  {
    throw Error("The field's full width at half maximum and the Wiener filter's noise must be positive.");
  }
  if (parameters.dropsBackground && !parameters.physical)
  {
    throw Error("dropsBackground needs physical.");
  }
  const Extent samples = parameters.samples.value_or(size);
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    if (samples[axis] > size[axis] || samples[axis] < Min<std::int64_t>(size[axis], 2))
    {
      throw Error("Axis " + std::to_string(axis) + " needs from 2 samples to one for each pixel, not " +
                  std::to_string(samples[axis]) + '.');
    }
  }
  const Extent points = LatticeSizeAt(parameters, size, parameters.iterations.size() - 1);
  ValidateLattice(SplineOf(parameters), points, size, 1);
  if (points[0] * Max(points[1], samples[1]) * Max(points[2], samples[2]) > MostRowsOrPoints)
  {
    throw UnavailableError("The rows of the image have more than 2^30 control points.");
  }
  if (parameters.histogramBins > MostN4Bins)
  {
    throw UnavailableError("The histogram has more than " + std::to_string(MostN4Bins) + " bins.");
  }
}
} // namespace bias

void
ValidateN4Range(const Vec<double, 2> & range)
{
  const auto [least, greatest] = range.values;
  if (least > greatest)
  {
    throw Error("No pixel is left to estimate the bias field from: the mask is empty, or holds no usable pixel.");
  }
  if (least == greatest)
  {
    throw Error("The image is constant within the mask, so there is no bias field to estimate.");
  }
}
} // namespace itk::CudaFeatures::detail
