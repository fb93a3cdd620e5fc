// SPDX-License-Identifier: Apache-2.0
#include "core/gaussian/Relay.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
using GaussianTuning::CarryThreads;

/** A thread takes one pole along a line in one direction. */
template <typename TReal>
__global__ void
__launch_bounds__(CarryThreads) CarryKernel(const LinePass<TReal> pass)
{
  const int line = blockIdx.x * CarryThreads + threadIdx.x;
  const int field = blockIdx.y;
  const int backward = blockIdx.z / 2;
  const int pole = blockIdx.z % 2;
  if (line >= pass.lines.count)
  {
    return;
  }
  const Poles<TReal> & poles = pass.poles[pass.fields[field].poles];
  const int            spans = pass.lines.spans;
  const auto           carry = [&](int i) { return &pass.CarryOf(field, line, backward != 0 ? spans - 1 - i : i); };

  Baton<TReal> baton{ carry(0)->states[backward][pole], carry(0)->levels[1 - backward] };
  for (int i = 1; i < spans; ++i)
  {
    Carry<TReal> &       own = *carry(i);
    const Complex<TReal> entering = baton.At(own.levels[backward], poles.steady[pole]);
    baton = { MultiplyAdd(poles.spanJump[pole], entering, own.states[backward][pole]), own.levels[1 - backward] };
    own.states[backward][pole] = entering;
  }
}
} // namespace

template <typename TReal>
void
LaunchCarries(const LinePass<TReal> & pass, Stream stream)
{
  LaunchKernel(CarryKernel<TReal>,
               dim3(DivideUp(pass.lines.count, CarryThreads), pass.fieldCount, 4),
               CarryThreads,
               0,
               stream,
               pass);
}

#define INSTANTIATE(T) template void LaunchCarries(const LinePass<T> &, Stream);
ITK_CUDA_FEATURES_FOR_EACH_REAL(INSTANTIATE)
} // namespace itk::CudaFeatures::detail
