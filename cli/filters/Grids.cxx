// SPDX-License-Identifier: Apache-2.0
#include "filters/Grids.h"

#include "CudaImageFeatures/DiscreteGaussian.h"

namespace cli
{
namespace
{
/** What ITK calls the width of a kernel is its radius. */
unsigned int
RadiusFor(double sigma, double maximumError)
{
  return static_cast<unsigned int>(cuda::DiscreteGaussianTaps(sigma * sigma, maximumError, UINT16_MAX).size() / 2);
}
} // namespace

unsigned int
AxisOf(const Pipeline & pipeline, const Options & options)
{
  const unsigned int axis = options.Count("axis");
  if (const unsigned int axes = pipeline.layout.geometry.SpannedAxes(); axis >= axes)
  {
    throw Failure("--axis " + std::to_string(axis) + " is not an axis of a " + std::to_string(axes) +
                  "D image; they count from 0.");
  }
  return axis;
}

double
SmallestSpacing(const Geometry & geometry, const Options & options)
{
  const Vector3 & spacing = geometry.spacing;
  return options.Has("ignore-spacing") ? 1
                                       : *std::min_element(spacing.begin(), spacing.begin() + geometry.SpannedAxes());
}

void
AssumeRightAngles(const Pipeline & pipeline, const Options & options)
{
  if (pipeline.layout.geometry.IsSheared() && !options.Has("ignore-spacing"))
  {
    Warn("The axes of " + pipeline.name + " are not at right angles, as under a tilted gantry. This filter takes " +
         "them to be; resample the image first for exact values.");
  }
}

void
RequireField(const Layout & layout)
{
  const auto & [geometry, pixel, series] = layout;
  const bool isColour = pixel.kind == PixelKind::Colour;
  if (isColour || (pixel.components != geometry.dimension && pixel.components != geometry.SpannedAxes()))
  {
    throw Failure("A field has one component for each axis, but the input has " + Describe(geometry) + ' ' +
                  (isColour ? "colour pixels" : Describe(pixel)) + '.');
  }
}

Vector3
InPixels(const Vector3 & lengths, const Geometry & geometry, const Options & options, double most)
{
  Vector3 pixels(0, 0, 0);
  for (unsigned int axis = 0; axis < geometry.SpannedAxes(); ++axis)
  {
    const double spacing = options.Has("ignore-spacing") ? 1 : geometry.spacing[axis];
    pixels[axis] = lengths[axis] / spacing;
    if (pixels[axis] > most)
    {
      throw Failure("A sigma of " + Text(lengths[axis]) + " is " + Text(pixels[axis]) + " pixels at a spacing of " +
                    Text(spacing) + ", and the limit is " + Text(most) + ". Sigmas are in the units of the spacing.");
    }
  }
  return pixels;
}

Vector3
WithoutZeros(Vector3 sigmas, const Geometry & geometry)
{
  constexpr double Pixels = 0.02;
  for (unsigned int axis = 0; axis < geometry.SpannedAxes(); ++axis)
  {
    sigmas[axis] = std::max(sigmas[axis], Pixels * geometry.spacing[axis]);
  }
  return sigmas;
}

double
MagnificationOf(const Geometry & geometry)
{
  constexpr double Tiny = 1e-6;
  const double     spacing = SmallestSpacing(geometry, {});
  return spacing < Tiny ? std::ldexp(1.0, -std::ilogb(spacing)) : 1;
}

View
ViewForGaussians(const Pipeline & pipeline, const Vector3 & sigmas, int order)
{
  constexpr std::size_t Shortest = 4;
  const Geometry &      geometry = pipeline.layout.geometry;
  const Vector3         pixels = InPixels(sigmas, geometry, {});
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    if (pixels[axis] > 0 && geometry.size[axis] < Shortest)
    {
      throw Failure("Recursive Gaussians need " + std::to_string(Shortest) +
                    " pixels along each axis, and the input is " + Describe(geometry) + '.');
    }
  }
  const double magnification = MagnificationOf(geometry);
  return { std::pow(magnification, order), magnification };
}

View
ViewForDerivatives(const Pipeline & pipeline, const Options & options, int order)
{
  return ViewForGaussians(pipeline, Vector3(options.Number("sigma")), options.Has("normalize") ? 0 : order);
}

unsigned int
KernelWidthFor(double sigma, double maximumError)
{
  return std::max(RadiusFor(sigma, maximumError), UsualKernelWidth);
}

unsigned int
KernelWidthFor(const Vector3 & sigmas, const Options & options)
{
  const double sigma = sigmas.max_value();
  if (!options.Has("maximum-kernel-width"))
  {
    return KernelWidthFor(sigma, options.Number("maximum-error"));
  }
  const unsigned int width = options.Count("maximum-kernel-width");
  if (const unsigned int needed = RadiusFor(sigma, options.Number("maximum-error")); width < needed)
  {
    Warn("--maximum-kernel-width " + std::to_string(width) + " cuts the Gaussian short: a sigma of " + Text(sigma) +
         " pixels needs " + std::to_string(needed) + '.');
  }
  return width;
}
} // namespace cli
