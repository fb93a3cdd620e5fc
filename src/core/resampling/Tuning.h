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
  static constexpr int PixelsOfAThread = 16;

  /** A block of the B-spline's prefilter takes this many lines, and a thread this many samples of one. */
  static constexpr int PrefilterLines = 32;
  static constexpr int PrefilterSegment = 16;
};
} // namespace itk::CudaFeatures::detail

#endif
