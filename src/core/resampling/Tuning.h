// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_resampling_Tuning_h
#define CudaImageFeatures_src_resampling_Tuning_h

#include "CudaImageFeatures/Types.h"

namespace itk::CudaFeatures::detail
{
struct ResamplingTuning
{
  static constexpr int Threads = 256;
  /** A thread's pixels lie along x, a block's width apart. */
  static constexpr int PixelsOfAThread = 8;
  /** A warp takes one row where rows run along the input's, and a patch otherwise, to touch fewer cache lines. */
  static constexpr Vec<int, 3> StraightBlock{ 32, 4, 2 };
  static constexpr Vec<int, 3> SlantedBlock{ 8, 4, 8 };
  /** A row counts as straight if it crosses fewer of the input's rows than this in each pixel. */
  static constexpr double MostStraightSlope = 0.06;

  /** A block of the B-spline's prefilter takes this many lines, and a thread this many samples of one. */
  static constexpr int PrefilterLines = 32;
  static constexpr int PrefilterSegment = 16;
};
} // namespace itk::CudaFeatures::detail

#endif
