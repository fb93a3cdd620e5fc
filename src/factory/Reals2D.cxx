// SPDX-License-Identifier: Apache-2.0
#include "factory/Shard.h"

namespace itk::CudaFeatures::detail
{
std::vector<Entry>
EntriesOfReals2D()
{
  return EntriesOfShard<true, 2>();
}
} // namespace itk::CudaFeatures::detail
