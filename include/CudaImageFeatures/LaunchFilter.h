// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_LaunchFilter_h
#define CudaImageFeatures_LaunchFilter_h

#include "CudaImageFeatures/Scratch.h"

// One launcher for the filters that a struct named ...Parameters describes. They take any of the listed types, unless
// that struct says otherwise.
namespace itk::CudaFeatures
{
/** The components of an output pixel. Filters that change their number overload this. */
template <typename TParameters>
int
OutputComponents(const TParameters &, int inputComponents)
{
  return inputComponents;
}

/** A short form of ScratchBytes, which works out the components of the output. */
template <typename TInput, typename TOutput, typename TParameters>
std::size_t
FilterScratchBytes(const TParameters & parameters, const Extent & size, int components = 1)
{
  return ScratchBytes(parameters,
                      ImageView<TInput>{ nullptr, size, components },
                      ImageView<TOutput>{ nullptr, size, OutputComponents(parameters, components) });
}

/** Queues a filter on `stream`, over pixels that are on the current device. `output` may not overlap the input.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TParameters, typename TInput, typename TOutput>
void
LaunchFilter(const TParameters &             parameters,
             const ImageView<const TInput> & input,
             TOutput *                       output,
             const Scratch &                 scratch = {},
             Stream                          stream = nullptr)
{
  const auto from = detail::DeviceArgumentOf<TParameters>(input, "input");
  const auto to = detail::DeviceArgumentOf<TParameters, TOutput>(
    { output, input.size, OutputComponents(parameters, input.components) }, "output");
  detail::ValidateApart(from, to);
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, to); });
}
} // namespace itk::CudaFeatures

#endif
