// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Otsu_h
#define CudaImageFeatures_Otsu_h

#include "CudaImageFeatures/LaunchFilter.h"
#include "CudaImageFeatures/PixelSet.h"
#include "CudaImageFeatures/detail/Validation.h"

namespace itk::CudaFeatures
{
/** Otsu's threshold of the finite pixels, for LaunchFilter. The input is a scalar of any listed type.
 *
 * A value v falls into the bin ceil(v / w). The width w is the least power of 2 for which the pixels span no more bins
 * than the limits below, but no less than the step of the pixels' type at their greatest magnitude. So integers that
 * span up to 65536 values are exact. The threshold is the upper edge of the first bin that maximises
 * (s0 n1 - s1 n0)^2 / (n0 n1), where n counts the pixels up to that bin or beyond it, and s sums their bins from the
 * lowest on. It is the pixels' value if they have only one, and NaN if there are none. */
struct OtsuParameters
{
  static constexpr int MostBinsOfIntegers = 65536;
  static constexpr int MostBinsOfReals = 8192;

  /** The output has this where the input exceeds the threshold. */
  PixelValue foreground = 1;
  /** It has this elsewhere, also for NaN and outside a mask. */
  PixelValue background = 0;
  /** Only the pixels where a mask has one of these values count. */
  PixelSet insideMask = PixelSet::AllBut(0);
};

template <>
inline constexpr bool TakesWideLabels<OtsuParameters> = true;

namespace detail
{
/** `threshold` is one double, on the host or the device. It may be left out, and so may `output` and `mask`. */
CudaImageFeatures_EXPORT void
Run(const Executor &       executor,
    const OtsuParameters & parameters,
    const Volume &         input,
    const Volume &         output,
    const Volume &         mask = {},
    const Volume &         threshold = {});

/** How ITK's filters threshold by a histogram. The host chooses the bins and the threshold, and the device waits. */
struct HistogramThresholdParameters
{
  /** Whether `edgesFor` needs the extremes of the finite pixels. The least exceeds the greatest if there are none. */
  bool needsExtremes;
  /** Returns one more edge than there are bins. */
  std::function<std::vector<double>(double least, double greatest)> edgesFor;
  std::function<double(const std::vector<std::uint64_t> & counts)>  thresholdFor;
  /** The output has this for finite pixels up to the threshold. */
  PixelValue inside;
  PixelValue outside;
  /** Only the pixels where a mask has this value are counted. */
  PixelValue maskValue;
  /** Whether the output is 0 where the mask is 0. */
  bool masksOutput;
};

/** `mask` may be left out, and the output may be a part of the input. */
CudaImageFeatures_EXPORT void
Run(const Executor &                     executor,
    const HistogramThresholdParameters & parameters,
    const Volume &                       input,
    const Volume &                       output,
    const Volume &                       mask);
} // namespace detail

/** The same as LaunchFilter, but within a mask of the input's size, and `*threshold` on the device receives the
 * threshold. Pass `{}` to leave `mask` or `output` out. The scratch is that of LaunchFilter. */
template <typename TInput, typename TOutput = std::uint8_t, typename TMask = std::uint8_t>
void
LaunchOtsu(const OtsuParameters &          parameters,
           const ImageView<const TInput> & input,
           const TMask *                   mask,
           TOutput *                       output,
           double *                        threshold,
           const Scratch &                 scratch,
           Stream                          stream = nullptr)
{
  const auto optional = [&input](auto * pixels, const char * name) {
    using View = ImageView<std::remove_pointer_t<decltype(pixels)>>;
    return pixels ? detail::DeviceArgumentOf<OtsuParameters>(View{ pixels, input.size }, name) : detail::Volume{};
  };
  const auto from = detail::DeviceArgument(input, "input");
  const auto within = optional(mask, "mask");
  const auto to = optional(output, "output");
  const auto number = detail::DeviceArgument<double>({ threshold, { 1, 1, 1 } }, "threshold");
  detail::ValidateApart(from, to);
  detail::RunOnStream(
    scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, to, within, number); });
}
} // namespace itk::CudaFeatures

#endif
