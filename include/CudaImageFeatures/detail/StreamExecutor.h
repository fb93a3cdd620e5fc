// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_StreamExecutor_h
#define CudaImageFeatures_detail_StreamExecutor_h

#include "CudaImageFeatures/detail/Executor.h"

// How the launchers run an algorithm: on the caller's stream and in the caller's scratch, with no transfer and no wait.
namespace itk::CudaFeatures::detail
{
/** A launcher's argument. `name` is for the message if the pointer or the size is bad. */
CudaImageFeatures_EXPORT Volume
DeviceArgument(const void * data, const Extent & size, const PixelFormat & pixel, const char * name);

/** The same for ScratchBytes, which has no pointers. */
CudaImageFeatures_EXPORT Volume
MeasuredArgument(const Extent & size, const PixelFormat & pixel);

/** Goes through the algorithm without running a kernel or touching CUDA. */
CudaImageFeatures_EXPORT std::size_t
                         MeasureScratch(const std::function<void(const Executor &)> & algorithm);

/** Queues nothing unless the arguments and the scratch hold for the whole algorithm. */
CudaImageFeatures_EXPORT void
RunOnStream(const Scratch & scratch, Stream stream, const std::function<void(const Executor &)> & algorithm);
} // namespace itk::CudaFeatures::detail

#endif
