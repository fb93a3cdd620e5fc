// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Laplacian_h
#define CudaImageFeatures_Laplacian_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/FloatPair.h"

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
      // Without volatile, GCC 12 drops the rounding when it vectorizes two axes.
      const volatile auto rounded = static_cast<TOutput>(inverse[axis] * inverse[axis]);
      weights[axis] = rounded;
    }
    centerWeight = static_cast<TOutput>(-2 * detail::Dot(inverse, inverse));
    floatWeights = detail::Cast<float>(weights);
    imbalance = static_cast<float>(centerWeight + 2 * detail::Dot(weights, Vec<double, VDimension>::Filled(1)));
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    if constexpr (std::is_same_v<detail::WorkingType<TInput, TOutput>, float>)
    {
      // The terms nearly cancel, so each axis takes its difference first. An infinite centre has only those.
      float sum = std::isfinite(at(0, 0)) ? imbalance * at(0, 0) : 0;
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        sum += floatWeights[axis] * detail::SecondDifference(at.Along(axis, -1), at(0, 0), at.Along(axis, 1));
      }
      return sum;
    }
    else
    {
      double sum = centerWeight * at(0, 0);
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        sum += weights[axis] * (double{ at.Along(axis, -1) } + at.Along(axis, 1));
      }
      return static_cast<TOutput>(sum);
    }
  }

  Vec<double, VDimension> weights{};
  double                  centerWeight{};
  Vec<float, VDimension>  floatWeights{};
  /** What the rounded weights make of a constant 1. */
  float imbalance{};
};
} // namespace itk::CudaFeatures

#endif
