// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_StreamExecutor_h
#define CudaImageFeatures_src_StreamExecutor_h

#include "CudaImageFeatures/detail/StreamExecutor.h"

namespace itk::CudaFeatures::detail
{
/** Does what RunOnStream does without its dry run, for a caller that has measured this very algorithm before. */
CudaImageFeatures_EXPORT void
RunMeasuredOnStream(const Scratch & scratch, Stream stream, const std::function<void(const Executor &)> & algorithm);
} // namespace itk::CudaFeatures::detail

#endif
