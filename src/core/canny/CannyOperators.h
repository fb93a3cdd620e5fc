// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_CannyOperators_h
#define CudaImageFeatures_src_CannyOperators_h

#include "CudaImageFeatures/ZeroCrossing.h"
#include "CudaImageFeatures/detail/FloatPair.h"

// One changed bit can switch a whole edge on or off, so these round exactly where ITK does: its sums in double
// are pairs for floats, and no product is fused with a sum (the file is compiled with --fmad=false).
namespace itk::CudaFeatures::detail
{
/** Keeps the gradient's length away from zero. */
inline constexpr double CannyRegularizer = 0.0001;

template <typename TReal, typename TNeighborhood>
ITK_CUDA_FEATURES_HOST_DEVICE TReal
CannySlope(const TNeighborhood & at, unsigned int axis, int component)
{
  return CentralDifference<TReal>(at, axis, component);
}

/** A value that sums and products keep to the precision of a double, until Narrowed rounds it. */
ITK_CUDA_FEATURES_HOST_DEVICE FloatPair
Widened(float value)
{
  return { value, 0 };
}
ITK_CUDA_FEATURES_HOST_DEVICE double
Widened(double value)
{
  return value;
}

ITK_CUDA_FEATURES_HOST_DEVICE float
Narrowed(const FloatPair & value)
{
  return value.Rounded();
}
ITK_CUDA_FEATURES_HOST_DEVICE double
Narrowed(double value)
{
  return value;
}

/** Pairs each smoothed pixel with the second derivative along its gradient. */
template <typename TReal, unsigned int VDimension>
struct CannyCurvatureOperator : StencilOperator<TReal, Vec<TReal, 2>, VDimension>
{
  static constexpr int  RunLength = 2;
  static constexpr bool HasFixedOffsets = false;

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, 2>
                                operator()(const TNeighborhood & at) const
  {
    Vec<TReal, VDimension> slope{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      slope[axis] = CannySlope<TReal>(at, axis, 0);
    }
    TReal curvature = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int pair = 0; pair < VDimension * (VDimension - 1) / 2; ++pair)
    {
      const unsigned int i = pair / 2;
      const unsigned int j = Min(pair + 1, VDimension - 1);
      const auto         corner = [&](int a, int b) {
        return TReal{ 0.25 } * (i == 1 ? at(0, a, b) : j == 1 ? at(a, b, 0) : at(a, 0, b));
      };
      const auto mixed = Narrowed(Widened(corner(-1, -1)) + -corner(-1, 1) + -corner(1, -1) + corner(1, 1));
      curvature = Narrowed(Widened(2 * slope[i]) * slope[j] * mixed + curvature);
    }
    auto squaredLength = static_cast<TReal>(CannyRegularizer);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const auto second = Narrowed(Widened(at.Along(axis, -1)) + -2 * at(0, 0) + at.Along(axis, 1));
      curvature += slope[axis] * slope[axis] * second;
      squaredLength += slope[axis] * slope[axis];
    }
    return { at(0, 0), curvature / squaredLength };
  }
};

/** The gradient's length where the second derivative falls through zero, and 0 elsewhere. */
template <typename TReal, unsigned int VDimension>
struct CannyStrengthOperator : StencilOperator<TReal, TReal, VDimension>
{
  static constexpr int  Components = 2;
  static constexpr int  RunLength = 2;
  static constexpr bool HasFixedOffsets = false;

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const TNeighborhood & at) const
  {
    auto length = static_cast<TReal>(CannyRegularizer);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const TReal slope = CannySlope<TReal>(at, axis, 0);
      length += slope * slope;
    }
    length = std::sqrt(length);
    TReal change = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      change += CannySlope<TReal>(at, axis, 1) * (CannySlope<TReal>(at, axis, 0) / length);
    }
    return (MarksZeroCrossing<VDimension>(at, 1) && change <= 0 ? 1 : 0) * length;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
