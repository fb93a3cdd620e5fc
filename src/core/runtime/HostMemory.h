// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_HostMemory_h
#define CudaImageFeatures_src_HostMemory_h

#include "CudaImageFeatures/detail/Memory.h"

namespace itk::CudaFeatures::detail
{
void
UnpinAll() noexcept;
} // namespace itk::CudaFeatures::detail

#endif
