// SPDX-License-Identifier: Apache-2.0
#include "Raster.h"

#include "CudaImageFeatures/detail/Memory.h"
#include "itkImageIOBase.h"
#include "itkMultiThreaderBase.h"

#include <algorithm>

namespace cli
{
double
Layout::Bytes() const
{
  auto bytes = static_cast<double>(pixel.Bytes());
  for (const std::size_t length : geometry.size)
  {
    bytes *= static_cast<double>(length);
  }
  return bytes;
}

Raster
Raster::Allocate(const Layout & layout)
{
  void * pixels = cuda::detail::AllocateOnHost(layout.geometry.PixelCount() * layout.pixel.Bytes());
  if (pixels == nullptr)
  {
    throw std::bad_alloc();
  }
  return { layout, { pixels, cuda::detail::FreeOnHost } };
}

double
Raster::operator[](std::size_t index) const
{
  double value = 0;
  cuda::VisitScalarType(layout.pixel.type,
                        [&](auto zero) { value = static_cast<const decltype(zero) *>(pixels.get())[index]; });
  return value;
}

itk::IOComponentEnum
ComponentEnumOf(cuda::ScalarType type)
{
  itk::IOComponentEnum component{};
  cuda::VisitScalarType(type, [&](auto zero) { component = itk::ImageIOBase::MapPixelType<decltype(zero)>::CType; });
  return component;
}

std::string
Describe(const Geometry & geometry)
{
  std::string text = std::to_string(geometry.size[0]);
  for (unsigned int axis = 1; axis < geometry.dimension; ++axis)
  {
    text += " x " + std::to_string(geometry.size[axis]);
  }
  return text;
}

std::string
Describe(const PixelFormat & pixel)
{
  std::string type = itk::ImageIOBase::GetComponentTypeAsString(ComponentEnumOf(pixel.type));
  std::replace(type.begin(), type.end(), '_', ' ');
  return pixel.components == 1 ? type + " pixels"
                               : "pixels of " + std::to_string(pixel.components) + ' ' + type + " components";
}

Raster
Convert(const Raster & raster, cuda::ScalarType type)
{
  if (type == raster.layout.pixel.type)
  {
    return raster;
  }
  Layout layout = raster.layout;
  layout.pixel.type = type;
  Raster                result = Raster::Allocate(layout);
  constexpr std::size_t Chunk = 1 << 20;
  const auto            convertChunk = [&](std::size_t chunk) {
    cuda::VisitScalarType(raster.layout.pixel.type, [&](auto from) {
      cuda::VisitScalarType(type, [&](auto to) {
        const auto * source = static_cast<const decltype(from) *>(raster.pixels.get());
        std::transform(source + chunk * Chunk,
                       source + std::min((chunk + 1) * Chunk, raster.ValueCount()),
                       static_cast<decltype(to) *>(result.pixels.get()) + chunk * Chunk,
                       [](auto value) { return static_cast<decltype(to)>(value); });
      });
    });
  };
  itk::MultiThreaderBase::New()->ParallelizeArray(0, (raster.ValueCount() + Chunk - 1) / Chunk, convertChunk, nullptr);
  return result;
}

Raster
ExtractChannel(const Raster & raster, unsigned int channel)
{
  Raster            result = Raster::Allocate({ raster.layout.geometry, { raster.layout.pixel.type } });
  const std::size_t count = result.ValueCount();
  cuda::VisitScalarType(raster.layout.pixel.type, [&](auto zero) {
    const auto * source = static_cast<const decltype(zero) *>(raster.pixels.get()) + channel;
    auto *       target = static_cast<decltype(zero) *>(result.pixels.get());
    for (std::size_t i = 0; i < count; ++i)
    {
      target[i] = source[i * raster.layout.pixel.components];
    }
  });
  return result;
}

bool
IsGrey(const Raster & colours)
{
  const unsigned int components = colours.layout.pixel.components;
  for (std::size_t i = 0; components >= 3 && i < colours.ValueCount(); i += components)
  {
    if (colours[i] != colours[i + 1] || colours[i] != colours[i + 2])
    {
      return false;
    }
  }
  return true;
}
} // namespace cli
