// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Volume_h
#define CudaImageFeatures_detail_Volume_h

#include "CudaImageFeatures/Geometry.h"
#include "CudaImageFeatures/detail/Memory.h"

namespace itk::CudaFeatures::detail
{
struct PixelFormat
{
  ScalarType type{};
  int        components = 1;

  [[nodiscard]] std::size_t
  Bytes() const
  {
    return SizeOf(type) * components;
  }
};

enum class Residence
{
  Host,
  PinnedHost,
  Device
};

/** Pixels, wherever they are. One with no data stands for an image that is left out. */
struct Volume
{
  void *      data = nullptr;
  Box         box{};
  PixelFormat pixel{};
  Residence   residence = Residence::Host;
  /** Keeps the memory allocated, or pinned, where the module is the one to do that. */
  std::shared_ptr<void> owner = nullptr;

  [[nodiscard]] std::size_t
  Bytes() const
  {
    return static_cast<std::size_t>(PixelCount(box.size)) * pixel.Bytes();
  }
  [[nodiscard]] bool
  IsOnDevice() const
  {
    return residence == Residence::Device;
  }
};

CudaImageFeatures_EXPORT Volume
MakeDeviceVolume(const Box & box, const PixelFormat & pixel);

CudaImageFeatures_EXPORT Volume
MakeHostVolume(const Box & box, const PixelFormat & pixel);

/** Throws unless the pixels of `volume`, which `name` names in the message, have that many components. */
CudaImageFeatures_EXPORT void
ValidateComponents(const Volume & volume, int components, const char * name);

/** Throws unless both have scalar pixels. */
CudaImageFeatures_EXPORT void
ValidateScalars(const Volume & input, const Volume & output);

CudaImageFeatures_EXPORT void
ValidateApart(const Volume & input, const Volume & output);

/** Throws unless the dimension is 2 or 3 and suits the volume, and the spacing can be divided by. */
CudaImageFeatures_EXPORT void
ValidateGrid(const Grid & grid, const Volume & volume);
} // namespace itk::CudaFeatures::detail

#endif
