// SPDX-License-Identifier: Apache-2.0
#include "factory/Shard.h"

namespace itk::CudaFeatures::detail
{
std::vector<Entry>
EntriesOfIntegers3D()
{
  return EntriesOfShard<false, 3>();
}
} // namespace itk::CudaFeatures::detail
