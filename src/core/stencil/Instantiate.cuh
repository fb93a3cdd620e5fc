// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Instantiate_cuh
#define CudaImageFeatures_src_Instantiate_cuh

#include "CudaImageFeatures/Stencil.cuh"

/** Instantiates and exports `Operator<arguments..., 2>` and `Operator<arguments..., 3>`. */
#define INSTANTIATE_2D_AND_3D(Operator, ...)                                                                     \
  ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(CudaImageFeatures_EXPORT, itk::CudaFeatures::Operator<__VA_ARGS__, 2>); \
  ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(CudaImageFeatures_EXPORT, itk::CudaFeatures::Operator<__VA_ARGS__, 3>);

// A file that uses the two macros below is listed under STENCILS in src/CMakeLists.txt, which compiles it twice. The
// first object has the one output type that the Python package gives each input, and the second has the others.
#ifndef ITK_CUDA_FEATURES_OTHER_OUTPUTS
#  define INSTANTIATE_TO_REAL(Operator, TInput) \
    INSTANTIATE_2D_AND_3D(Operator, TInput, std::conditional_t<itk::CudaFeatures::FitsFloat<TInput>, float, double>)
#  define INSTANTIATE_TO_SAME(Operator, TInput)
#else
#  define INSTANTIATE_TO_REAL(Operator, TInput) \
    INSTANTIATE_2D_AND_3D(Operator, TInput, std::conditional_t<itk::CudaFeatures::FitsFloat<TInput>, double, float>)
#  define INSTANTIATE_TO_SAME(Operator, TInput) INSTANTIATE_2D_AND_3D(Operator, TInput, TInput)
#endif

#endif
