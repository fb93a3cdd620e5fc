// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Laplacian.h"
#include "core/stencil/Instantiate.cuh"

#define INSTANTIATE(T) INSTANTIATE_TO_REAL(LaplacianOperator, T)
ITK_CUDA_FEATURES_FOR_EACH_REAL(INSTANTIATE)
