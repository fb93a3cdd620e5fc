// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Labels_h
#define CudaImageFeatures_Labels_h

#include "CudaImageFeatures/LaunchFilter.h"
#include "CudaImageFeatures/Statistics.h"

#include <optional>

// Tables with a row for each label of an image, 0 included, in the order of the labels. Labels are any integers of up
// to 64 bits. A table gives them as std::int64_t, which a cast turns back into the image's type.
//
// The scratch cannot depend on the pixels, so `mostLabels` says for how many different labels it has room.
namespace itk::CudaFeatures
{
inline constexpr std::uint64_t DefaultMostLabels = 65536;

/** RelabelComponentImageFilter, for LaunchFilter: numbers the objects, which are all labels but 0, from 1 on.
 * The output has integers. It is all 0 if they cannot number the objects, or if there are more than `mostLabels`. */
struct RelabelParameters
{
  /** Objects of fewer pixels become 0. */
  std::uint64_t leastSize = 0;
  /** Whether larger objects come first. Otherwise, and among those of one size, the labels keep their order. */
  bool          sortsBySize = true;
  std::uint64_t mostLabels = DefaultMostLabels;
};

struct RelabelCounts
{
  /** The input's labels, 0 included. Past `mostLabels`, this is only some greater number, and the others are 0. */
  std::uint32_t labels;
  std::uint32_t originalObjects;
  std::uint32_t objects;
};

/** LabelStatisticsImageFilter. The intensities are scalars of any listed type, or 64-bit integers. */
struct LabelStatisticsParameters
{
  std::uint64_t mostLabels = DefaultMostLabels;
};

/** The least and the greatest index along each axis. Indices count from the image's first pixel. */
struct IndexBounds
{
  Vec<std::int32_t, 3> first;
  Vec<std::int32_t, 3> last;
};

struct LabelRow
{
  std::int64_t label;
  IndexBounds  bounds;
  /** Divided by the count, these give the centroid. */
  Vec<std::uint64_t, 3> indexSums;
  /** Without an image of intensities, only the count is set. */
  PixelStatistics pixels;
};

template <>
inline constexpr bool TakesWideLabels<RelabelParameters> = true;
template <>
inline constexpr bool TakesWideLabels<LabelStatisticsParameters> = true;

namespace detail
{
// These two never wait. Their results are on the device, and may be left out while the scratch is measured.

CudaImageFeatures_EXPORT void
Run(const Executor &          executor,
    const RelabelParameters & parameters,
    const Volume &            input,
    const Volume &            output,
    RelabelCounts *           counts = nullptr);

CudaImageFeatures_EXPORT void
Run(const Executor &                  executor,
    const LabelStatisticsParameters & parameters,
    const Volume &                    labels,
    const Volume &                    intensities = {},
    LabelRow *                        rows = nullptr,
    std::uint32_t *                   count = nullptr);

// The rest wait for the device, with either executor. Where there are more than `mostLabels` labels, they write nothing
// and return nothing.

struct RelabeledObjects
{
  std::uint64_t originalCount;
  /** The pixels of the output's labels, from label 1 on. */
  std::vector<std::uint32_t> sizes;
};

/** The output may be the input, or a part of it. \throws Error if the output's type cannot number the objects. */
CudaImageFeatures_EXPORT std::optional<RelabeledObjects>
Relabel(const Executor & executor, const RelabelParameters & parameters, const Volume & input, const Volume & output);

/** Looks only at `region`, from whose start the indices count. `intensities` may be left out. */
CudaImageFeatures_EXPORT std::optional<std::vector<LabelRow>>
                         MeasureLabels(const Executor &                  executor,
                                       const LabelStatisticsParameters & parameters,
                                       const Volume &                    labels,
                                       const Volume &                    intensities,
                                       const Box &                       region);

/** Returns a histogram for each of the `labelCount` labels that MeasureLabels has found, one after the other. There is
 * one more edge than there are bins. Pixels outside the edges are left out, and so is NaN. */
CudaImageFeatures_EXPORT std::vector<std::uint64_t>
                         CountInLabels(const Executor &            executor,
                                       const std::vector<double> & edges,
                                       std::size_t                 labelCount,
                                       const Volume &              labels,
                                       const Volume &              intensities,
                                       const Box &                 region);

struct OverlapParameters
{
  std::uint64_t mostLabels = DefaultMostLabels;
};

struct OverlapRow
{
  std::int64_t label;
  /** These hold the label's pixels in both images. */
  IndexBounds   bounds;
  std::uint64_t inFirst;
  std::uint64_t inSecond;
  std::uint64_t inBoth;
};

/** Returns a row for each label of either image. They have one size, and their types may differ. */
CudaImageFeatures_EXPORT std::optional<std::vector<OverlapRow>>
                         CompareLabels(const Executor &          executor,
                                       const OverlapParameters & parameters,
                                       const Volume &            first,
                                       const Volume &            second);

/** Calls `attempt` with the parameters, and with room for ever more labels, until it returns a result. */
template <typename TParameters, typename TAttempt>
auto
WithRoomForLabels(TParameters parameters, const TAttempt & attempt)
{
  constexpr std::uint64_t Growth = 16;
  for (;; parameters.mostLabels *= Growth)
  {
    if (auto result = attempt(parameters))
    {
      return *std::move(result);
    }
  }
}
} // namespace detail

/** The same as LaunchFilter, but `*counts`, on the device, also tells what was found. */
template <typename TInput, typename TOutput>
void
LaunchRelabel(const RelabelParameters &       parameters,
              const ImageView<const TInput> & input,
              TOutput *                       output,
              RelabelCounts *                 counts,
              const Scratch &                 scratch,
              Stream                          stream = nullptr)
{
  const auto from = detail::DeviceArgumentOf<RelabelParameters>(input, "input");
  const auto to = detail::DeviceArgumentOf<RelabelParameters, TOutput>({ output, input.size }, "output");
  detail::ValidateApart(from, to);
  detail::ValidatePointer(counts, alignof(RelabelCounts), "counts");
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, to, counts); });
}

/** Queues the measurement on `stream`, over pixels and results that are on the current device.
 *
 * `intensities` has the size of `labels`, or is `{}`. `rows` has room for `mostLabels`. `*count` receives the number of
 * labels; if that is greater, the rows mean nothing. ScratchBytes takes the labels, and then any intensities.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TLabel, typename TIntensity = float>
void
LaunchLabelStatistics(const LabelStatisticsParameters & parameters,
                      const ImageView<const TLabel> &   labels,
                      const TIntensity *                intensities,
                      LabelRow *                        rows,
                      std::uint32_t *                   count,
                      const Scratch &                   scratch,
                      Stream                            stream = nullptr)
{
  const auto from = detail::DeviceArgumentOf<LabelStatisticsParameters>(labels, "labels");
  const auto values = intensities ? detail::DeviceArgumentOf<LabelStatisticsParameters, const TIntensity>(
                                      { intensities, labels.size }, "intensities")
                                  : detail::Volume{};
  detail::ValidatePointer(rows, alignof(LabelRow), "rows");
  detail::ValidatePointer(count, alignof(std::uint32_t), "count");
  detail::RunOnStream(
    scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, values, rows, count); });
}
} // namespace itk::CudaFeatures

#endif
