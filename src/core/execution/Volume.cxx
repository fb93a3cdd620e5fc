// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Volume.h"

#include "CudaImageFeatures/detail/Validation.h"

namespace itk::CudaFeatures::detail
{
Volume
MakeDeviceVolume(const Box & box, const PixelFormat & pixel)
{
  Volume volume{ nullptr, box, pixel, Residence::Device };
  volume.owner = AllocateOnDevice(volume.Bytes());
  volume.data = volume.owner.get();
  return volume;
}

Volume
MakeHostVolume(const Box & box, const PixelFormat & pixel)
{
  Volume volume{ nullptr, box, pixel, Residence::Host };
  volume.data = AllocateOnHost(volume.Bytes());
  if (volume.data == nullptr)
  {
    throw Error("Not enough host memory for an intermediate image of " + std::to_string(volume.Bytes()) + " bytes.");
  }
  volume.owner = { volume.data, FreeOnHost };
  return volume;
}

void
ValidateComponents(const Volume & volume, int components, const char * name)
{
  if (volume.pixel.components != components)
  {
    throw Error(std::string("The ") + name + "'s pixels have " + std::to_string(volume.pixel.components) +
                " components, but " + std::to_string(components) + " are needed.");
  }
}

void
ValidateScalars(const Volume & input, const Volume & output)
{
  ValidateComponents(input, 1, "input");
  ValidateComponents(output, 1, "output");
}

void
ValidateApart(const Volume & input, const Volume & output)
{
  const auto from = reinterpret_cast<std::uintptr_t>(input.data);
  const auto to = reinterpret_cast<std::uintptr_t>(output.data);
  if (from < to + output.Bytes() && to < from + input.Bytes())
  {
    throw Error("The input and the output overlap.");
  }
}

void
ValidateGrid(const Grid & grid, const Volume & volume)
{
  ValidateDimension(grid.dimension);
  ValidateSize(volume.box.size, grid.dimension, volume.pixel.components, SizeOf(volume.pixel.type));
  for (unsigned int axis = 0; axis < grid.dimension; ++axis)
  {
    ValidateSpacing(grid.spacing[axis], axis);
  }
}
} // namespace itk::CudaFeatures::detail
