// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_PairedLaplacian_h
#define CudaImageFeatures_src_PairedLaplacian_h

#include "CudaImageFeatures/Laplacian.h"

namespace itk::CudaFeatures::detail
{
/** The Laplacian of floats, rounded once as ITK's is: a crossing can hang on its last bit. */
template <typename TFloat, unsigned int VDimension>
struct PairedLaplacianOperator : LaplacianOperator<TFloat, TFloat, VDimension>
{
  static constexpr bool HasFixedOffsets = false;
  using LaplacianOperator<TFloat, TFloat, VDimension>::LaplacianOperator;

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TFloat
  operator()(const TNeighborhood & at) const
  {
    FloatPair sum = ExactProduct(this->imbalance, at(0, 0));
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      const FloatPair second = ExactSum(at.Along(axis, -1), at.Along(axis, 1)) + -2 * at(0, 0);
      sum = sum + ExactSum(second.high, second.low) * this->floatWeights[axis];
    }
    return sum.Rounded();
  }
};

/** The Laplacian whose crossings are edges. */
template <typename TReal, unsigned int VDimension>
using EdgeLaplacianOperator = std::conditional_t<std::is_same_v<TReal, float>,
                                                 PairedLaplacianOperator<float, VDimension>,
                                                 LaplacianOperator<double, double, VDimension>>;
} // namespace itk::CudaFeatures::detail

#endif
