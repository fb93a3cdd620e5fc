// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_Claim_cuh
#define CudaImageFeatures_src_statistics_Claim_cuh

// A place in a block's cache goes for good to the first key that asks for it. Its word in shared memory starts as 0.
namespace itk::CudaFeatures::detail
{
/** Returns whether the place belongs to `key`, which is not negative. */
__device__ __forceinline__ bool
Claim(unsigned int & word, int key)
{
  const unsigned int own = key + 1;
  const unsigned int seen = static_cast<volatile unsigned int &>(word);
  const unsigned int before = seen == 0 ? atomicCAS(&word, 0, own) : seen;
  return before == own || before == 0;
}

/** Returns -1 if no key has asked. */
__device__ __forceinline__ int
HolderOf(unsigned int word)
{
  return static_cast<int>(word) - 1;
}
} // namespace itk::CudaFeatures::detail

#endif
