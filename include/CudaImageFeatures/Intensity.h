// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Intensity_h
#define CudaImageFeatures_Intensity_h

#include "CudaImageFeatures/LaunchFilter.h"

// The pointwise filters, for LaunchFilter. Each gives the result of the ITK filter that it is named after, for each
// component of a pixel. Integer outputs truncate.
namespace itk::CudaFeatures
{
struct CastParameters
{};

struct SigmoidParameters
{
  double alpha = 1;
  double beta = 0;
  double outputMinimum = 0;
  double outputMaximum = 1;
};

/** Maps the input's extremes to these. */
struct RescaleIntensityParameters
{
  double outputMinimum = 0;
  double outputMaximum = 1;
};

struct IntensityWindowingParameters
{
  double windowMinimum;
  double windowMaximum;
  double outputMinimum = 0;
  double outputMaximum = 1;
};

/** (x + shift) x scale, saturating at the ends of the output's type. */
struct ShiftScaleParameters
{
  double shift = 0;
  double scale = 1;
};

struct ClampParameters
{
  double lowerBound;
  double upperBound;
};

/** The thresholds count as inside, and NaN as outside. */
struct BinaryThresholdParameters
{
  double lowerThreshold;
  double upperThreshold;
  double insideValue = 1;
  double outsideValue = 0;
};

/** The length of each pixel. */
struct VectorMagnitudeParameters
{};

inline int
OutputComponents(const VectorMagnitudeParameters &, int)
{
  return 1;
}

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor & executor, const CastParameters & parameters, const Volume & input, const Volume & output);

CudaImageFeatures_EXPORT void
Run(const Executor & executor, const SigmoidParameters & parameters, const Volume & input, const Volume & output);

CudaImageFeatures_EXPORT void
Run(const Executor &                     executor,
    const IntensityWindowingParameters & parameters,
    const Volume &                       input,
    const Volume &                       output);

CudaImageFeatures_EXPORT void
Run(const Executor & executor, const ClampParameters & parameters, const Volume & input, const Volume & output);

CudaImageFeatures_EXPORT void
Run(const Executor &                  executor,
    const BinaryThresholdParameters & parameters,
    const Volume &                    input,
    const Volume &                    output);

CudaImageFeatures_EXPORT void
Run(const Executor &                  executor,
    const VectorMagnitudeParameters & parameters,
    const Volume &                    input,
    const Volume &                    output);

struct RescaleFindings
{
  double inputMinimum;
  double inputMaximum;
  double scale;
  double shift;
};

struct SaturationCounts
{
  unsigned long long underflows;
  unsigned long long overflows;
};

// These two fill their last argument, which is on the host, if there is one.

CudaImageFeatures_EXPORT void
Run(const Executor &                   executor,
    const RescaleIntensityParameters & parameters,
    const Volume &                     input,
    const Volume &                     output,
    RescaleFindings *                  findings = nullptr);

CudaImageFeatures_EXPORT void
Run(const Executor &             executor,
    const ShiftScaleParameters & parameters,
    const Volume &               input,
    const Volume &               output,
    SaturationCounts *           counts = nullptr);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
