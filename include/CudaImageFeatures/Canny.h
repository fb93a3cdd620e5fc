// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Canny_h
#define CudaImageFeatures_Canny_h

#include "CudaImageFeatures/DiscreteGaussian.h"
#include "CudaImageFeatures/detail/Conversion.h"

namespace itk::CudaFeatures
{
template <typename TReal, unsigned int VDimension>
struct CannyParameters
{
  static_assert(IsReal<TReal>, "CudaImageFeatures supports Canny edges of float and double pixels, as ITK does.");
  static_assert(RequireSupported<TReal, VDimension>::Value);

  /** The smoothing kernel of each axis. */
  std::vector<std::vector<double>> taps;
  TReal                            lowerThreshold{};
  TReal                            upperThreshold{};
  /** With a grid, whose direction holds its frame, derivatives are per unit of its spacing and hold at any intensity.
   * Without, they are ITK's: per pixel, and with 1e-4 added to the squared gradient. */
  std::optional<Grid> grid = std::nullopt;
};

namespace detail
{
CudaImageFeatures_EXPORT std::size_t
                         HysteresisScratchBytes(const Extent & size);
} // namespace detail

/** A short form of ScratchBytes. The scratch holds two images, or a little more if they are tiny or very narrow. */
template <typename TReal, unsigned int VDimension>
std::size_t
ScratchBytes(const CannyParameters<TReal, VDimension> &, const Extent & size)
{
  detail::ValidateSize(size, VDimension, 2, sizeof(TReal));
  return std::max(2 * detail::RoundUp(PixelCount(size) * sizeof(TReal), detail::DeviceAlignment),
                  detail::HysteresisScratchBytes(size));
}

/** Queues CannyEdgeDetectionImageFilter's steps on `stream`, in a number of launches that does not depend on the
 * edges. `edges` receives 0 or 1, and `strength` the gradient's length where it is a local maximum. All buffers are
 * on the current device, and apart. \throws Error for a bad argument or a CUDA failure. */
template <typename TReal, unsigned int VDimension>
void
LaunchCanny(const CannyParameters<TReal, VDimension> & parameters,
            const ImageView<const TReal> &             input,
            TReal *                                    edges,
            TReal *                                    strength,
            const Scratch &                            scratch,
            Stream                                     stream = nullptr);

namespace detail
{
/** The whole image is on the device meanwhile. */
template <typename TReal, unsigned int VDimension>
void
Run(const Executor &                           executor,
    const CannyParameters<TReal, VDimension> & parameters,
    const Volume &                             input,
    const Volume &                             edges,
    const Volume &                             strength)
{
  for (const std::vector<double> & taps : parameters.taps)
  {
    if (taps.size() / 2 > MaximumConvolutionRadius)
    {
      throw UnavailableError("The radius of Canny's smoothing is above " + std::to_string(MaximumConvolutionRadius) +
                             " pixels.");
    }
  }
  const std::size_t scratchBytes = ScratchBytes(parameters, edges.box.size);
  Job               job({ input }, { edges, strength });
  job.canCut = {};
  job.scratchBytes = [scratchBytes](const Extent &) { return scratchBytes; };
  job.compute = [&](const Piece & piece) {
    LaunchCanny(parameters,
                { static_cast<const TReal *>(piece.inputs[0]), piece.region.size },
                static_cast<TReal *>(piece.outputs[0]),
                static_cast<TReal *>(piece.outputs[1]),
                { piece.scratch, scratchBytes },
                piece.stream);
  };
  executor.Run(Converting(job, ScalarTypeOf<TReal>, ScalarTypeOf<TReal>));
}
} // namespace detail
} // namespace itk::CudaFeatures

#endif
