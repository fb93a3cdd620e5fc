// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/VectorGradientMagnitude.h"
#include "core/stencil/Instantiate.cuh"

#define INSTANTIATE(T) INSTANTIATE_TO_REAL(VectorGradientMagnitudeOperator, T)
ITK_CUDA_FEATURES_FOR_EACH_SCALAR(INSTANTIATE)
