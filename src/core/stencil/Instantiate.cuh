// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Instantiate_cuh
#define CudaImageFeatures_src_Instantiate_cuh

#include "CudaImageFeatures/Stencil.cuh"

/** Instantiates and exports `Operator<arguments..., 2>` and `Operator<arguments..., 3>`. */
#define INSTANTIATE_2D_AND_3D(Operator, ...)                                                                     \
  ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(CudaImageFeatures_EXPORT, itk::CudaFeatures::Operator<__VA_ARGS__, 2>); \
  ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(CudaImageFeatures_EXPORT, itk::CudaFeatures::Operator<__VA_ARGS__, 3>);

#define INSTANTIATE_TO_REAL(Operator, TInput)    \
  INSTANTIATE_2D_AND_3D(Operator, TInput, float) \
  INSTANTIATE_2D_AND_3D(Operator, TInput, double)

#endif
