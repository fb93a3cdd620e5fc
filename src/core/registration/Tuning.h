// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_registration_Tuning_h
#define CudaImageFeatures_src_registration_Tuning_h

namespace itk::CudaFeatures::detail
{
struct RegistrationTuning
{
  /** A block of a per-pixel kernel is a warp wide and this many rows high. */
  static constexpr int BlockRows = 8;
  /** A thread's pixels lie along the last axis, so that it finds most of a pixel's neighbours in the cache. */
  static constexpr int PixelsOfAThread = 8;

  static constexpr int SmoothingThreads = 128;
  /** A thread smooths one component of this many rows, through this many slices. More of either reads less halo. */
  static constexpr int SmoothedRows = 4;
  static constexpr int SmoothedSlices = 32;
  /** A wider kernel takes a pass for each axis. With ITK's default error, this reaches to a sigma of 2.1 pixels. */
  static constexpr int MostFusedRadius = 3;
};
} // namespace itk::CudaFeatures::detail

#endif
