// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Functors_h
#define CudaImageFeatures_test_Functors_h

#include "CudaImageFeatures/Types.h"

// Stencils as a user would write them. Functors.cu compiles their kernels.
namespace test
{
/** The sum of a cube of 5 x 5 x 5, times a factor. */
struct BoxSum
{
  static constexpr int Radius = 2;
  float                factor = 1;

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE float
  operator()(const TNeighborhood & at) const
  {
    int sum = 0;
    for (int i = 0; i < 125; ++i)
    {
      sum += at(i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2);
    }
    return factor * static_cast<float>(sum);
  }
};

/** The divergence and the curl of a 2D field. */
struct DivergenceAndCurl
{
  static constexpr int Radius = 1;

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE itk::CudaFeatures::Vec<float, 2>
                                operator()(const TNeighborhood & at) const
  {
    const auto change = [&](unsigned int axis, int component) {
      return at.Along(axis, 1, component) - at.Along(axis, -1, component);
    };
    return { (change(0, 0) + change(1, 1)) / 2, (change(0, 1) - change(1, 0)) / 2 };
  }
};

/** This stencil is too wide for any GPU's shared memory. */
struct FarNeighbor
{
  static constexpr int Radius = 40;

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE float
  operator()(const TNeighborhood & at) const
  {
    return at(Radius, 0, 0);
  }
};
} // namespace test

#endif
