// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Sharpening_h
#define CudaImageFeatures_Sharpening_h

#include "CudaImageFeatures/LaunchFilter.h"

// For LaunchFilter. Both take scalar pixels.
namespace itk::CudaFeatures
{
/** UnsharpMaskImageFilter: adds `amount` times what the input has beyond `threshold` over its smoothed self. */
struct UnsharpMaskParameters
{
  Grid grid;
  /** Of a recursive Gaussian, in physical units. */
  Vec<double, 3> sigma{ 1, 1, 1 };
  double         amount = 0.5;
  double         threshold = 0;
  /** Whether the result saturates at the ends of the output's type. */
  bool clamp = true;
};

/** LaplacianSharpeningImageFilter: subtracts the Laplacian, scaled to the input's range, and clamps to that range. A
 * constant image stays as it is. */
struct LaplacianSharpeningParameters
{
  Grid grid;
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
