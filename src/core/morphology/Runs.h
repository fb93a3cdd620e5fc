// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_morphology_Runs_h
#define CudaImageFeatures_src_morphology_Runs_h

#include "CudaImageFeatures/Morphology.h"
#include "core/morphology/Tuning.h"

// The kernels take an element as runs of pixels along one axis. They first combine the rows of all runs that cover the
// same stretch of that axis, and then move along the stretch only once for the whole group.
namespace itk::CudaFeatures::detail
{
struct ElementRun
{
  /** This is the offset of the run's first pixel from the element's centre. */
  Extent start;
  int    length;
};

/** Throws unless the element has a flag for each pixel of its box. */
void
ValidateElement(const StructuringElement & element);

[[nodiscard]] std::vector<ElementRun>
RunsAlong(unsigned int axis, const StructuringElement & element);

/** A run as a kernel reads it: a row at this offset in memory, and the stretch of it from `first` to `last`. */
struct Reading
{
  std::int64_t offset;
  int          first;
  int          last;
};

/** The readings of one launch. */
struct RunTable
{
  struct Group
  {
    /** The group's offsets follow those of the one before, and end here. */
    std::int16_t end;
    std::int8_t  first;
    std::int8_t  last;
  };

  int   groupCount;
  Group groups[MorphologyTuning::GroupsOfALaunch];
  int   offsets[MorphologyTuning::RunsOfALaunch];
};

/** Returns at least one table. */
[[nodiscard]] std::vector<RunTable>
Tabulate(std::vector<Reading> readings);
} // namespace itk::CudaFeatures::detail

#endif
