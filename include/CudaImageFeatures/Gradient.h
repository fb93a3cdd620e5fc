// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Gradient_h
#define CudaImageFeatures_Gradient_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Arithmetic.h"

namespace itk::CudaFeatures
{
/** Central differences, divided by the spacing and rotated by the direction. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct GradientOperator : StencilOperator<TInput, Vec<TOutput, VDimension>, VDimension>
{
  static_assert(RequireRealOutput<TOutput>::Value);
  using Real = detail::WorkingType<TInput, TOutput>;

  explicit GradientOperator(const Vec<double, VDimension> &    spacing = Vec<double, VDimension>::Filled(1),
                            const Matrix<double, VDimension> & direction = Identity<double, VDimension>())
    : weights(detail::InverseSpacing<TOutput>(spacing))
    , rotation(detail::CastMatrix<TOutput>(direction))
    , rotates(!(direction == Identity<double, VDimension>()))
  {}

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE Vec<TOutput, VDimension>
                                operator()(const TNeighborhood & at) const
  {
    Vec<TOutput, VDimension> gradient{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      gradient[axis] = static_cast<TOutput>(weights[axis] * detail::CentralDifference<Real>(at, axis));
    }
    return rotates ? detail::Multiply(rotation, gradient) : gradient;
  }

  Vec<TOutput, VDimension>    weights;
  Matrix<TOutput, VDimension> rotation;
  bool                        rotates;
};

/** The length of the gradient. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct GradientMagnitudeOperator : StencilOperator<TInput, TOutput, VDimension>
{
  static_assert(RequireRealOrSameOutput<TInput, TOutput>::Value);
  using Real = detail::WorkingType<TInput, TOutput>;

  explicit GradientMagnitudeOperator(const Vec<double, VDimension> & spacing = Vec<double, VDimension>::Filled(1))
    : weights(detail::InverseSpacing<Real>(spacing))
  {}

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    Vec<Real, VDimension> gradient{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      gradient[axis] = weights[axis] * detail::CentralDifference<Real>(at, axis);
    }
    if constexpr (std::is_same_v<Real, float>)
    {
      // ITK squares in double. Scaling by a power of two gives floats the same range: distance maps hold 1e38.
      bool large = false;
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        large |= std::fabs(gradient[axis]) > 16;
      }
      const float scale = large ? 0x1p-65F : 0x1p59F;
      const float unscale = large ? 0x1p65F : 0x1p-59F;
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        gradient[axis] *= scale;
      }
      return unscale * detail::FastSqrt(detail::Dot(gradient, gradient));
    }
    else
    {
      return static_cast<TOutput>(std::sqrt(detail::Dot(gradient, gradient)));
    }
  }

  Vec<Real, VDimension> weights;
};
} // namespace itk::CudaFeatures

#endif
