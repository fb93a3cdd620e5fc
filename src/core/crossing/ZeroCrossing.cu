// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/ZeroCrossing.h"
#include "core/crossing/PairedLaplacian.h"
#include "core/stencil/Instantiate.cuh"

#define INSTANTIATE(T) INSTANTIATE_2D_AND_3D(ZeroCrossingOperator, T)
ITK_CUDA_FEATURES_FOR_EACH_REAL(INSTANTIATE)
INSTANTIATE_2D_AND_3D(detail::PairedLaplacianOperator, float)
