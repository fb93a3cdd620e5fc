// SPDX-License-Identifier: Apache-2.0
#include "plugin/Exports.h"
#include "plugin/nifti/ParallelNiftiImageIO.h"

// The writer is a family of its own, so only a program that has ITK's NIfTI library ever loads it.
namespace itk::CudaFeatures::plugin
{
const std::vector<detail::Entry> *
itkCudaFeaturesEntries()
{
  static const auto * const entries = [] {
    detail::Entry entry{};
    entry.original = &typeid(NiftiImageIO);
    entry.replacement = &typeid(ParallelNiftiImageIO);
    entry.newOverride = []() -> LightObject::Pointer { return ParallelNiftiImageIO::New(); };
    return new std::vector{ entry };
  }();
  return entries;
}
} // namespace itk::CudaFeatures::plugin
