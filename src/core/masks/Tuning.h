// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_masks_Tuning_h
#define CudaImageFeatures_src_masks_Tuning_h

#include <cstddef>

namespace itk::CudaFeatures::detail
{
struct MaskTuning
{
  /** A warp that goes through its words pixel by pixel has the loads of this many in flight. */
  static constexpr int WordsInFlight = 16;
  static constexpr int SumsOfAThread = 4;
  /** The largest GPUs run about this many threads at once. */
  static constexpr int ThreadsOfADevice = 1 << 18;
  /** Up to this size an image moves in one piece, since the halos of thin ones would cost more than overlap saves. */
  static constexpr std::size_t WholeBytes = std::size_t{ 64 } << 20;
};
} // namespace itk::CudaFeatures::detail

#endif
