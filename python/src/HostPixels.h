// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_python_HostPixels_h
#define CudaImageFeatures_python_HostPixels_h

#include "HostOperators.h"
#include "core/registration/FieldOperators.h"

namespace package
{
/** `make` gets a zero of the real type, the dimension and the volumes, and returns an operator of FieldOperators.h. */
template <typename TMake>
HostOperator
HostPixels(unsigned int dimension, const TMake & make)
{
  return Typed(dimension, [make](auto zero, auto axes, const Volumes & volumes, const Box & part) {
    const auto compute = make(zero, axes, volumes);
    ForEachPixelOf(part, volumes.back().box.size, [&](const Extent & index, std::int64_t offset) {
      compute(ToPixelIndex<decltype(axes)::value>(index), offset);
    });
  });
}
} // namespace package

#endif
