// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_PlainIntensity_h
#define CudaImageFeatures_src_PlainIntensity_h

#include "CudaImageFeatures/Intensity.h"

// Two of the pointwise filters without ITK's special cases.
namespace itk::CudaFeatures::detail
{
/** Takes an image for constant only if its extremes are equal. ITK does so for any whose range is under 1e-8. */
struct PlainRescaleParameters
{
  RescaleIntensityParameters range;
};

/** Overflows to infinity, where ITK gives the largest finite value. The output must be real. */
struct PlainShiftScaleParameters
{
  ShiftScaleParameters map;
};

void
Run(const Executor & executor, const PlainRescaleParameters & parameters, const Volume & input, const Volume & output);

void
Run(const Executor &                  executor,
    const PlainShiftScaleParameters & parameters,
    const Volume &                    input,
    const Volume &                    output);
} // namespace itk::CudaFeatures::detail

#endif
