// SPDX-License-Identifier: Apache-2.0
#include "itkCudaFeatures/detail/ImageAccess.h"

namespace itk::CudaFeatures::detail
{
ImageAccess::~ImageAccess() = default;

Volume
ImageAccess::AllocateForWriting()
{
  ReuseMemory();
  Allocate();
  return ForWriting();
}

Images::Images() = default;
Images::Images(Images &&) noexcept = default;
Images::~Images() = default;

void
Images::AddInput(std::unique_ptr<ImageAccess> image)
{
  inputs.push_back(std::move(image));
}

void
Images::AddOutput(std::unique_ptr<ImageAccess> image)
{
  outputs.push_back(std::move(image));
}
} // namespace itk::CudaFeatures::detail
