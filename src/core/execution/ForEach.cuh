// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_ForEach_cuh
#define CudaImageFeatures_src_ForEach_cuh

#include "CudaImageFeatures/detail/Launch.cuh"
#include "core/execution/Processing.h"

// A step is a functor over indices, which runs as a kernel on a GPU and as a loop on the CPU.
namespace itk::CudaFeatures::detail
{
inline constexpr int StepThreads = 256;
/** A task on the CPU takes this many indices. */
inline constexpr int IndicesOfATask = 1024;

__device__ __forceinline__ int
ThreadIndex()
{
  return static_cast<int>(blockIdx.x) * StepThreads + static_cast<int>(threadIdx.x);
}

template <typename TStep>
__global__ void
__launch_bounds__(StepThreads) EachIndexKernel(int count, const __grid_constant__ TStep step)
{
  if (const int index = ThreadIndex(); index < count)
  {
    step(index);
  }
}

/** Calls `step(index)` for each index below the count, on the CPU. The indices of one task come in order. */
template <typename TStep>
void
LoopOnHost(const Processor & processor, int count, const TStep & step)
{
  processor.loop(DivideUp(count, IndicesOfATask), [&](std::int64_t task) {
    const int first = static_cast<int>(task) * IndicesOfATask;
    for (int index = first; index < Min(first + IndicesOfATask, count); ++index)
    {
      step(index);
    }
  });
}

/** Queues `kernel` with a thread for each index on a GPU, and calls `onHost` with each index on the CPU. */
template <typename TOnHost, typename... TParameters>
void
Dispatch(const Processor & processor,
         int               count,
         const TOnHost &   onHost,
         void (*kernel)(TParameters...),
         const typename std::decay<TParameters>::type &... arguments)
{
  if (processor.executor != nullptr)
  {
    processor.executor->Queue(
      [&](Stream stream) { LaunchKernel(kernel, DivideUp(count, StepThreads), StepThreads, 0, stream, arguments...); });
    return;
  }
  LoopOnHost(processor, count, onHost);
}

/** Calls `step(index)` for each index below the count, in any order. */
template <typename TStep>
void
ForEach(const Processor & processor, std::int64_t count, const TStep & step)
{
  const int checked = CheckedCount(count, "threads");
  Dispatch(processor, checked, step, EachIndexKernel<TStep>, checked, step);
}
} // namespace itk::CudaFeatures::detail

#endif
