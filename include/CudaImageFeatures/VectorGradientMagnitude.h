// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_VectorGradientMagnitude_h
#define CudaImageFeatures_VectorGradientMagnitude_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Eigenvalues.h"

namespace itk::CudaFeatures
{
inline constexpr unsigned int MaximumVectorComponents = 16;

/** The size of the gradient of a vector image, which has at most MaximumVectorComponents. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct VectorGradientMagnitudeOperator : StencilOperator<TInput, TOutput, VDimension>
{
  static_assert(RequireRealOutput<TOutput>::Value);
  static constexpr int Components = 0;
  static constexpr int MostComponents = MaximumVectorComponents;
  static constexpr int RunLength = 1;

  /** With `principal`, the largest minus the second eigenvalue of the structure tensor; without, the Frobenius norm. */
  explicit VectorGradientMagnitudeOperator(bool                            principal,
                                           const Vec<double, VDimension> & spacing = Vec<double, VDimension>::Filled(1))
    : derivativeWeights(detail::InverseSpacing<double>(spacing))
    , usesPrincipalComponents(principal)
  {}

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    detail::Tensor<VDimension> tensor{};
    double                     trace = 0;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int c = 0; c < at.Components(); ++c)
    {
      Vec<double, VDimension> gradient{};
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        gradient[axis] = 0.5 * derivativeWeights[axis] * componentScales[c] *
                         detail::DifferenceAcross<double>(at, axis, c, roundsInputToFloat);
      }
      trace += detail::Dot(gradient, gradient);
      unsigned int element = 0;
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int i = 0; i < VDimension * VDimension; ++i)
      {
        if (i % VDimension >= i / VDimension)
        {
          tensor[element++] += gradient[i / VDimension] * gradient[i % VDimension];
        }
      }
    }
    if (!usesPrincipalComponents)
    {
      return static_cast<TOutput>(std::sqrt(trace));
    }
    const auto values = detail::Ascending(detail::Eigenvalues(tensor), false);
    return static_cast<TOutput>(values[VDimension - 1] - values[VDimension - 2]);
  }

  Vec<double, VDimension> derivativeWeights;
  /** The square roots of ITK's component weights. */
  Vec<double, MaximumVectorComponents> componentScales = Vec<double, MaximumVectorComponents>::Filled(1);
  bool                                 usesPrincipalComponents;
  /** What ITK does when its TRealType is float. */
  bool roundsInputToFloat = false;
};
} // namespace itk::CudaFeatures

#endif
