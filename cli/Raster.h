// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Raster_h
#define CudaImageFeatures_cli_Raster_h

#include "CudaImageFeatures/Types.h"
#include "vnl/vnl_matrix_fixed.h"
#include "vnl/vnl_vector_fixed.h"

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// Images whose pixel type is a run-time value, so that only the filters are compiled for each type.
namespace cli
{
namespace cuda = itk::CudaFeatures;
using Vector3 = vnl_vector_fixed<double, 3>;
using Matrix3 = vnl_matrix_fixed<double, 3, 3>;

Matrix3
Diagonal(double x, double y, double z);

/** Where the pixels are, in ITK's space (LPS). In 2D, the third axis keeps its defaults. */
struct Geometry
{
  unsigned int               dimension = 3;
  std::array<std::size_t, 3> size{ 1, 1, 1 };
  Vector3                    spacing{ 1, 1, 1 };
  Vector3                    origin{ 0, 0, 0 };
  /** Each column is an axis. */
  Matrix3 direction = Diagonal(1, 1, 1);
  /** Of the spacing and the origin, in millimetres; 0 where the file names none. */
  double unit = 0;
  /** Whether the direction says where a patient's left, back and head are. */
  bool isAnatomical = false;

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

  [[nodiscard]] bool
  IsSheared() const;

  /** Turns derivatives along the axes into a gradient. It is the direction itself unless the grid is sheared. */
  [[nodiscard]] Matrix3
  DualDirection() const;

  /** Takes the spacing and the direction from the way between two pixels. */
  void
  SetStep(unsigned int axis, const Vector3 & step);
};

enum class PixelKind
{
  Scalar,
  Colour,
  /** Any other components, such as channels. */
  Vector,
  Gradient,
  /** Symmetric: the upper triangle, row by row. */
  Tensor
};

struct PixelFormat
{
  cuda::ScalarType type{};
  unsigned int     components = 1;
  PixelKind        kind = PixelKind::Scalar;
  /** Whether the components follow the axes of the grid instead of those of space. */
  bool inGridAxes = false;

  [[nodiscard]] std::size_t
  Bytes() const
  {
    return components * cuda::SizeOf(type);
  }

  template <typename... T>
  [[nodiscard]] bool
  IsAnyOf() const
  {
    return ((type == cuda::ScalarTypeOf<T>) || ...);
  }

  [[nodiscard]] bool
  IsReal() const
  {
    return IsAnyOf<float, double>();
  }
};

/** A fourth axis, such as time. Its volumes follow one another in memory. */
struct Series
{
  std::size_t count = 1;
  double      step = 1;
};

struct Layout
{
  Geometry    geometry;
  PixelFormat pixel;
  Series      series{};

  /** A double, since a header may claim more than an integer holds. */
  [[nodiscard]] double
  Bytes() const;

  /** The dimension of the tensors that the pixels can be; 0 if they cannot. */
  [[nodiscard]] unsigned int
  TensorDimension() const;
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
    return layout.series.count * layout.geometry.PixelCount() * layout.pixel.components;
  }

  [[nodiscard]] std::size_t
  Bytes() const
  {
    return ValueCount() * cuda::SizeOf(layout.pixel.type);
  }

  [[nodiscard]] char *
  Data() const
  {
    return static_cast<char *>(pixels.get());
  }

  /** A component, counted through the whole buffer. */
  double
  operator[](std::size_t index) const;

  /** One volume of a series, which shares its pixels. */
  [[nodiscard]] Raster
  Volume(std::size_t index) const;
};

/** Such as "512 x 512 x 90". */
std::string
Describe(const Geometry & geometry);

/** Such as "short pixels" or "pixels of 3 float components". */
std::string
Describe(const PixelFormat & pixel);

/** Such as "20 volumes of 64 x 64 x 30 short pixels". */
std::string
Describe(const Layout & layout);

/** The millimetres in a unit of length, however microscopes spell it; 0 for anything else. */
double
UnitNamed(const std::string & name);

/** In ASCII; empty for no unit. */
std::string
NameOfUnit(double unit);

/** Calls `work` from several threads, with ranges of up to `chunk` that cover 0 to `count`. */
void
InParallel(std::size_t count, std::size_t chunk, const std::function<void(std::size_t, std::size_t)> & work);

/** Where the values of an image lie in a buffer, counted in values. */
struct Strides
{
  /** Of each component in the first pixel. */
  std::vector<std::size_t> components;
  /** Along x, y, z and the series. */
  std::array<std::size_t, 4> axes;

  /** Those of a Raster. */
  static Strides
  Of(const Layout & layout);
};

/** The image that lies in `buffer` at `strides`. It shares the buffer if that has the order of a Raster. */
Raster
Gather(const std::shared_ptr<void> & buffer, const Layout & layout, const Strides & strides);

Raster
ExtractComponent(const Raster & raster, unsigned int component);

/** Applied to each value as it is converted. */
struct Scaling
{
  double slope = 1;
  double intercept = 0;
};

/** Integers are rounded and saturate, which adds to `saturated`, and NaN becomes 0 in them. The result shares the
 * pixels if nothing changes. */
Raster
Convert(const Raster & raster, cuda::ScalarType type, Scaling scaling = {}, std::size_t * saturated = nullptr);

/** Turns 64-bit integers, which were read into a raster of doubles, into those. */
void
ConvertWideIntegers(const Raster & raster, bool areSigned);
} // namespace cli

#endif
