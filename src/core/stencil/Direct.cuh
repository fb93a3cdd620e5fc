// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Direct_cuh
#define CudaImageFeatures_src_Direct_cuh

#include "CudaImageFeatures/detail/Arithmetic.h"
#include "CudaImageFeatures/detail/Conversion.h"
#include "CudaImageFeatures/detail/Deferred.h"
#include "CudaImageFeatures/detail/Launch.cuh"
#include "core/stencil/Direct.h"

namespace itk::CudaFeatures::detail
{
/** A block is a warp wide, and this many rows high. */
inline constexpr int DirectRows = 8;

template <typename TOperator>
__global__ void
__launch_bounds__(WarpSize * DirectRows) DirectKernel(const TOperator                                   direct,
                                                      DirectNeighborhood<typename TOperator::InputType> at,
                                                      Vec<int, 3>                                       size,
                                                      typename TOperator::OutputType *                  output,
                                                      int outputComponents)
{
  const unsigned int across = DivideUp(size[0], WarpSize);
  const unsigned int down = DivideUp(size[1], DirectRows);
  const Vec<int, 3>  index{ static_cast<int>(blockIdx.x % across * WarpSize + threadIdx.x),
                           static_cast<int>(blockIdx.x / across % down * DirectRows + threadIdx.y),
                           static_cast<int>(blockIdx.x / across / down) };
  if (index[0] < size[0] && index[1] < size[1])
  {
    at.center = { at.center[0] + index[0], at.center[1] + index[1], at.center[2] + index[2] };
    Resolve(direct)(at,
                    output + (index[0] + size[0] * (index[1] + std::int64_t{ size[1] } * index[2])) * outputComponents);
  }
}

/** The job that fills `output` from one or two inputs, whether or not their types are the operator's. */
template <typename TOperator>
Job
DirectJob(const TOperator & direct, const std::vector<Volume> & inputs, const Volume & output)
{
  using Input = typename TOperator::InputType;
  using Output = typename TOperator::OutputType;
  Job job(inputs, { output });
  job.radius = Cast<std::int64_t>(direct.Radius());
  RequireShortAxes(inputs.front().box.size, job.radius);
  job.compute = [direct, components = inputs.front().pixel.components, outputComponents = output.pixel.components](
                  const Piece & piece) {
    const Extent &                  size = piece.region.size;
    const DirectNeighborhood<Input> first{ { static_cast<const Input *>(piece.inputs.front()),
                                             static_cast<const Input *>(piece.inputs.back()) },
                                           Cast<int>(piece.inputBox.size),
                                           components,
                                           piece.inputBox.start,
                                           Cast<int>(piece.RegionInInputs().start) };
    LaunchKernel(DirectKernel<TOperator>,
                 CheckedBlockCount(DivideUp<std::int64_t>(size[0], WarpSize) *
                                   DivideUp<std::int64_t>(size[1], DirectRows) * size[2]),
                 dim3(WarpSize, DirectRows),
                 0,
                 piece.stream,
                 direct,
                 first,
                 Cast<int>(size),
                 static_cast<Output *>(piece.outputs[0]),
                 outputComponents);
  };
  return Converting(job, ScalarTypeOf<Input>, ScalarTypeOf<Output>);
}
} // namespace itk::CudaFeatures::detail

#endif
