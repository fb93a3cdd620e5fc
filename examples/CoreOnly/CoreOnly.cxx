// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/RecursiveGaussian.h"
#include "CudaImageFeatures/Runtime.h"

#include <cuda_runtime_api.h>

#include <iostream>
#include <memory>
#include <numeric>

namespace
{
void
Check(cudaError_t status)
{
  if (status != cudaSuccess)
  {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

std::shared_ptr<float>
OnDevice(std::size_t bytes)
{
  void * memory = nullptr;
  Check(cudaMalloc(&memory, bytes));
  return { static_cast<float *>(memory), cudaFree };
}
} // namespace

int
main()
try
{
  namespace cif = itk::CudaFeatures;
  const cif::Extent           size{ 64, 64, 1 };
  const auto                  magnitude = cif::GradientMagnitudeRecursiveGaussian(cif::Grid{ 2 }, 1.5);
  const cif::ImageView<float> image{ nullptr, size };
  const std::size_t           scratchBytes = cif::ScratchBytes(magnitude, image, image);

  if (const std::string reason = cif::WhyNoGPU(); !reason.empty())
  {
    std::cout << "Planned " << scratchBytes << " bytes of scratch, but " << reason << '\n';
    return 0;
  }
  // A ramp whose gradient is (1, 64).
  std::vector<float> pixels(cif::PixelCount(size));
  std::iota(pixels.begin(), pixels.end(), 0.0F);
  const std::size_t bytes = pixels.size() * sizeof(float);
  const auto        input = OnDevice(bytes);
  const auto        output = OnDevice(bytes);
  const auto        scratch = OnDevice(scratchBytes);
  Check(cudaMemcpy(input.get(), pixels.data(), bytes, cudaMemcpyHostToDevice));

  cif::LaunchRecursiveGaussian<float>(magnitude, { input.get(), size }, output.get(), { scratch.get(), scratchBytes });

  Check(cudaMemcpy(pixels.data(), output.get(), bytes, cudaMemcpyDeviceToHost));
  std::cout << "Magnitude " << pixels[32 * 64 + 32] << '\n';
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
