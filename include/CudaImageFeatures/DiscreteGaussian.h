// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_DiscreteGaussian_h
#define CudaImageFeatures_DiscreteGaussian_h

#include "CudaImageFeatures/Convolution.h"
#include "CudaImageFeatures/detail/Memory.h"

namespace itk::CudaFeatures
{
/** A separable convolution, which runs as DiscreteGaussianImageFilter does: from the last axis to the first, with
 * the images in between in the output's type. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct SeparableKernel
{
  static_assert(ConvolutionOperator<TInput, TOutput, VDimension>::Dimension > 0,
                "Instantiates the operator, which checks the types.");

  /** For the first axes, at least one. */
  std::vector<std::vector<double>> taps;
  Boundary<TInput>                 inputBoundary{};
  /** For the passes after the first. */
  Boundary<TOutput> laterBoundary{};
  /** Whether float pixels too are summed in double, which gives ITK's result to the bit. */
  bool bitExact = false;
};

/** The scratch that LaunchSeparable needs. */
template <typename TInput, typename TOutput, unsigned int VDimension>
std::size_t
ScratchBytes(const SeparableKernel<TInput, TOutput, VDimension> & kernel, const Extent & size, int components = 1)
{
  detail::ValidateSize(size, VDimension, components, sizeof(TOutput));
  if (kernel.taps.empty() || kernel.taps.size() > VDimension)
  {
    throw Error("A separable kernel needs taps for at least one axis, and at most for all.");
  }
  return (kernel.taps.size() - 1) *
         detail::RoundUp(PixelCount(size) * components * sizeof(TOutput), detail::DeviceAlignment);
}

namespace detail
{
template <unsigned int VDimension, typename TInput, typename TOutput>
void
Convolve(unsigned int                    axis,
         const std::vector<double> &     taps,
         bool                            bitExact,
         const ImageView<const TInput> & input,
         TOutput *                       output,
         Stream                          stream,
         const Boundary<TInput> &        boundary,
         const Box &                     region)
{
  if constexpr (std::is_same_v<TInput, float> && std::is_same_v<TOutput, float>)
  {
    if (!bitExact)
    {
      LaunchStencil(
        ConvolutionOperator<float, float, VDimension, float>(axis, taps), input, output, stream, boundary, region);
      return;
    }
  }
  LaunchStencil(ConvolutionOperator<TInput, TOutput, VDimension>(axis, taps), input, output, stream, boundary, region);
}
} // namespace detail

/** Queues the passes of `kernel` on `stream`. The other arguments are as for LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
void
LaunchSeparable(const SeparableKernel<TInput, TOutput, VDimension> & kernel,
                const ImageView<const TInput> &                      input,
                TOutput *                                            output,
                const Scratch &                                      scratch,
                Stream                                               stream = nullptr,
                const std::optional<Box> &                           region = std::nullopt)
{
  const std::size_t bytes = ScratchBytes(kernel, input.size, input.components);
  detail::ValidateScratch(scratch, bytes);
  const auto last = static_cast<unsigned int>(kernel.taps.size()) - 1;
  const auto resultOf = [&](unsigned int axis) {
    return axis == 0 ? output
                     : reinterpret_cast<TOutput *>(static_cast<char *>(scratch.data) + (axis - 1) * bytes / last);
  };
  // Each pass crops its own axis to the region, and keeps the halo of the axes that are still to come.
  Box    wanted = region.value_or(Box{ {}, input.size });
  Extent size = input.size;
  for (unsigned int axis = last + 1; axis-- > 0;)
  {
    Box part = wanted;
    for (unsigned int inner = 0; inner < axis; ++inner)
    {
      part.start[inner] = 0;
      part.size[inner] = size[inner];
    }
    if (axis == last)
    {
      detail::Convolve<VDimension>(
        axis, kernel.taps[axis], kernel.bitExact, input, resultOf(axis), stream, kernel.inputBoundary, part);
    }
    else
    {
      const ImageView<const TOutput> previous{ resultOf(axis + 1), size, input.components };
      detail::Convolve<VDimension>(
        axis, kernel.taps[axis], kernel.bitExact, previous, resultOf(axis), stream, kernel.laterBoundary, part);
    }
    wanted = wanted.RelativeTo(part.start);
    size = part.size;
  }
}
} // namespace itk::CudaFeatures

#endif
