// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_nifti_PlainFile_h
#define CudaImageFeatures_src_nifti_PlainFile_h

#include "plugin/nifti/Gzip.h"

#include <stdexcept>

namespace itk::CudaFeatures::plugin
{
/** The system does not allow a file in memory. */
struct NoPlainFile : std::runtime_error
{
  using runtime_error::runtime_error;
};

/** Returns what `write` puts under a name that ends in .nii. ITK writes only to such names, so this one is a link to a
 * file in memory. ITK also overlooks a write that falls short, so fewer than `size` bytes are an error. */
Content
CapturePlainFile(std::size_t size, const std::function<void(const char * name)> & write);
} // namespace itk::CudaFeatures::plugin

#endif
