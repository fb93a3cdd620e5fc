// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Scratch_h
#define CudaImageFeatures_Scratch_h

#include "CudaImageFeatures/detail/StreamExecutor.h"

namespace itk::CudaFeatures
{
/** Returns the bytes of scratch that the launcher of `parameters` needs.
 *
 * `images` are that launcher's inputs and outputs, in its order. Only their types, sizes and components count, so
 * their pointers may be null. No GPU is needed.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument. */
template <typename TParameters, typename... TComponents>
std::size_t
ScratchBytes(const TParameters & parameters, const ImageView<TComponents> &... images)
{
  // Each family declares an overload of detail::Run, which the executor's namespace leads to.
  return detail::MeasureScratch([&](const detail::Executor & executor) {
    Run(executor, parameters, detail::MeasuredArgument(images.size, detail::FormatOf<TParameters>(images))...);
  });
}
} // namespace itk::CudaFeatures

#endif
