// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Canny_h
#define CudaImageFeatures_Canny_h

#include "CudaImageFeatures/DiscreteGaussian.h"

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
};

/** The scratch that LaunchCanny needs: two images. */
template <typename TReal, unsigned int VDimension>
std::size_t
ScratchBytes(const CannyParameters<TReal, VDimension> &, const Extent & size)
{
  detail::ValidateSize(size, VDimension, 2, sizeof(TReal));
  return 2 * detail::RoundUp(PixelCount(size) * sizeof(TReal), detail::DeviceAlignment);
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
} // namespace itk::CudaFeatures

#endif
