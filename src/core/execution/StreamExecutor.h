// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_StreamExecutor_h
#define CudaImageFeatures_src_StreamExecutor_h

#include "CudaImageFeatures/detail/StreamExecutor.h"

namespace itk::CudaFeatures::detail
{
/** RunOnStream for a caller that gets its scratch once it is told the size. */
CudaImageFeatures_EXPORT void
RunOnStream(const std::function<Scratch(std::size_t)> &   provide,
            Stream                                        stream,
            const std::function<void(const Executor &)> & algorithm);
} // namespace itk::CudaFeatures::detail

#endif
