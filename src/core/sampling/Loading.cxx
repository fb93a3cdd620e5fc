// SPDX-License-Identifier: Apache-2.0
#include "core/sampling/Loading.h"

#include "CudaImageFeatures/Intensity.h"
#include "core/sampling/Sampling.h"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
void
ValidateSampled(const Grid & grid, const Volume & volume, int components, const char * name)
{
  ValidateGrid(grid, volume);
  ValidateComponents(volume, components, name);
  const Extent & size = volume.box.size;
  if (std::max({ size[0], size[1], size[2] }) > FarthestIndex ||
      PixelCount(size) / size[grid.dimension - 1] * components > MostComponentsOfASlice)
  {
    throw UnavailableError(std::string("The ") + name + " has an axis of more than " + std::to_string(FarthestIndex) +
                           " pixels, or a slice of more than " + std::to_string(MostComponentsOfASlice) + " values.");
  }
}

void
LoadInto(const Executor & executor, const Volume & from, const Volume & to)
{
  if (from.pixel.type != to.pixel.type || !(from.box.size == to.box.size))
  {
    Run(Portion(executor, 0), CastParameters{}, from, to);
  }
  else if (from.data != to.data)
  {
    executor.Copy(from, to);
  }
}

Volume
LoadAs(const Executor & executor, const Volume & volume, ScalarType type)
{
  if (volume.IsOnDevice() && volume.pixel.type == type)
  {
    return volume;
  }
  Volume loaded = executor.Allocate(volume.box, { type, volume.pixel.components });
  LoadInto(executor, volume, loaded);
  return loaded;
}
} // namespace itk::CudaFeatures::detail
