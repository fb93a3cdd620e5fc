// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Stencil.cuh"
#include "support/Functors.h"

using Pair = itk::CudaFeatures::Vec<float, 2>;

ITK_CUDA_FEATURES_INSTANTIATE_STENCIL(short, float, 3, test::BoxSum);
ITK_CUDA_FEATURES_INSTANTIATE_STENCIL(Pair, Pair, 2, test::DivergenceAndCurl);
ITK_CUDA_FEATURES_INSTANTIATE_STENCIL(float, float, 3, test::FarNeighbor);
