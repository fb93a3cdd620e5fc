// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Grids_h
#define CudaImageFeatures_cli_Grids_h

#include "filters/Pipeline.h"

// What the commands ask of an image's grid, and how they adapt to it.
namespace cli
{
/** The option --axis, which must be one of the image's. */
unsigned int
AxisOf(const Pipeline & pipeline, const Options & options);

/** Over the axes that the image spans; 1 with --ignore-spacing. */
double
SmallestSpacing(const Geometry & geometry, const Options & options);

/** Warns if the grid is sheared. */
void
AssumeRightAngles(const Pipeline & pipeline, const Options & options);

/** Throws unless the pixels are vectors with one component for each axis. */
void
RequireField(const Layout & layout);

/** Lengths along each axis, in pixels unless the spacing is ignored. Throws if one is above `most`. */
Vector3
InPixels(const Vector3 & lengths, const Geometry & geometry, const Options & options, double most = 4096);

/** For filters that take no sigma of 0: one so small that it leaves its axis alone just the same. */
Vector3
WithoutZeros(Vector3 sigmas, const Geometry & geometry);

/** A power of two that lifts a spacing in metres over the 1e-8 below which ITK refuses it, and otherwise 1. */
double
MagnificationOf(const Geometry & geometry);

/** Checks that recursive Gaussians can run along the axes whose sigma is not 0, and returns the view that gives
 * derivatives of that order in the image's own units. Sigmas are then to be multiplied by its magnification. */
View
ViewForGaussians(const Pipeline & pipeline, const Vector3 & sigmas, int order = 0);

/** ITK's default, which is also fixed inside its edge detectors. */
inline constexpr unsigned int UsualKernelWidth = 32;

/** A width at which ITK does not cut a discrete Gaussian short. The sigma is in pixels. */
unsigned int
KernelWidthFor(double sigma, double maximumError);

/** That of --maximum-error, or else --maximum-kernel-width, with a warning if that is too small. */
unsigned int
KernelWidthFor(const Vector3 & sigmas, const Options & options);

/** A filter of recursive Gaussians with the options --sigma, --normalize and --approximate. */
template <typename TFilter>
TFilter &
AppendGaussian(Pipeline &                         pipeline,
               const itk::SmartPointer<TFilter> & filter,
               const Options &                    options,
               const View &                       view,
               PixelKind                          kind = PixelKind::Scalar)
{
  filter->SetSigma(options.Number("sigma") * view.magnification);
  filter->SetNormalizeAcrossScale(options.Has("normalize"));
  filter->SetApproximate(options.Has("approximate"));
  return pipeline.Append(filter, view, kind);
}

/** For those, where all axes are filtered. */
View
ViewForDerivatives(const Pipeline & pipeline, const Options & options, int order);
} // namespace cli

#endif
