// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/detail/Volume.h"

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
} // namespace itk::CudaFeatures::detail
