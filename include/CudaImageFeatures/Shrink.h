// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Shrink_h
#define CudaImageFeatures_Shrink_h

#include "CudaImageFeatures/Scratch.h"

// Both filters take pixels of any listed type and any number of components, and need no scratch.
namespace itk::CudaFeatures
{
/** ShrinkImageFilter: the output's pixel i is the input's pixel `factors` x i + `offset`. */
struct ShrinkParameters
{
  Extent factors{ 1, 1, 1 };
  Extent offset{};
};

/** BinShrinkImageFilter: the output's pixel i is the mean of a box of `factors` pixels, from `factors` x i on. */
struct BinShrinkParameters
{
  Extent factors{ 1, 1, 1 };
  /** Whether an integer output takes the nearest value, with halves rounded up. If not, the mean is truncated. */
  bool rounds = true;
};

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor & executor, const ShrinkParameters & parameters, const Volume & input, const Volume & output);

CudaImageFeatures_EXPORT void
Run(const Executor & executor, const BinShrinkParameters & parameters, const Volume & input, const Volume & output);
} // namespace detail

/** Queues either filter on `stream`, over pixels that are on the current device. The input must hold all the pixels
 * that the output's size asks for, and the two may not overlap.
 * \throws Error for a bad argument or a CUDA failure. */
template <typename TParameters, typename TInput, typename TOutput>
void
LaunchShrink(const TParameters &             parameters,
             const ImageView<const TInput> & input,
             const ImageView<TOutput> &      output,
             Stream                          stream = nullptr)
{
  const auto from = detail::DeviceArgument(input, "input");
  const auto to = detail::DeviceArgument(output, "output");
  detail::ValidateApart(from, to);
  detail::RunOnStream({}, stream, [&](const auto & executor) { Run(executor, parameters, from, to); });
}
} // namespace itk::CudaFeatures

#endif
