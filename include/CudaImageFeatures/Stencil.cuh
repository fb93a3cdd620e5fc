// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Stencil_cuh
#define CudaImageFeatures_Stencil_cuh

#include "CudaImageFeatures/FunctorStencil.h"
#include "CudaImageFeatures/detail/Launch.cuh"
#include "CudaImageFeatures/detail/TileKernel.cuh"
#include "CudaImageFeatures/detail/WindowKernel.cuh"

namespace itk::CudaFeatures::detail
{
template <typename TOperator>
void
LaunchStencilKernel(const TOperator &             stencil,
                    const StencilProblem &        problem,
                    typename TOperator::InputType constant,
                    Stream                        stream)
{
  static_assert(std::is_trivially_copyable_v<TOperator>,
                "A stencil is copied to the GPU, so it must be trivially copyable.");
  DispatchStencil(problem, stream, [&](const StencilSlab & slab) {
    const dim3 blocks(slab.blocks[0], slab.blocks[1], slab.blocks[2]);
    const dim3 threads(slab.threads[0], slab.threads[1]);
    if constexpr (HasWindowKernel<TOperator>)
    {
      if (slab.usesWindows)
      {
        const dim3 ofWindows(blocks.x, DivideUp<unsigned int>(blocks.y, WindowHeight<TOperator>), blocks.z);
        LaunchKernel(WindowKernel<TOperator>, ofWindows, threads, 0, stream, slab, stencil);
        return;
      }
    }
    LaunchKernel(TileKernel<TOperator>, blocks, threads, slab.tile.sharedBytes, stream, slab, stencil, constant);
  });
}
} // namespace itk::CudaFeatures::detail

/** Compiles the kernel of an operator, with `visibility` on its launcher. Use it at global scope in a .cu file. */
#define ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(visibility, ...)                         \
  template visibility void itk::CudaFeatures::detail::LaunchStencilKernel<__VA_ARGS__>( \
    const __VA_ARGS__ &,                                                                \
    const itk::CudaFeatures::detail::StencilProblem &,                                  \
    __VA_ARGS__::InputType,                                                             \
    itk::CudaFeatures::Stream)

/** Compiles the kernel of a functor: (input pixel, output pixel, dimension, functor). See FunctorOperator. */
#define ITK_CUDA_FEATURES_INSTANTIATE_STENCIL(...) \
  ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(, itk::CudaFeatures::FunctorOperator<__VA_ARGS__>)

#endif
