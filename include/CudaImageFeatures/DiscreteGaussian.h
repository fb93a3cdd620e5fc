// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_DiscreteGaussian_h
#define CudaImageFeatures_DiscreteGaussian_h

#include "CudaImageFeatures/Convolution.h"
#include "CudaImageFeatures/Scratch.h"

namespace itk::CudaFeatures
{
/** The discrete Gaussian exp(-t) I_n(t) of variance t, in squared pixels, as in DiscreteGaussianImageFilter: out to
 * where it leaves out `maximumError` or has a radius of `maximumKernelWidth`, and scaled to a sum of 1. */
CudaImageFeatures_EXPORT std::vector<double>
DiscreteGaussianTaps(double variance, double maximumError = 0.01, unsigned int maximumKernelWidth = 32);

/** The differences of such taps, per pixel, as in DiscreteGaussianDerivativeImageFilter. As there, odd orders have the
 * sign of a convolution and are applied as a correlation. */
CudaImageFeatures_EXPORT std::vector<double>
                         DerivativeTaps(const std::vector<double> & taps, unsigned int order);

/** A separable convolution, which runs as DiscreteGaussianImageFilter does: from the last axis to the first, with
 * the images in between in the output's type. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct SeparableKernel
{
  static_assert(ConvolutionOperator<TInput, TOutput, VDimension>::Dimension > 0,
                "Instantiates the operator, which checks the types.");

  /** These are the taps of the first axes. There must be at least one axis. */
  std::vector<std::vector<double>> taps;
  Boundary<TInput>                 inputBoundary{};
  /** The passes after the first use this boundary. */
  Boundary<TOutput> laterBoundary{};
  /** Whether float pixels too give ITK's result to the bit. */
  bool bitExact = false;
  /** Whether the taps cancel, as a derivative's do, so that a plain sum of floats would not do. */
  bool cancels = false;
};

/** A short form of ScratchBytes. The scratch holds an image for each pass but the last. */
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

/** LaunchSeparable never cuts an image into pieces, so it needs more scratch than a measurement of Run would find. */
template <typename TInput, typename TOutput, unsigned int VDimension, typename TFrom, typename TTo>
std::size_t
ScratchBytes(const SeparableKernel<TInput, TOutput, VDimension> & kernel,
             const ImageView<TFrom> &                             input,
             const ImageView<TTo> &)
{
  return ScratchBytes(kernel, input.size, input.components);
}

namespace detail
{
template <typename TKernel, unsigned int VDimension, typename TInput, typename TOutput>
void
Convolve(const SeparableKernel<TKernel, TOutput, VDimension> & kernel,
         unsigned int                                          axis,
         const ImageView<const TInput> &                       input,
         TOutput *                                             output,
         Stream                                                stream,
         const Boundary<TInput> &                              boundary,
         const Box &                                           region)
{
  const std::vector<double> & taps = kernel.taps[axis];
  const auto                  launch = [&](const auto & convolution) {
    LaunchStencil(convolution, input, output, stream, boundary, region);
  };
  if constexpr (std::is_same_v<TInput, float> && std::is_same_v<TOutput, float>)
  {
    if (!kernel.bitExact && !kernel.cancels)
    {
      return launch(ConvolutionOperator<float, float, VDimension, float>(axis, taps));
    }
    if (kernel.bitExact && ShortConvolutionOperator<VDimension>::Takes(taps))
    {
      return launch(ShortConvolutionOperator<VDimension>(axis, taps));
    }
  }
  ConvolutionOperator<TInput, TOutput, VDimension> convolution(axis, taps);
  convolution.bitExact = kernel.bitExact;
  launch(convolution);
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
      detail::Convolve(kernel, axis, input, resultOf(axis), stream, kernel.inputBoundary, part);
    }
    else
    {
      const ImageView<const TOutput> previous{ resultOf(axis + 1), size, input.components };
      detail::Convolve(kernel, axis, previous, resultOf(axis), stream, kernel.laterBoundary, part);
    }
    wanted = wanted.RelativeTo(part.start);
    size = part.size;
  }
}

namespace detail
{
template <typename TInput, typename TOutput, unsigned int VDimension>
void
Run(const Executor &                                     executor,
    const SeparableKernel<TInput, TOutput, VDimension> & kernel,
    const Volume &                                       input,
    const Volume &                                       output)
{
  using Widest = std::conditional_t<(sizeof(TInput) > sizeof(TOutput)), TInput, TOutput>;
  using Convolution = ConvolutionOperator<Widest, Widest, VDimension>;
  const int components = input.pixel.components;
  Job       job({ input }, { output });
  for (unsigned int axis = 0; axis < kernel.taps.size(); ++axis)
  {
    const std::vector<double> & taps = kernel.taps[axis];
    if (taps.size() > Convolution::MostTaps || !FitsCurrentDevice(Convolution(axis, taps), components))
    {
      throw UnavailableError("The radius of a discrete Gaussian is above " + std::to_string(MaximumConvolutionRadius) +
                             " pixels, or too large for the GPU's shared memory.");
    }
    job.radius[axis] = static_cast<std::int64_t>(taps.size() / 2);
    job.periodic[axis] = (axis + 1 == kernel.taps.size() ? kernel.inputBoundary.kind : kernel.laterBoundary.kind) ==
                         BoundaryKind::Periodic;
  }
  job.scratchBytes = [&](const Extent & size) { return ScratchBytes(kernel, size, components); };
  job.compute = [&](const Piece & piece) {
    LaunchSeparable(kernel,
                    { static_cast<const TInput *>(piece.inputs[0]), piece.inputBox.size, components },
                    static_cast<TOutput *>(piece.outputs[0]),
                    { piece.scratch, job.scratchBytes(piece.inputBox.size) },
                    piece.stream,
                    piece.RegionInInputs());
  };
  executor.Run(job);
}
} // namespace detail
} // namespace itk::CudaFeatures

#endif
