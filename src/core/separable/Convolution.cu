// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Convolution.h"
#include "core/stencil/Instantiate.cuh"

#define TO_REAL(T) INSTANTIATE_TO_REAL(ConvolutionOperator, T)
#define TO_SAME(T) INSTANTIATE_TO_SAME(ConvolutionOperator, T)
ITK_CUDA_FEATURES_FOR_EACH_SCALAR(TO_REAL)
ITK_CUDA_FEATURES_FOR_EACH_INTEGER(TO_SAME)

#ifndef ITK_CUDA_FEATURES_OTHER_OUTPUTS
ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(CudaImageFeatures_EXPORT,
                                       itk::CudaFeatures::ConvolutionOperator<float, float, 2, float>);
ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(CudaImageFeatures_EXPORT,
                                       itk::CudaFeatures::ConvolutionOperator<float, float, 3, float>);
ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(CudaImageFeatures_EXPORT,
                                       itk::CudaFeatures::detail::ShortConvolutionOperator<2>);
ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(CudaImageFeatures_EXPORT,
                                       itk::CudaFeatures::detail::ShortConvolutionOperator<3>);
#endif
