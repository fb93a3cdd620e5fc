// SPDX-License-Identifier: Apache-2.0
#include "factory/Shard.h"

namespace itk::CudaFeatures::detail
{
std::vector<Entry>
EntriesOfIntegers2D()
{
  return EntriesOfShard<false, 2>();
}
} // namespace itk::CudaFeatures::detail
