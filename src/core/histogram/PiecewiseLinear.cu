// SPDX-License-Identifier: Apache-2.0
#include "core/histogram/PiecewiseLinear.h"
#include "core/pointwise/Pointwise.cuh"

namespace itk::CudaFeatures::detail
{
void
MapPiecewise(const Executor &   executor,
             const LinearPart * parts,
             int                count,
             bool               rounds,
             const Volume &     input,
             const Volume &     output)
{
  const ScalarType type = output.pixel.type;
  RunPointwise(executor, input, output, [&](auto zero) {
    using Real = decltype(zero);
    return PiecewiseLinearOperator<Real>{ {}, parts, count, rounds && !IsRealType(type), Cast<Real>(RangeOf(type)) };
  });
}
} // namespace itk::CudaFeatures::detail
