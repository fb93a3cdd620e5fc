// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_JacobianDeterminant_h
#define CudaImageFeatures_JacobianDeterminant_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Arithmetic.h"

namespace itk::CudaFeatures
{
/** det(I + gradient) of a displacement field with VDimension components. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct JacobianDeterminantOperator : StencilOperator<TInput, TOutput, VDimension>
{
  static_assert(RequireRealOutput<TOutput>::Value);
  static constexpr int Components = VDimension;
  using Real = detail::WorkingType<TInput, TOutput>;

  explicit JacobianDeterminantOperator(const Vec<double, VDimension> &    spacing = Vec<double, VDimension>::Filled(1),
                                       const Matrix<double, VDimension> & direction = Identity<double, VDimension>())
  {
    SetWeights(detail::InverseSpacing<double>(spacing), direction);
  }

  /** Scales the derivative along each axis by any weight, zero included. */
  void
  SetWeights(const Vec<double, VDimension> & weights, const Matrix<double, VDimension> & direction)
  {
    for (unsigned int row = 0; row < VDimension; ++row)
    {
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        toPhysical[row][axis] = static_cast<Real>(0.5 * direction[row][axis] * weights[axis]);
      }
    }
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    Matrix<Real, VDimension> j{};
    ITK_CUDA_FEATURES_UNROLL
    for (int c = 0; c < Components; ++c)
    {
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        j[c][axis] = detail::DifferenceAcross<Real>(at, axis, c, roundsInputToFloat);
      }
      j[c] = detail::Multiply(toPhysical, j[c]);
      j[c][c] += 1;
    }
    if constexpr (VDimension == 2)
    {
      return static_cast<TOutput>(j[0][0] * j[1][1] - j[0][1] * j[1][0]);
    }
    else
    {
      return static_cast<TOutput>(j[0][0] * (j[1][1] * j[2][2] - j[1][2] * j[2][1]) -
                                  j[0][1] * (j[1][0] * j[2][2] - j[1][2] * j[2][0]) +
                                  j[0][2] * (j[1][0] * j[2][1] - j[1][1] * j[2][0]));
    }
  }

  Matrix<Real, VDimension> toPhysical{};
  /** What ITK does when its TRealType is float. */
  bool roundsInputToFloat = false;
};
} // namespace itk::CudaFeatures

#endif
