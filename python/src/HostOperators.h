// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_python_HostOperators_h
#define CudaImageFeatures_python_HostOperators_h

#include "CudaImageFeatures/detail/HostStencil.h"
#include "Filter.h"
#include "core/stencil/Direct.h"

// Runs the kernels' own operators on the CPU. The inputs hold float or double.
namespace package
{
/** `apply` gets a zero of the first input's type, the dimension, the volumes and the part. */
template <typename TApply>
HostOperator
Typed(unsigned int dimension, const TApply & apply)
{
  return { [=](const Volumes & volumes, const Box & part) {
    VisitRealAndDimension(NeedsDouble(volumes.front().pixel.type), dimension, [&](auto zero, auto axes) {
      apply(zero, axes, volumes, part);
    });
  } };
}

/** This is flattened, since an operator reads each neighbour through several small functions. */
template <typename TOperator>
[[gnu::flatten]] void
ApplyStencil(const TOperator &                               stencil,
             const Volumes &                                 volumes,
             const Box &                                     part,
             const Boundary<typename TOperator::InputType> & boundary = {})
{
  const Volume & input = volumes.front();
  ApplyOnHost(
    stencil,
    { static_cast<const typename TOperator::InputType *>(input.data), input.box.size, input.pixel.components },
    boundary,
    static_cast<typename TOperator::OutputType *>(volumes.back().data),
    volumes.back().box,
    part);
}

template <typename TMake>
HostOperator
HostStencil(unsigned int dimension, const TMake & make)
{
  return Typed(dimension, [make](auto zero, auto axes, const Volumes & volumes, const Box & part) {
    ApplyStencil(make(zero, axes), volumes, part);
  });
}

/** Calls `visit` with the index and the offset of each pixel of `part`, which lies in one slice. */
template <typename TVisit>
void
ForEachPixelOf(const Box & part, const Extent & size, const TVisit & visit)
{
  for (Extent index = part.start; index[1] < part.End(1); ++index[1])
  {
    for (index[0] = part.start[0]; index[0] < part.End(0); ++index[0])
    {
      visit(index, index[0] + size[0] * (index[1] + size[1] * index[2]));
    }
  }
}

/** `make` gets a zero of the real type and the image's box, and returns a direct operator. */
template <typename TMake>
HostOperator
HostDirect(unsigned int dimension, const TMake & make)
{
  return Typed(dimension, [make](auto zero, auto, const Volumes & volumes, const Box & part) {
    using Real = decltype(zero);
    const Volume &           input = volumes.front();
    const auto               direct = make(zero, input.box);
    DirectNeighborhood<Real> at{ { static_cast<const Real *>(input.data),
                                   static_cast<const Real *>(volumes[volumes.size() - 2].data) },
                                 Cast<int>(input.box.size),
                                 input.pixel.components,
                                 {},
                                 {} };
    ForEachPixelOf(part, input.box.size, [&](const Extent & index, std::int64_t offset) {
      at.center = Cast<int>(index);
      direct(at, static_cast<Real *>(volumes.back().data) + offset * volumes.back().pixel.components);
    });
  });
}

/** A stencil for both the GPU and the CPU. `make` gets a zero of the input's type and the dimension. */
template <typename TMake>
Filter
StencilFilter(unsigned int dimension, const TMake & make)
{
  const auto run = [=](const Executor & executor, const Volumes & volumes) {
    VisitTypeAndDimension(volumes.front(), dimension, [&](auto zero, auto axes) {
      Run(executor, make(zero, axes), volumes.front(), volumes.back());
    });
  };
  return { run, HostStencil(dimension, make) };
}
} // namespace package

#endif
