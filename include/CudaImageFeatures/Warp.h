// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Warp_h
#define CudaImageFeatures_Warp_h

#include "CudaImageFeatures/PlacedGrid.h"
#include "CudaImageFeatures/Scratch.h"

// A displacement field has a component for each axis, in physical units along the physical axes.
namespace itk::CudaFeatures
{
/** As in ITK's WarpImageFilter, the output at a point p is the input at p + field(p). Pixels are scalars. */
struct WarpParameters
{
  enum class Interpolation
  {
    Linear,
    NearestNeighbor
  };

  PlacedGrid input;
  PlacedGrid output = input;
  /** For a field that does not lie on the output's pixels. It is interpolated, and repeats its edge. */
  std::optional<PlacedGrid> field = std::nullopt;
  Interpolation             interpolation = Interpolation::Linear;
  /** For points that are not finite, or lie more than half a pixel outside the input. */
  double edgePaddingValue = 0;
  /** Whether an integer output takes the nearest value. ITK truncates. */
  bool rounds = false;
  /** Whether a displacement that is NaN gives NaN, and not the padding. It needs an output of float or double. */
  bool propagatesNaN = false;
};

namespace detail
{
/** The whole input is on the device meanwhile. */
CudaImageFeatures_EXPORT void
Run(const Executor &       executor,
    const WarpParameters & parameters,
    const Volume &         input,
    const Volume &         field,
    const Volume &         output);
} // namespace detail

/** A short form of ScratchBytes. Float pixels and a float field on the output's grid need no scratch. */
template <typename TInput, typename TField, typename TOutput>
std::size_t
WarpScratchBytes(const WarpParameters & parameters,
                 const Extent &         inputSize,
                 const Extent &         fieldSize,
                 const Extent &         outputSize)
{
  const auto components = static_cast<int>(parameters.output.grid.dimension);
  return ScratchBytes(parameters,
                      ImageView<TInput>{ nullptr, inputSize },
                      ImageView<TField>{ nullptr, fieldSize, components },
                      ImageView<TOutput>{ nullptr, outputSize });
}

/** Queues a warp on `stream`, over pixels that are on the current device. `output` may not overlap the others.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TInput, typename TField, typename TOutput>
void
LaunchWarp(const WarpParameters &          parameters,
           const ImageView<const TInput> & input,
           const ImageView<const TField> & field,
           const ImageView<TOutput> &      output,
           const Scratch &                 scratch = {},
           Stream                          stream = nullptr)
{
  const auto from = detail::DeviceArgument(input, "input");
  const auto by = detail::DeviceArgument(field, "field");
  const auto to = detail::DeviceArgument(output, "output");
  detail::ValidateApart(from, to);
  detail::ValidateApart(by, to);
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, by, to); });
}
} // namespace itk::CudaFeatures

#endif
