// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_StencilJob_h
#define CudaImageFeatures_detail_StencilJob_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Arithmetic.h"
#include "CudaImageFeatures/detail/Conversion.h"

namespace itk::CudaFeatures::detail
{
/** The job that fills `output` with a stencil over `input`, whether or not their types are the operator's. */
template <typename TOperator>
Job
StencilJob(const TOperator &                               stencil,
           const Volume &                                  input,
           const Volume &                                  output,
           const Boundary<typename TOperator::InputType> & boundary = {})
{
  Job job({ input }, { output });
  job.radius = Cast<std::int64_t>(stencil.Radius());
  job.periodic = Vec<bool, 3>::Filled(boundary.kind == BoundaryKind::Periodic);
  job.compute = [stencil, boundary, components = input.pixel.components](const Piece & piece) {
    LaunchStencil(
      stencil,
      { static_cast<const typename TOperator::InputType *>(piece.inputs[0]), piece.inputBox.size, components },
      static_cast<typename TOperator::OutputType *>(piece.outputs[0]),
      piece.stream,
      boundary,
      piece.RegionInInputs());
  };
  return Converting(job,
                    ScalarTypeOf<typename TOperator::InputType>,
                    ScalarTypeOf<typename ComponentOf<typename TOperator::OutputType>::Type>);
}

template <typename TOperator>
void
Run(const Executor &                                executor,
    const TOperator &                               stencil,
    const Volume &                                  input,
    const Volume &                                  output,
    const Boundary<typename TOperator::InputType> & boundary = {})
{
  executor.Run(StencilJob(stencil, input, output, boundary));
}
} // namespace itk::CudaFeatures::detail

#endif
