// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_resampling_Tuning_h
#define CudaImageFeatures_src_resampling_Tuning_h

#include "CudaImageFeatures/Types.h"

namespace itk::CudaFeatures::detail
{
struct ResamplingTuning
{
  static constexpr int Threads = 256;
  /** A warp takes two short rows, which touch fewer cache lines and banks of a turned image than other shapes do. */
  static constexpr int BlockWidth = 16;
  static constexpr int BlockDepth = 4;
  /** A thread's pixels lie along x, a block's width apart. */
  static constexpr int PixelsOfAThread = 32;
  /** The linear interpolation of floats waits for its loads, so it gives up registers to have this many blocks at once.
   * Older GPUs would spill for that, so 0 leaves the choice to the compiler. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
  static constexpr int BlocksOfLinear = 0;
#else
  static constexpr int BlocksOfLinear = 6;
#endif

  /** A block of the B-spline's prefilter takes this many lines, and a thread this many samples of one. */
  static constexpr int PrefilterLines = 32;
  static constexpr int PrefilterSegment = 16;
};
} // namespace itk::CudaFeatures::detail

#endif
