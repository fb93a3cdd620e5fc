// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_QuantileMatching_h
#define CudaImageFeatures_src_QuantileMatching_h

#include "CudaImageFeatures/detail/Executor.h"

// The histogram matching of the Python package. Its quantiles are pixels, and not estimates from bins, so that no
// outlier can blur them.
namespace itk::CudaFeatures::detail
{
/** Maps the source along straight lines that take the quantiles of its finite pixels to those of a reference.
 *
 * Beyond the outermost quantiles, the map has the slope of the line through those two. It changes nothing if either
 * image has one value at all its quantiles. Integers are rounded and saturate. */
struct QuantileMatchingParameters
{
  static constexpr int MostPoints = 1000;

  /** The quantiles are the medians of this many equal shares of the pixels. */
  int points;
  /** Whether the background is kept out of those shares, and gives only its median. It is the lowest quarter of the
   * range of the values, without the thousandth of them at either end. */
  bool separatesBackground;
};

/** Whether the quantiles of each image differ. */
struct QuantileSpread
{
  bool ofSource;
  bool ofReference;
};

/** With a `spread`, which is on the host, this waits for the device. With a `sample`, its quantiles stand for the
 * source's. */
CudaImageFeatures_EXPORT void
Run(const Executor &                   executor,
    const QuantileMatchingParameters & parameters,
    const Volume &                     source,
    const Volume &                     reference,
    const Volume &                     output,
    QuantileSpread *                   spread = nullptr,
    const Volume &                     sample = {});
} // namespace itk::CudaFeatures::detail

#endif
