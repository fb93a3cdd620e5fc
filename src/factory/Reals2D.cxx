// SPDX-License-Identifier: Apache-2.0
#include "factory/Shard.h"

namespace itk::CudaFeatures::detail
{
template std::vector<Entry>
EntriesOfShard<true, 2>();
} // namespace itk::CudaFeatures::detail
