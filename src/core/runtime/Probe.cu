// SPDX-License-Identifier: Apache-2.0
#include <cuda_runtime.h>

namespace itk::CudaFeatures::detail
{
namespace
{
__global__ void
EmptyKernel()
{}
} // namespace

cudaError_t
ProbeKernels()
{
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, EmptyKernel);
}
} // namespace itk::CudaFeatures::detail
