// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_PhysicalCannyOperators_h
#define CudaImageFeatures_src_PhysicalCannyOperators_h

#include "CudaImageFeatures/ZeroCrossing.h"
#include "CudaImageFeatures/detail/Exponents.h"
#include "CudaImageFeatures/detail/FloatPair.h"
#include "CudaImageFeatures/detail/Frame.h"
#include "core/stencil/Direct.h"

// Canny's two steps on any grid and at any intensity. They are compiled without fused products, so that the CPU finds
// the same edges.
namespace itk::CudaFeatures::detail
{
/** A gradient over a power of two, which brings it near 1. */
template <typename TReal, unsigned int VDimension>
struct ScaledGradient
{
  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE
  ScaledGradient(const TNeighborhood & at, const FrameChange<TReal, VDimension> & metric)
  {
    Vec<TReal, VDimension> slope{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      slope[axis] = CentralDifference<TReal>(at, axis, 0);
    }
    exponent = CommonExponent(slope);
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      slope[axis] *= PowerOfTwo<TReal>(-exponent);
    }
    uphill = metric(slope);
    squaredLength = Dot(slope, uphill);
  }

  /** The gradient's direction, as a step in the index. */
  Vec<TReal, VDimension> uphill{};
  TReal                  squaredLength{};
  int                    exponent{};
};

template <typename TReal, typename TOutput, unsigned int VDimension>
struct PhysicalCannyOperator : StencilOperator<TReal, TOutput, VDimension>
{
  static constexpr int  RunLength = 2;
  static constexpr bool HasFixedOffsets = false;

  explicit PhysicalCannyOperator(const Grid & grid)
    : metric(Leading<VDimension>(MetricOf(FramePerPixel(grid))))
  {}

  FrameChange<TReal, VDimension> metric;
};

/** Pairs each smoothed pixel with the second derivative along its gradient. */
template <typename TReal, unsigned int VDimension>
struct PhysicalCurvatureOperator : PhysicalCannyOperator<TReal, Vec<TReal, 2>, VDimension>
{
  using PhysicalCannyOperator<TReal, Vec<TReal, 2>, VDimension>::PhysicalCannyOperator;

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, 2>
                                operator()(const TNeighborhood & at) const
  {
    const ScaledGradient<TReal, VDimension> gradient(at, this->metric);
    const Vec<TReal, VDimension> &          uphill = gradient.uphill;
    const TReal                             inverse = gradient.squaredLength == 0 ? 0 : 1 / gradient.squaredLength;
    TReal                                   curvature = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int i = 0; i < VDimension; ++i)
    {
      curvature += uphill[i] * uphill[i] * inverse * SecondDifference(at.Along(i, -1), at(0, 0), at.Along(i, 1));
      if (const unsigned int j = (i + 1) % 3; VDimension == 3 || i == 0)
      {
        curvature += 2 * uphill[i] * uphill[j] * inverse * MixedDifference(at, i, j);
      }
    }
    return { at(0, 0), curvature };
  }
};

/** The gradient's length where the second derivative falls through zero, and 0 elsewhere. */
template <typename TReal, unsigned int VDimension>
struct PhysicalStrengthOperator : PhysicalCannyOperator<TReal, TReal, VDimension>
{
  using PhysicalCannyOperator<TReal, TReal, VDimension>::PhysicalCannyOperator;
  static constexpr int Components = 2;

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const TNeighborhood & at) const
  {
    const ScaledGradient<TReal, VDimension> gradient(at, this->metric);
    TReal                                   change = 0;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      change += CentralDifference<TReal>(at, axis, 1) * gradient.uphill[axis];
    }
    const TReal length = std::sqrt(gradient.squaredLength) * PowerOfTwo<TReal>(gradient.exponent);
    return MarksZeroCrossing<VDimension>(at, 1) && change <= 0 ? length : 0;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
