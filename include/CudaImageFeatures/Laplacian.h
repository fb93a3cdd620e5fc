// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Laplacian_h
#define CudaImageFeatures_Laplacian_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Arithmetic.h"

namespace itk::CudaFeatures
{
/** The sum of the second differences. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct LaplacianOperator : StencilOperator<TInput, TOutput, VDimension>
{
  static_assert(IsReal<TInput>, "CudaImageFeatures supports the Laplacian of float and double pixels, as ITK does.");
  static_assert(RequireRealOutput<TOutput>::Value);

  /** Each weight is rounded to the output type on its own, as in itk::LaplacianOperator. */
  explicit LaplacianOperator(const Vec<double, VDimension> & spacing = Vec<double, VDimension>::Filled(1))
  {
    const auto inverse = detail::InverseSpacing<double>(spacing);
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      weights[axis] = static_cast<TOutput>(inverse[axis] * inverse[axis]);
    }
    centerWeight = static_cast<TOutput>(-2 * detail::Dot(inverse, inverse));
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    // In double: the terms nearly cancel.
    double sum = centerWeight * at(0, 0);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      sum += weights[axis] * (double{ at.Along(axis, -1) } + at.Along(axis, 1));
    }
    return static_cast<TOutput>(sum);
  }

  Vec<double, VDimension> weights{};
  double                  centerWeight{};
};
} // namespace itk::CudaFeatures

#endif
