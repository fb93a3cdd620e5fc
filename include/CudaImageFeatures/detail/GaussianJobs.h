// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_GaussianJobs_h
#define CudaImageFeatures_detail_GaussianJobs_h

#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "CudaImageFeatures/detail/Executor.h"

// The recursive Gaussians over volumes of any size, wherever they are.
namespace itk::CudaFeatures::detail
{
struct TypedVolume
{
  Volume     volume;
  ScalarType type;
};

CudaImageFeatures_EXPORT void
RunGaussian(const Executor &        executor,
            const GaussianProgram & program,
            const TypedVolume &     input,
            const TypedVolume &     output);

/** `scales` and `hessians` are left out by giving them no data. */
CudaImageFeatures_EXPORT void
RunMultiScale(const Executor &          executor,
              const MultiScaleMeasure & measure,
              const TypedVolume &       input,
              const TypedVolume &       best,
              const Volume &            scales,
              const TypedVolume &       hessians);
} // namespace itk::CudaFeatures::detail

#endif
