// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_examples_EdgePotential_h
#define CudaImageFeatures_examples_EdgePotential_h

#include "CudaImageFeatures/Types.h"

/** 1 / (1 + |gradient|^2 / k^2), in one pass. */
struct EdgePotential
{
  static constexpr int Radius = 1;

  /** For each axis: 1 / (2 x spacing x k). */
  itk::CudaFeatures::Vec<float, 3> weights;

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE float
  operator()(const TNeighborhood & at) const
  {
    float sum = 1;
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const float slope = weights[axis] * (at.Along(axis, 1) - at.Along(axis, -1));
      sum += slope * slope;
    }
    return 1 / sum;
  }
};

#endif
