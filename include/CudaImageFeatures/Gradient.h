// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Gradient_h
#define CudaImageFeatures_Gradient_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/FloatPair.h"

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
  {
    Matrix<double, VDimension> reversal{};
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      reversal[axis][VDimension - 1 - axis] = 1;
    }
    reverses = direction == reversal;
    rotates = !reverses && !(direction == Identity<double, VDimension>());
  }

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
    if (rotates)
    {
      return detail::Multiply(rotation, gradient);
    }
    const TOutput alongX = gradient[0];
    gradient[0] = reverses ? gradient[VDimension - 1] : alongX;
    gradient[VDimension - 1] = reverses ? alongX : gradient[VDimension - 1];
    return gradient;
  }

  Vec<TOutput, VDimension>    weights;
  Matrix<TOutput, VDimension> rotation;
  bool                        rotates{};
  /** Gives NumPy's order of axes with no products, which would spread a NaN to the other components. */
  bool reverses{};
};

/** The length of the gradient. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct GradientMagnitudeOperator : StencilOperator<TInput, TOutput, VDimension>
{
  static_assert(RequireRealOrSameOutput<TInput, TOutput>::Value);
  using Real = detail::WorkingType<TInput, TOutput>;

  explicit GradientMagnitudeOperator(const Vec<double, VDimension> & spacing = Vec<double, VDimension>::Filled(1))
    : weights(detail::InverseSpacing<Real>(spacing))
  {
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      pairedWeights[axis] = detail::Split(weights[axis]);
    }
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    if constexpr (std::is_integral_v<TOutput> && FitsFloat<TOutput>)
    {
      return WholeLength(at);
    }
    else
    {
      return Length(at);
    }
  }

  Vec<Real, VDimension>              weights;
  Vec<detail::FloatPair, VDimension> pairedWeights{};

private:
  /** The length, truncated. A root in float gives the nearest whole number, and pairs tell on which side it lies. */
  template <typename TNeighborhood>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  WholeLength(const TNeighborhood & at) const
  {
    detail::FloatPair square{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const detail::FloatPair slope = pairedWeights[axis] * detail::CentralDifference<float>(at, axis);
      square = square + slope * slope;
    }
    const float whole = std::rint(detail::FastSqrt(square.high));
    const bool  isBelow = std::fma(-whole, whole, square.high) + square.low < -0x1p-44F * square.high;
    return static_cast<TOutput>(static_cast<int>(whole) - (isBelow ? 1 : 0));
  }

  template <typename TNeighborhood>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  Length(const TNeighborhood & at) const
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
};
} // namespace itk::CudaFeatures

#endif
