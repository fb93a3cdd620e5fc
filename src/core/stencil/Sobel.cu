// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Sobel.h"
#include "core/stencil/Instantiate.cuh"

#define INSTANTIATE(T) INSTANTIATE_TO_REAL(SobelOperator, T)
ITK_CUDA_FEATURES_FOR_EACH_SCALAR(INSTANTIATE)
