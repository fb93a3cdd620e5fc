// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_statistics_Tuning_h
#define CudaImageFeatures_src_statistics_Tuning_h

namespace itk::CudaFeatures::detail
{
struct StatisticsTuning
{
  static constexpr int Threads = 256;
  /** A thread has this many loads in flight. */
  static constexpr int Loads = 8;
  /** A thread walks over this many pixels along y. */
  static constexpr int ColumnLength = 64;
  /** A block keeps the totals of this many rows in shared memory, and tries this many places for a row. */
  static constexpr int CachedRows = 64;
  static constexpr int Probes = 4;
  /** Each cached row has several copies, so that fewer threads of a warp meet at one address. */
  static constexpr int Copies = Threads / CachedRows;
  /** One block of this size searches a histogram for Otsu's threshold. */
  static constexpr int SearchingThreads = 1024;
};
} // namespace itk::CudaFeatures::detail

#endif
