// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Components_h
#define CudaImageFeatures_Components_h

#include "CudaImageFeatures/LaunchFilter.h"
#include "CudaImageFeatures/PixelSet.h"
#include "CudaImageFeatures/detail/Processor.h"

// LaunchFilter runs these on scalars of any listed type, and on 64-bit integers, in a number of launches that does not
// depend on the pixels. The whole image is on the device meanwhile, with under 3 bytes a pixel of scratch.
// `fullyConnected` says whether pixels touch at edges and corners too, and not only at faces.
namespace itk::CudaFeatures
{
/** ConnectedComponentImageFilter: numbers the parts of a mask, in the order of their first pixels in memory.
 * The labels count from 0 and skip the background. They wrap around if the output's integers do not hold them. */
struct ConnectedComponentParameters
{
  bool       fullyConnected = false;
  PixelValue background = 0;
  PixelSet   inside = PixelSet::AllBut(0);
  /** Where a second image masks the input, only pixels with one of these values in it count. */
  PixelSet insideMask = PixelSet::AllBut(0);
};

/** BinaryFillholeImageFilter: adds to a mask all parts of the rest that do not reach the image's border. */
struct FillHolesParameters
{
  /** A 3D image of one slice is all border. */
  unsigned int dimension;
  MaskValues   values{};
  /** This applies to the holes. */
  bool fullyConnected = false;
};

/** ConnectedThresholdImageFilter: the parts of a mask that hold a seed. Seeds outside the image are ignored. */
struct ConnectedThresholdParameters
{
  MaskValues          values{};
  std::vector<Extent> seeds;
  bool                fullyConnected = false;
};

/** RegionalMaximaImageFilter and RegionalMinimaImageFilter: marks the plateaus whose neighbours are all lower, or all
 * higher. A single pixel is a plateau too. */
struct RegionalExtremaParameters
{
  bool       minima = false;
  bool       fullyConnected = false;
  PixelValue foreground = 1;
  PixelValue background = 0;
  /** Whether an image of one value is marked. */
  bool flatIsExtremum = true;
  /** If set, neither NaN nor a plateau that touches NaN is marked. ITK marks NaN, and the infinity at the far end. */
  bool propagatesNaN = false;
};

template <>
inline constexpr bool TakesWideLabels<ConnectedComponentParameters> = true;
template <>
inline constexpr bool TakesWideLabels<FillHolesParameters> = true;
template <>
inline constexpr bool TakesWideLabels<ConnectedThresholdParameters> = true;
template <>
inline constexpr bool TakesWideLabels<RegionalExtremaParameters> = true;

namespace detail
{
/** Pixels outside `mask` are background too. `count` is one std::uint32_t, on the host or the device, that receives
 * the number of components. Both may be left out. */
CudaImageFeatures_EXPORT void
Run(const Processor &                    processor,
    const ConnectedComponentParameters & parameters,
    const Volume &                       input,
    const Volume &                       output,
    const Volume &                       mask = {},
    const Volume &                       count = {});

CudaImageFeatures_EXPORT void
Run(const Processor & processor, const FillHolesParameters & parameters, const Volume & input, const Volume & output);

CudaImageFeatures_EXPORT void
Run(const Processor &                    processor,
    const ConnectedThresholdParameters & parameters,
    const Volume &                       input,
    const Volume &                       output);

CudaImageFeatures_EXPORT void
Run(const Processor &                 processor,
    const RegionalExtremaParameters & parameters,
    const Volume &                    input,
    const Volume &                    output);
} // namespace detail

/** The same as LaunchFilter, but `*count`, on the device, also receives the number of components. */
template <typename TInput, typename TOutput>
void
LaunchConnectedComponents(const ConnectedComponentParameters & parameters,
                          const ImageView<const TInput> &      input,
                          TOutput *                            output,
                          std::uint32_t *                      count,
                          const Scratch &                      scratch,
                          Stream                               stream = nullptr)
{
  const auto from = detail::DeviceArgumentOf<ConnectedComponentParameters>(input, "input");
  const auto to = detail::DeviceArgumentOf<ConnectedComponentParameters, TOutput>({ output, input.size }, "output");
  const auto number = detail::DeviceArgument<std::uint32_t>({ count, { 1, 1, 1 } }, "count");
  detail::ValidateApart(from, to);
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, to, {}, number); });
}
} // namespace itk::CudaFeatures

#endif
