// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Gradient.h"
#include "core/stencil/Instantiate.cuh"

#define TO_REAL(T) INSTANTIATE_TO_REAL(GradientMagnitudeOperator, T)
#define TO_SAME(T) INSTANTIATE_2D_AND_3D(GradientMagnitudeOperator, T, T)
ITK_CUDA_FEATURES_FOR_EACH_SCALAR(TO_REAL)
ITK_CUDA_FEATURES_FOR_EACH_INTEGER(TO_SAME)
