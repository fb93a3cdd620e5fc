// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_FindMarked_h
#define CudaImageFeatures_detail_FindMarked_h

#include "CudaImageFeatures/detail/Executor.h"

namespace itk::CudaFeatures::detail
{
/** The ascending offsets of the bytes that are not zero, in a volume on the device. */
CudaImageFeatures_EXPORT std::vector<std::int64_t>
                         FindMarkedOnDevice(const Executor & executor, const Volume & marks);
} // namespace itk::CudaFeatures::detail

#endif
