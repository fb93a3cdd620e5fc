// SPDX-License-Identifier: Apache-2.0
#include "plugin/Exports.h"

// This makes a library of one of the factory's shards, which IS_REAL and DIMENSION name.
namespace itk::CudaFeatures::plugin
{
const std::vector<detail::Entry> *
itkCudaFeaturesEntries()
{
  static const auto * const entries = Adopt(detail::EntriesOfShard<IS_REAL, DIMENSION>());
  return entries;
}
} // namespace itk::CudaFeatures::plugin
