// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_morphology_Tuning_h
#define CudaImageFeatures_src_morphology_Tuning_h

namespace itk::CudaFeatures::detail
{
struct MorphologyTuning
{
  /** One launch takes this many runs of an element, in this many groups. Its arguments must stay under 4 KB. */
  static constexpr int RunsOfALaunch = 768;
  static constexpr int GroupsOfALaunch = 96;

  /** A thread of the grey filters computes this many pixels along y, which share the loads of runs up to this long. */
  static constexpr int GreyPixelsOfAThread = 8;
  static constexpr int LongestGreyRun = 9;
  /** The warps of a block lie in this many slices, so that they share loads too. */
  static constexpr int GreySlicesOfABlock = 8;
};
} // namespace itk::CudaFeatures::detail

#endif
