// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_HistogramMatching_h
#define CudaImageFeatures_HistogramMatching_h

#include "CudaImageFeatures/Scratch.h"

#include <optional>

namespace itk::CudaFeatures
{
/** HistogramMatchingImageFilter: maps the source along straight lines that take its landmarks to those of a reference.
 *
 * An image's landmarks are its minimum, its threshold, evenly spaced quantiles of the pixels from that threshold on,
 * and its maximum. Pixels are scalars. */
struct HistogramMatchingParameters
{
  /** The quantiles are read from a histogram of this many bins. */
  std::size_t levels = 256;
  /** The number of quantiles. */
  std::size_t matchPoints = 1;
  /** Whether the threshold is the mean. If not, it is the minimum. */
  bool thresholdAtMean = true;
  /** The edges of the bins have the pixels' type, unless this names a real type that holds all of its values. */
  std::optional<ScalarType> measurementType = std::nullopt;
};

namespace detail
{
struct Histogram
{
  /** There is one more edge than there are bins. */
  std::vector<double>        edges;
  std::vector<std::uint64_t> counts;
};

/** What ITK's filter takes and gives on the host, beside its images. */
struct HistogramExchange
{
  /** These stand in for a reference image that is left out. */
  std::vector<double> referenceLandmarks;
  Histogram           source;
  Histogram           reference;
  Histogram           output;
};

/** The output may be a part of the source. With an `exchange`, this waits for the device. */
CudaImageFeatures_EXPORT void
Run(const Executor &                    executor,
    const HistogramMatchingParameters & parameters,
    const Volume &                      source,
    const Volume &                      reference,
    const Volume &                      output,
    HistogramExchange *                 exchange = nullptr);
} // namespace detail

/** Queues the matching on `stream`, over pixels that are on the current device. The reference may have any size.
 * `output` has the size of the source, and may not overlap it. ScratchBytes takes the three images.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TSource, typename TReference, typename TOutput>
void
LaunchHistogramMatching(const HistogramMatchingParameters & parameters,
                        const ImageView<const TSource> &    source,
                        const ImageView<const TReference> & reference,
                        TOutput *                           output,
                        const Scratch &                     scratch,
                        Stream                              stream = nullptr)
{
  const auto from = detail::DeviceArgument(source, "source");
  const auto like = detail::DeviceArgument(reference, "reference");
  const auto to = detail::DeviceArgument<TOutput>({ output, source.size }, "output");
  detail::ValidateApart(from, to);
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, like, to); });
}
} // namespace itk::CudaFeatures

#endif
