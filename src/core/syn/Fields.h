// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_syn_Fields_h
#define CudaImageFeatures_src_syn_Fields_h

#include "CudaImageFeatures/SyN.h"
#include "core/metric/Similarity.h"

namespace itk::CudaFeatures::detail
{
using Field = PaddedVector *;

/** What SyN does with displacement fields on one grid. None of it allocates. */
struct FieldGrid
{
  FieldGrid(const PlacedGrid & grid, const Extent & size);

  PlacedGrid grid;
  Box        box;
  int        count;

  /** Sets `result(x)` to inner(x) + scale x outer(x + inner(x)). It may be `inner`. */
  void
  Compose(const Processor & processor, Field outer, float scale, Field inner, Field result) const;

  /** Smooths in place, through two spare fields. */
  void
  Smooth(const Processor & processor, const SyN::Smoothing & smoothing, Field field, Field spare, Field otherSpare)
    const;

  /** The length of the longest vector. As in ITK, each component is divided by a spacing, whatever the direction. */
  [[nodiscard]] double
  Longest(const Processor & processor, const SumMemory & sums, Field field) const;

  /** Moves `estimate` towards the inverse of `field`, in as many steps as ITK's SyN takes. */
  void
  Invert(const Processor & processor, const SumMemory & sums, Field field, Field estimate) const;

  void
  Resample(const Processor & processor, const FieldGrid & from, Field field, Field result) const;
};
} // namespace itk::CudaFeatures::detail

#endif
