// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_histogram_Tuning_h
#define CudaImageFeatures_src_histogram_Tuning_h

namespace itk::CudaFeatures::detail
{
struct HistogramTuning
{
  static constexpr int Threads = 512;
  /** A thread has this many loads in flight. */
  static constexpr int Loads = 8;
  /** Each block adds all its bins to the total, so there are few blocks, which go over the image in strides. */
  static constexpr int MostBlocks = 1024;
  /** A block counts up to this many bins in shared memory. */
  static constexpr int MostSharedBins = 8192;
  /** A pass of a selection finds at most this many bits, since one thread then walks over their bins. */
  static constexpr int MostBitsOfADigit = 8;
};
} // namespace itk::CudaFeatures::detail

#endif
