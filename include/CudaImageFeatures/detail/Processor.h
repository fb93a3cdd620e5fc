// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Processor_h
#define CudaImageFeatures_detail_Processor_h

#include "CudaImageFeatures/detail/Executor.h"

namespace itk::CudaFeatures::detail
{
/** Calls a function for each index below a count, in any order and on any threads. */
using ParallelLoop = std::function<void(std::int64_t, const std::function<void(std::int64_t)> &)>;

/** What runs the steps of an algorithm on masks: an executor's GPU, or loops on the CPU over volumes on the host.
 * The steps are the same code on both. */
struct Processor
{
  Processor(const Executor & onDevice)
    : executor(&onDevice)
  {}

  explicit Processor(ParallelLoop onHost)
    : loop(std::move(onHost))
  {}

  const Executor * executor = nullptr;
  ParallelLoop     loop;
};
} // namespace itk::CudaFeatures::detail

#endif
