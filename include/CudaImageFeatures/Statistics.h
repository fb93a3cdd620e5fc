// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Statistics_h
#define CudaImageFeatures_Statistics_h

#include "CudaImageFeatures/Scratch.h"
#include "CudaImageFeatures/detail/Validation.h"

#include <cmath>

namespace itk::CudaFeatures
{
/** StatisticsImageFilter and MinimumMaximumImageFilter, on scalars of any listed type and on 64-bit integers. */
struct StatisticsParameters
{
  /** If set, the sums are left at 0, which saves the second of two passes. */
  bool onlyExtremes = false;
};

/** What is known of some pixels. The sums are made in integers and rounded at the end, so they are the same on every
 * run, and an offset costs the variance nothing. Real pixels count in steps of 2^-62 of their greatest magnitude. */
struct PixelStatistics
{
  std::uint64_t count = 0;
  /** The extremes leave NaN out, so they keep these values if there is nothing else. */
  double minimum = HUGE_VAL;
  double maximum = -HUGE_VAL;
  /** These are exact for pixels that are integers. Cast them to the pixels' type. */
  std::int64_t integerMinimum = 0;
  std::int64_t integerMaximum = 0;
  /** NaN and infinity reach the sums as they would in any addition. */
  double sum = 0;
  double sumOfSquares = 0;
  /** The sum of the squared differences from the mean. */
  double squaredDeviations = 0;
  bool   hasNaN = false;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Mean() const
  {
    return sum / static_cast<double>(count);
  }

  /** This divides by one less than the count, as ITK does. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE double
  Variance() const
  {
    return squaredDeviations / (static_cast<double>(count) - 1);
  }
};

template <>
inline constexpr bool TakesWideLabels<StatisticsParameters> = true;

namespace detail
{
/** `result` is on the device. It may be left out while the scratch is measured. */
CudaImageFeatures_EXPORT void
Run(const Executor &             executor,
    const StatisticsParameters & parameters,
    const Volume &               input,
    PixelStatistics *            result = nullptr);

/** Returns the statistics of a region of `input`. This waits for the device. */
CudaImageFeatures_EXPORT PixelStatistics
FindStatistics(const Executor &             executor,
               const StatisticsParameters & parameters,
               const Volume &               input,
               const Box &                  region);

/** Adds the count and the sums of further pixels to `total`, and widens its real extremes. */
CudaImageFeatures_EXPORT void
Merge(PixelStatistics & total, const PixelStatistics & further);
} // namespace detail

/** Queues the measurement on `stream`, over pixels and a result that are on the current device. ScratchBytes takes the
 * image. \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TInput>
void
LaunchStatistics(const StatisticsParameters &    parameters,
                 const ImageView<const TInput> & input,
                 PixelStatistics *               result,
                 const Scratch &                 scratch,
                 Stream                          stream = nullptr)
{
  const auto from = detail::DeviceArgumentOf<StatisticsParameters>(input, "input");
  detail::ValidatePointer(result, alignof(PixelStatistics), "result");
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, result); });
}
} // namespace itk::CudaFeatures

#endif
