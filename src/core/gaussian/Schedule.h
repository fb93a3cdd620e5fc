// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Schedule_h
#define CudaImageFeatures_src_Schedule_h

#include "core/gaussian/Deriche.h"

#include <optional>

namespace itk::CudaFeatures::detail
{
inline constexpr int MostFields = 6;
inline constexpr int NoAxis = -1;

struct ScheduledField
{
  /** A field of the pass before, or 0 for the input. */
  int source;
  /** The field is fed its source's differences along this axis, or with NoAxis the source itself. */
  int   differenceAxis;
  Waves waves;
  /** A pass along the last axis can be fed the product of the source and this other one. */
  std::optional<int> factor = std::nullopt;
};

struct ScheduledPass
{
  unsigned int                axis;
  std::vector<ScheduledField> fields;
};

/** The passes of a program as the kernels run them, with its weights in the gains of the last.
 *
 * A float image that has only been smoothed still holds the input's offset, which would drown a faint derivative taken
 * from it later. But the axes commute, so that derivative's differences are taken from the input, by the first pass.
 * The rounding of stored differences adds up over the width of the derivative, so a wide one moves there whole: it
 * runs ahead of the first pass, as in ITK, and leaves an identity in its place. */
struct Schedule
{
  std::vector<ScheduledPass> passes;
  /** A field of the first pass may read the result of one of these passes in place of the input. */
  std::vector<std::optional<ScheduledPass>> leading;
};

/** Up to this sigma in pixels, differences stored as floats keep a derivative of noise within 1e-5. */
inline constexpr double WidestDerivativeFromDifferences = 8;

/** \throws Error for a program that the kernels cannot run. */
CudaImageFeatures_EXPORT Schedule
MakeSchedule(const GaussianProgram & program);
} // namespace itk::CudaFeatures::detail

#endif
