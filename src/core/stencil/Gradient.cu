// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Gradient.h"
#include "core/stencil/Instantiate.cuh"

#define INSTANTIATE(T) INSTANTIATE_TO_REAL(GradientOperator, T)
ITK_CUDA_FEATURES_FOR_EACH_SCALAR(INSTANTIATE)
