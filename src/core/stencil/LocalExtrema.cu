// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/LocalExtrema.h"
#include "core/stencil/Instantiate.cuh"

#define INSTANTIATE(T)                                                      \
  INSTANTIATE_2D_AND_3D(LocalExtremaOperator, itk::CudaFeatures::Maxima, T) \
  INSTANTIATE_2D_AND_3D(LocalExtremaOperator, itk::CudaFeatures::Minima, T)
ITK_CUDA_FEATURES_FOR_EACH_SCALAR(INSTANTIATE)
