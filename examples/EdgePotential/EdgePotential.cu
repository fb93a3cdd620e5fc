// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Stencil.cuh"
#include "EdgePotential.h"

ITK_CUDA_FEATURES_INSTANTIATE_STENCIL(float, float, 3, EdgePotential);
