// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_ShearedLaplacian_h
#define CudaImageFeatures_src_ShearedLaplacian_h

#include "CudaImageFeatures/detail/Executor.h"
#include "CudaImageFeatures/detail/FloatPair.h"
#include "CudaImageFeatures/detail/Frame.h"
#include "core/stencil/Direct.h"

namespace itk::CudaFeatures::detail
{
/** The Laplacian on a grid whose axes are not at right angles, where it has mixed terms. */
struct ShearedLaplacianParameters
{
  /** Its direction holds its frame. */
  Grid grid;
};

/** This is a direct operator; see Direct.h. */
template <typename TReal>
struct ShearedLaplacianOperator
{
  using InputType = TReal;
  using OutputType = TReal;

  explicit ShearedLaplacianOperator(const ShearedLaplacianParameters & parameters)
    : metric(CastMatrix<TReal>(MetricOf(FramePerPixel(parameters.grid))))
  {}

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { 1, 1, 1 };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const DirectNeighborhood<TReal> & at, TReal * output) const
  {
    TReal sum = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const unsigned int next = (axis + 1) % 3;
      sum += metric[axis][axis] * SecondDifference(at.Along(axis, -1), at.Along(axis, 0), at.Along(axis, 1)) +
             2 * metric[axis][next] * MixedDifference(at, axis, next);
    }
    *output = sum;
  }

  Matrix<TReal, 3> metric;
};

CudaImageFeatures_EXPORT void
Run(const Executor &                   executor,
    const ShearedLaplacianParameters & parameters,
    const Volume &                     input,
    const Volume &                     output);
} // namespace itk::CudaFeatures::detail

#endif
