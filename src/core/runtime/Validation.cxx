// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Validation.h"

#include <cmath>
#include <limits>

namespace itk::CudaFeatures::detail
{
void
ValidatePointer(const void * pointer, std::size_t alignment, const char * name)
{
  if (pointer == nullptr)
  {
    throw Error(std::string("The ") + name + " pointer is null.");
  }
  if (reinterpret_cast<std::uintptr_t>(pointer) % alignment != 0)
  {
    throw Error(std::string("The ") + name + " pointer is not aligned to " + std::to_string(alignment) + " bytes.");
  }
}

void
ValidateSize(const Extent & size, unsigned int dimension, int components, std::size_t componentBytes)
{
  const auto refuse = [&size](const char * problem) {
    throw Error("The size " + std::to_string(size[0]) + " x " + std::to_string(size[1]) + " x " +
                std::to_string(size[2]) + ' ' + problem);
  };
  if (components < 1)
  {
    throw Error("A pixel needs at least one component, not " + std::to_string(components) + '.');
  }
  // This limit is far beyond any memory, and small enough that halos and scratch cannot overflow either.
  constexpr std::int64_t MostBytes = std::int64_t{ 1 } << 52;
  auto                   bytes = static_cast<std::int64_t>(componentBytes) * components;
  for (const std::int64_t length : size.values)
  {
    if (length < 1)
    {
      refuse("is empty.");
    }
    if (length > MostBytes / bytes)
    {
      refuse("overflows the address space.");
    }
    bytes *= length;
  }
  if (dimension == 2 && size[2] != 1)
  {
    refuse("is not 2D: its z size must be 1.");
  }
}

void
ValidateDimension(unsigned int dimension)
{
  if (dimension != 2 && dimension != 3)
  {
    throw Error("CudaImageFeatures supports 2D and 3D images.");
  }
}

void
ValidateSpacing(double spacing, unsigned int axis)
{
  if (spacing == 0 || !std::isfinite(spacing))
  {
    throw Error("The spacing along axis " + std::to_string(axis) + " is " + (spacing == 0 ? "zero." : "not finite."));
  }
}

void
ValidateInputHolds(const void * pixels, const Box & buffer, const Box & request)
{
  if (pixels == nullptr || !buffer.Contains(request))
  {
    throw Error(
      "The input's buffer does not hold the requested region. Was the image allocated, and not released since?");
  }
}

void
ValidateScratch(const Scratch & scratch, std::size_t bytesNeeded)
{
  if (scratch.bytes < bytesNeeded)
  {
    throw Error("The scratch has " + std::to_string(scratch.bytes) + " bytes, but " + std::to_string(bytesNeeded) +
                " are needed.");
  }
  if (bytesNeeded > 0)
  {
    ValidatePointer(scratch.data, 2 * sizeof(double), "scratch");
  }
}

void
ValidateAxis(unsigned int axis, unsigned int dimension)
{
  if (axis >= dimension)
  {
    throw Error("The direction " + std::to_string(axis) + " is not an axis of a " + std::to_string(dimension) +
                "D image.");
  }
}
} // namespace itk::CudaFeatures::detail
