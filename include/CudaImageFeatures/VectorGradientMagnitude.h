// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_VectorGradientMagnitude_h
#define CudaImageFeatures_VectorGradientMagnitude_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Eigenvalues.h"
#include "CudaImageFeatures/detail/Frame.h"

namespace itk::CudaFeatures
{
inline constexpr unsigned int MaximumVectorComponents = 16;

namespace detail
{
template <typename TReal, unsigned int VDimension>
ITK_CUDA_FEATURES_HOST_DEVICE void
AddOuterProduct(const Vec<TReal, VDimension> & vector, Tensor<VDimension, TReal> & tensor)
{
  unsigned int element = 0;
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int i = 0; i < VDimension * VDimension; ++i)
  {
    if (i % VDimension >= i / VDimension)
    {
      tensor[element++] += vector[i / VDimension] * vector[i % VDimension];
    }
  }
}

/** The largest eigenvalue minus the second. */
template <unsigned int VDimension, typename TReal>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
PrincipalDifference(const Tensor<VDimension, TReal> & tensor)
{
  const auto values = Ascending(Eigenvalues(tensor), false);
  return values[VDimension - 1] - values[VDimension - 2] + NaNUnlessFinite(tensor);
}
} // namespace detail

/** The size of the gradient of a vector image, which has at most MaximumVectorComponents. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct VectorGradientMagnitudeOperator : StencilOperator<TInput, TOutput, VDimension>
{
  static_assert(RequireRealOutput<TOutput>::Value);
  static constexpr int Components = 0;
  static constexpr int MostComponents = MaximumVectorComponents;
  static constexpr int RunLength = 1;

  /** `principal` gives the structure tensor's largest eigenvalue minus its second, in place of the Frobenius norm. */
  explicit VectorGradientMagnitudeOperator(bool                            principal,
                                           const Vec<double, VDimension> & spacing = Vec<double, VDimension>::Filled(1))
    : derivativeWeights(detail::InverseSpacing<double>(spacing))
    , usesPrincipalComponents(principal)
  {}

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    Sums sums = SumOver(at, 1);
    int  exponent = 0;
    if constexpr (IsFloat)
    {
      // Gradients whose squares come near the ends of a float's range are summed again, brought near 1.
      if (sums.largest > 0x1p40F || (sums.largest < 0x1p-40F && sums.largest > 0))
      {
        exponent = detail::CommonExponent(Vec<float, 1>{ sums.largest });
        sums = SumOver(at, detail::PowerOfTwo<float>(-exponent));
      }
    }

    Real result =
      usesPrincipalComponents ? detail::PrincipalDifference<VDimension>(sums.tensor) : std::sqrt(sums.trace);
    if constexpr (IsFloat)
    {
      result = detail::TimesPowerOfTwo<float>(result, usesPrincipalComponents ? 2 * exponent : exponent);
    }
    return static_cast<TOutput>(result);
  }

  Vec<double, VDimension> derivativeWeights;
  /** The square roots of ITK's component weights. */
  Vec<double, MaximumVectorComponents> componentScales = Vec<double, MaximumVectorComponents>::Filled(1);
  bool                                 usesPrincipalComponents;
  /** What ITK does when its TRealType is float. */
  bool roundsInputToFloat = false;
  /** Only a sheared grid needs one, since the result does not change under a rotation. */
  detail::FrameChange<detail::WorkingType<TInput, TOutput>, VDimension> toPhysical;

private:
  using Real = detail::WorkingType<TInput, TOutput>;
  static constexpr bool IsFloat = std::is_same_v<Real, float>;

  /** The structure tensor, and in float the largest element of any gradient. */
  struct Sums
  {
    detail::Tensor<VDimension, Real> tensor;
    Real                             trace;
    float                            largest;
  };

  ITK_CUDA_FEATURES_HOST_DEVICE static Real
  AsReal(double parameter)
  {
    if constexpr (IsFloat)
    {
      return detail::Narrowed(parameter);
    }
    else
    {
      return parameter;
    }
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE Sums
  SumOver(const TNeighborhood & at, Real scale) const
  {
    Sums sums{};
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int c = 0; c < at.Components(); ++c)
    {
      Vec<Real, VDimension> gradient{};
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < VDimension; ++axis)
      {
        const Real weight = AsReal(derivativeWeights[axis]) * AsReal(componentScales[c]);
        if constexpr (IsFloat)
        {
          gradient[axis] = weight * detail::CentralDifference<float>(at, axis, c) * scale;
          sums.largest = std::fmax(sums.largest, std::fabs(gradient[axis]));
        }
        else
        {
          gradient[axis] = 0.5 * weight * detail::DifferenceAcross<double>(at, axis, c, roundsInputToFloat) * scale;
        }
      }
      gradient = toPhysical(gradient);
      sums.trace += detail::Dot(gradient, gradient);
      detail::AddOuterProduct(gradient, sums.tensor);
    }
    return sums;
  }
};
} // namespace itk::CudaFeatures

#endif
