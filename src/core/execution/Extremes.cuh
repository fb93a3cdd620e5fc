// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Extremes_cuh
#define CudaImageFeatures_src_Extremes_cuh

#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/execution/Extremes.h"
#include "core/execution/Reduction.cuh"

namespace itk::CudaFeatures::detail
{
template <typename TInput, unsigned int VDimension>
struct ExtremesReduction
{
  using InputType = TInput;
  using Total = Extremes<WorkingType<TInput, float>>;
  static constexpr unsigned int Dimension = VDimension;
  static constexpr int          Radius = 0;

  template <typename TColumn>
  __device__ Total
  operator()(const TColumn & column) const
  {
    Total total;
    column.ForEach([&](const auto & at) { total.Include(at(0, 0)); });
    return total;
  }
};

/** Gives `*result`, on the device, the extremes of all components in `region` of a volume of TInput. */
template <typename TInput>
void
FindExtremes(const Executor &                       executor,
             const Volume &                         input,
             const Box &                            region,
             Extremes<WorkingType<TInput, float>> * result)
{
  VisitDimension(input.box.size[2] == 1 ? 2 : 3, [&](auto dimension) {
    Reduce(executor, ExtremesReduction<TInput, decltype(dimension)::value>{}, input, region, result);
  });
}
} // namespace itk::CudaFeatures::detail

#endif
