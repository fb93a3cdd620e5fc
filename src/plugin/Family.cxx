// SPDX-License-Identifier: Apache-2.0
#include "plugin/Exports.h"

// This makes a library of one of the factory's shards, whose function ENTRIES names.
namespace itk::CudaFeatures::plugin
{
const std::vector<detail::Entry> *
itkCudaFeaturesEntries()
{
  static const auto * const entries = Adopt(detail::ENTRIES());
  return entries;
}
} // namespace itk::CudaFeatures::plugin
