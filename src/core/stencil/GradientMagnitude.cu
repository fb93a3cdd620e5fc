// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Gradient.h"
#include "core/stencil/Instantiate.cuh"

#define TO_REAL(T) INSTANTIATE_TO_REAL(GradientMagnitudeOperator, T)
#define TO_SAME(T) INSTANTIATE_TO_SAME(GradientMagnitudeOperator, T)
ITK_CUDA_FEATURES_FOR_EACH_SCALAR(TO_REAL)
ITK_CUDA_FEATURES_FOR_EACH_INTEGER(TO_SAME)
