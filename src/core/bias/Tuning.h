// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_bias_Tuning_h
#define CudaImageFeatures_src_bias_Tuning_h

namespace itk::CudaFeatures::detail::bias
{
struct Tuning
{
  /** Most kernels give a row one warp of such a block, or less if it is shorter. */
  static constexpr int RowThreads = 256;
  /** A thread that maps a row has this many loads in flight. */
  static constexpr int LoadsInFlight = 4;
  /** A warp sums this many rows for one control point. */
  static constexpr int ContractedRows = 4;

  /** A block of the range or of the histogram takes a run of this many threads' values. */
  static constexpr int RunThreads = 1024;
  static constexpr int ValuesOfAThread = 16;
  static constexpr int RunLength = RunThreads * ValuesOfAThread;
  /** A pixel counts this much in the histogram, which is as fine as the 32 bits of a run's bins allow. */
  static constexpr unsigned int WholePixel = (1U << 31) / RunLength;

  /** One block deconvolves the histogram. The default length of 512 gives each thread one butterfly. */
  static constexpr int DeconvolvingThreads = 256;
};
} // namespace itk::CudaFeatures::detail::bias

#endif
