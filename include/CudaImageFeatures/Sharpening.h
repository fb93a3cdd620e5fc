// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Sharpening_h
#define CudaImageFeatures_Sharpening_h

#include "CudaImageFeatures/LaunchFilter.h"

// LaunchFilter runs both of these filters, on scalar pixels.
namespace itk::CudaFeatures
{
/** UnsharpMaskImageFilter: adds `amount` times what the input has beyond `threshold` over its smoothed self. */
struct UnsharpMaskParameters
{
  Grid grid;
  /** The sigmas of the smoothing are in physical units. 0 leaves an axis alone, but at least one must be positive. */
  Vec<double, 3> sigma{ 1, 1, 1 };
  double         amount = 0.5;
  double         threshold = 0;
  /** Whether the result saturates at the ends of the output's type. */
  bool clamp = true;
  /** ITK leaves a pixel as it is where the smoothed image is NaN. With this it becomes NaN. */
  bool propagatesNaN = false;
};

/** LaplacianSharpeningImageFilter: subtracts the Laplacian, scaled to the input's range, and clamps to that range. A
 * constant image stays as it is. */
struct LaplacianSharpeningParameters
{
  Grid grid;
  /** Whether the grid's direction holds the frame of axes that are not at right angles. If not, it is ignored. */
  bool isSheared = false;
  /** The ranges leave NaN out. With this, one NaN makes them unknown, and so the whole result. */
  bool propagatesNaN = false;
};

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor & executor, const UnsharpMaskParameters & parameters, const Volume & input, const Volume & output);

CudaImageFeatures_EXPORT void
Run(const Executor &                      executor,
    const LaplacianSharpeningParameters & parameters,
    const Volume &                        input,
    const Volume &                        output);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
