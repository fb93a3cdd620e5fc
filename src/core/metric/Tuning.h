// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_metric_Tuning_h
#define CudaImageFeatures_src_metric_Tuning_h

namespace itk::CudaFeatures::detail
{
struct MetricTuning
{
  /** A sum has at most this many blocks on any GPU, so its order is fixed. */
  static constexpr int BlocksOfASum = 1024;
  static constexpr int MostTotals = 12;
  /** Mattes counts in fixed point, where a whole point has this many bits. */
  static constexpr int BitsOfAPoint = 26;
  /** A block counts a table of up to this many cells in shared memory first. */
  static constexpr int MostSharedCells = 12288;
  static constexpr int BlocksOfAHistogram = 512;
};
} // namespace itk::CudaFeatures::detail

#endif
