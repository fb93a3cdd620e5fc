// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_nifti_Gzip_h
#define CudaImageFeatures_src_nifti_Gzip_h

#include <functional>
#include <string_view>

namespace itk::CudaFeatures::plugin
{
/** Bytes that need not lie in one place. */
struct Content
{
  std::size_t size;
  /** Several threads call this at once. A range starts and ends at a multiple of 16, or ends at `size`. */
  std::function<void(std::size_t start, std::size_t end, char * to)> copy;
};

/** Hands one ordinary gzip stream to `append`, part after part. Its bytes do not depend on the number of threads, and
 * it is about as long as zlib makes it by default. The content must not be empty. */
void
Gzip(const Content & content, unsigned int mostThreads, const std::function<void(std::string_view)> & append);
} // namespace itk::CudaFeatures::plugin

#endif
