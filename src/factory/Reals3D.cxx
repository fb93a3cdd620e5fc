// SPDX-License-Identifier: Apache-2.0
#include "factory/Shard.h"

namespace itk::CudaFeatures::detail
{
std::vector<Entry>
EntriesOfReals3D()
{
  return EntriesOfShard<true, 3>();
}
} // namespace itk::CudaFeatures::detail
