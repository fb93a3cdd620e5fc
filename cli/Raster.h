// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Raster_h
#define CudaImageFeatures_cli_Raster_h

#include "CudaImageFeatures/Types.h"
#include "itkCommonEnums.h"
#include "itkMatrix.h"

#include <array>
#include <memory>
#include <string>

// Images whose pixel type is a run-time value, so that only the filters are compiled for each type.
namespace cli
{
namespace cuda = itk::CudaFeatures;

/** Where the pixels are in space. In 2D, the third axis keeps its defaults. */
struct Geometry
{
  unsigned int               dimension = 3;
  std::array<std::size_t, 3> size{ 1, 1, 1 };
  std::array<double, 3>      spacing{ 1, 1, 1 };
  std::array<double, 3>      origin{};
  /** Each column is an axis. */
  itk::Matrix<double, 3, 3> direction = itk::Matrix<double, 3, 3>::GetIdentity();

  [[nodiscard]] std::size_t
  PixelCount() const
  {
    return size[0] * size[1] * size[2];
  }

  /** 2 for a volume of one slice too. */
  [[nodiscard]] unsigned int
  SpannedAxes() const
  {
    return size[2] == 1 ? 2 : 3;
  }
};

struct PixelFormat
{
  cuda::ScalarType type{};
  unsigned int     components = 1;
  itk::IOPixelEnum kind = itk::IOPixelEnum::SCALAR;

  [[nodiscard]] std::size_t
  Bytes() const
  {
    return components * cuda::SizeOf(type);
  }

  [[nodiscard]] bool
  IsColour() const
  {
    return kind == itk::IOPixelEnum::RGB || kind == itk::IOPixelEnum::RGBA;
  }
};

struct Layout
{
  Geometry    geometry;
  PixelFormat pixel;

  /** A double, since a header may claim more than an integer holds. */
  [[nodiscard]] double
  Bytes() const;
};

struct Raster
{
  Layout                layout;
  std::shared_ptr<void> pixels;

  /** With no values yet. */
  static Raster
  Allocate(const Layout & layout);

  [[nodiscard]] std::size_t
  ValueCount() const
  {
    return layout.geometry.PixelCount() * layout.pixel.components;
  }

  /** A component, counted through the whole buffer. */
  double
  operator[](std::size_t index) const;
};

itk::IOComponentEnum
ComponentEnumOf(cuda::ScalarType type);

/** Such as "512 x 512 x 90". */
std::string
Describe(const Geometry & geometry);

/** Such as "short pixels" or "pixels of 3 float components". */
std::string
Describe(const PixelFormat & pixel);

/** Shares the pixels if they have that type already. */
Raster
Convert(const Raster & raster, cuda::ScalarType type);

Raster
ExtractChannel(const Raster & raster, unsigned int channel);

/** Whether red, green and blue agree in every pixel. Alpha is ignored. */
bool
IsGrey(const Raster & colours);
} // namespace cli

#endif
