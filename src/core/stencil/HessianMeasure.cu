// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/HessianMeasure.h"
#include "core/stencil/Instantiate.cuh"

#define INSTANTIATE(T)                           \
  INSTANTIATE_TO_REAL(HessianMeasureOperator, T) \
  INSTANTIATE_TO_REAL(EigenvaluesOperator, T)
ITK_CUDA_FEATURES_FOR_EACH_REAL(INSTANTIATE)
