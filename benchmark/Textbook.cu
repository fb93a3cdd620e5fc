// SPDX-License-Identifier: Apache-2.0
#include "Report.h"
#include "Textbook.h"

#include <cuda_runtime.h>

namespace bench
{
namespace
{
__global__ void
GradientKernel(cudaTextureObject_t texture, uint3 size, float3 * output)
{
  const uint3 p{ blockIdx.x * blockDim.x + threadIdx.x,
                 blockIdx.y * blockDim.y + threadIdx.y,
                 blockIdx.z * blockDim.z + threadIdx.z };
  const auto  change = [&](float x, float y, float z) {
    return 0.5F * (tex3D<float>(texture, p.x + x, p.y + y, p.z + z) - tex3D<float>(texture, p.x - x, p.y - y, p.z - z));
  };
  if (p.x < size.x && p.y < size.y && p.z < size.z)
  {
    output[p.x + size.x * (p.y + std::size_t{ size.y } * p.z)] = { change(1, 0, 0), change(0, 1, 0), change(0, 0, 1) };
  }
}

__global__ void
NoiseKernel(float * values, std::size_t count)
{
  if (const std::size_t i = std::size_t{ blockIdx.x } * blockDim.x + threadIdx.x; i < count)
  {
    const std::size_t mixed = i * 0x9e3779b97f4a7c15U;
    values[i] = static_cast<float>((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U >> 40) / 4096;
  }
}
} // namespace

void
TextbookGradient(const float * input, const itk::CudaFeatures::Extent & extent, float * output)
{
  const uint3                 size = make_uint3(extent[0], extent[1], extent[2]);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms           copy{};
  copy.extent = make_cudaExtent(size.x, size.y, size.z);
  copy.srcPtr = make_cudaPitchedPtr(const_cast<float *>(input), size.x * sizeof(float), size.x, size.y);
  copy.kind = cudaMemcpyDeviceToDevice;
  Check(cudaMalloc3DArray(&copy.dstArray, &format, copy.extent));
  Check(cudaMemcpy3D(&copy));

  cudaResourceDesc resource{};
  resource.res.array.array = copy.dstArray;
  cudaTextureDesc sampling{};
  for (auto & mode : sampling.addressMode)
  {
    mode = cudaAddressModeClamp;
  }
  cudaTextureObject_t texture{};
  Check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  GradientKernel<<<dim3((size.x + 7) / 8, (size.y + 7) / 8, (size.z + 7) / 8), dim3(8, 8, 8)>>>(
    texture, size, reinterpret_cast<float3 *>(output));
  Check(cudaDeviceSynchronize());
  Check(cudaDestroyTextureObject(texture));
  Check(cudaFreeArray(copy.dstArray));
}

void
FillWithNoise(float * values, std::size_t count)
{
  NoiseKernel<<<static_cast<unsigned int>((count + 255) / 256), 256>>>(values, count);
  Check(cudaDeviceSynchronize());
}
} // namespace bench
