// SPDX-License-Identifier: Apache-2.0
#include "Raster.h"

#include "CudaImageFeatures/detail/RealTypes.h"
#include "CudaImageFeatures/detail/Memory.h"
#include "itkImageIOBase.h"
#include "itkMultiThreaderBase.h"
#include "vnl/vnl_inverse.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

namespace cli
{
namespace
{
constexpr std::size_t ValuesInChunk = 1 << 18;

/** The first spelling of each is the one that is written. */
constexpr std::pair<const char *, double> Units[] = {
  { "m", 1e3 },      { "meter", 1e3 },      { "inch", 25.4 },      { "in", 25.4 },       { "cm", 10 },
  { "mm", 1 },       { "um", 1e-3 },        { "micron", 1e-3 },    { "microns", 1e-3 },  { "micrometer", 1e-3 },
  { "\xb5m", 1e-3 }, { "\xc2\xb5m", 1e-3 }, { "\xce\xbcm", 1e-3 }, { "\\u00B5m", 1e-3 }, { "&#181;m", 1e-3 },
  { "nm", 1e-6 },    { "nanometer", 1e-6 }, { "angstrom", 1e-7 },  { "\xc3\x85", 1e-7 }, { "\\u00C5", 1e-7 }
};

/** Returns how many values saturated. */
template <typename TFrom, typename TTo>
std::size_t
ConvertValues(const TFrom * from, TTo * to, std::size_t count, Scaling scaling)
{
  std::size_t saturated = 0;
  for (std::size_t i = 0; i < count; ++i)
  {
    double value = from[i] * scaling.slope + scaling.intercept;
    if constexpr (std::is_integral_v<TTo>)
    {
      const double rounded = std::nearbyint(value);
      value = std::isnan(rounded)
                ? 0
                : std::clamp<double>(rounded, std::numeric_limits<TTo>::lowest(), std::numeric_limits<TTo>::max());
      saturated += value != rounded ? 1 : 0;
    }
    to[i] = static_cast<TTo>(value);
  }
  return saturated;
}

template <typename T>
void
GatherRow(const T * from, T * to, std::size_t length, const Strides & strides)
{
  const std::size_t components = strides.components.size();
  for (std::size_t c = 0; c < components; ++c)
  {
    for (std::size_t x = 0; x < length; ++x)
    {
      to[x * components + c] = from[strides.components[c] + x * strides.axes[0]];
    }
  }
}
} // namespace

Matrix3
Diagonal(double x, double y, double z)
{
  return Matrix3(std::array<double, 9>{ x, 0, 0, 0, y, 0, 0, 0, z }.data());
}

bool
Geometry::IsSheared() const
{
  // Headers round the direction, to as few as four digits.
  constexpr double Tolerance = 1e-3;
  const Matrix3    cosines = direction.transpose() * direction;
  return std::abs(cosines(0, 1)) > Tolerance ||
         (SpannedAxes() == 3 && std::max(std::abs(cosines(0, 2)), std::abs(cosines(1, 2))) > Tolerance);
}

Matrix3
Geometry::DualDirection() const
{
  return IsSheared() ? vnl_inverse(direction).transpose() : direction;
}

void
Geometry::SetStep(unsigned int axis, const Vector3 & step)
{
  spacing[axis] = step.magnitude();
  if (spacing[axis] > 0 && std::isfinite(spacing[axis]))
  {
    direction.set_column(axis, step / spacing[axis]);
  }
}

double
Layout::Bytes() const
{
  auto bytes = static_cast<double>(pixel.Bytes()) * static_cast<double>(series.count);
  for (const std::size_t length : geometry.size)
  {
    bytes *= static_cast<double>(length);
  }
  return bytes;
}

unsigned int
Layout::TensorDimension() const
{
  if (!pixel.IsReal() || pixel.kind == PixelKind::Colour || pixel.kind == PixelKind::Gradient)
  {
    return 0;
  }
  if (pixel.components == 6 && geometry.dimension == 3)
  {
    return 3;
  }
  return pixel.components == 3 && geometry.SpannedAxes() == 2 ? 2 : 0;
}

Raster
Raster::Allocate(const Layout & layout)
{
  void * pixels = cuda::detail::AllocateOnHost(Raster{ layout, nullptr }.Bytes());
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

Raster
Raster::Volume(std::size_t index) const
{
  Raster volume{ { layout.geometry, layout.pixel }, nullptr };
  if (pixels)
  {
    volume.pixels = { pixels, Data() + index * volume.Bytes() };
  }
  return volume;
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
  std::string type;
  cuda::VisitScalarType(pixel.type, [&type](auto zero) {
    type = itk::ImageIOBase::GetComponentTypeAsString(itk::ImageIOBase::MapPixelType<decltype(zero)>::CType);
  });
  std::replace(type.begin(), type.end(), '_', ' ');
  return pixel.components == 1 ? type + " pixels"
                               : "pixels of " + std::to_string(pixel.components) + ' ' + type + " components";
}

std::string
Describe(const Layout & layout)
{
  return (layout.series.count > 1 ? std::to_string(layout.series.count) + " volumes of " : "") +
         Describe(layout.geometry) + ' ' + Describe(layout.pixel);
}

double
UnitNamed(const std::string & name)
{
  const auto * found = std::find_if(std::begin(Units), std::end(Units), [&](auto unit) { return unit.first == name; });
  return found != std::end(Units) ? found->second : 0;
}

std::string
NameOfUnit(double unit)
{
  const auto * found = std::find_if(std::begin(Units), std::end(Units), [&](auto own) { return own.second == unit; });
  return found != std::end(Units) ? found->first : "";
}

void
InParallel(std::size_t count, std::size_t chunk, const std::function<void(std::size_t, std::size_t)> & work)
{
  itk::MultiThreaderBase::New()->ParallelizeArray(
    0, (count + chunk - 1) / chunk, [&](std::size_t i) { work(i * chunk, std::min((i + 1) * chunk, count)); }, nullptr);
}

Strides
Strides::Of(const Layout & layout)
{
  const auto &      size = layout.geometry.size;
  const std::size_t x = layout.pixel.components;
  Strides           strides{ std::vector<std::size_t>(x),
                   { x, x * size[0], x * size[0] * size[1], x * layout.geometry.PixelCount() } };
  std::iota(strides.components.begin(), strides.components.end(), 0);
  return strides;
}

Raster
Gather(const std::shared_ptr<void> & buffer, const Layout & layout, const Strides & strides)
{
  const auto &                     size = layout.geometry.size;
  const std::array<std::size_t, 4> lengths{ size[0], size[1], size[2], layout.series.count };
  const Strides                    dense = Strides::Of(layout);
  bool                             isDense = strides.components == dense.components;
  for (std::size_t axis = 0; axis < lengths.size(); ++axis)
  {
    isDense = isDense && (lengths[axis] == 1 || strides.axes[axis] == dense.axes[axis]);
  }
  if (isDense)
  {
    return { layout, buffer };
  }
  Raster            result = Raster::Allocate(layout);
  const std::size_t rowValues = dense.axes[1];
  InParallel(result.ValueCount() / rowValues, ValuesInChunk / rowValues + 1, [&](std::size_t row, std::size_t end) {
    for (; row < end; ++row)
    {
      const std::size_t slice = row / size[1];
      const std::size_t start =
        row % size[1] * strides.axes[1] + slice % size[2] * strides.axes[2] + slice / size[2] * strides.axes[3];
      cuda::VisitScalarType(layout.pixel.type, [&](auto zero) {
        using T = decltype(zero);
        GatherRow(static_cast<const T *>(buffer.get()) + start,
                  static_cast<T *>(result.pixels.get()) + row * rowValues,
                  size[0],
                  strides);
      });
    }
  });
  return result;
}

Raster
ExtractComponent(const Raster & raster, unsigned int component)
{
  const auto & [geometry, pixel, series] = raster.layout;
  return Gather(
    raster.pixels, { geometry, { pixel.type }, series }, { { component }, Strides::Of(raster.layout).axes });
}

Raster
Convert(const Raster & raster, cuda::ScalarType type, Scaling scaling, std::size_t * saturated)
{
  if (type == raster.layout.pixel.type && scaling.slope == 1 && scaling.intercept == 0)
  {
    return raster;
  }
  Layout layout = raster.layout;
  layout.pixel.type = type;
  Raster                   result = Raster::Allocate(layout);
  std::atomic<std::size_t> count = 0;
  InParallel(raster.ValueCount(), ValuesInChunk, [&](std::size_t begin, std::size_t end) {
    cuda::VisitScalarType(raster.layout.pixel.type, [&](auto from) {
      cuda::VisitScalarType(type, [&](auto to) {
        count += ConvertValues(static_cast<const decltype(from) *>(raster.pixels.get()) + begin,
                               static_cast<decltype(to) *>(result.pixels.get()) + begin,
                               end - begin,
                               scaling);
      });
    });
  });
  if (saturated != nullptr)
  {
    *saturated += count;
  }
  return result;
}

void
ConvertWideIntegers(const Raster & raster, bool areSigned)
{
  char * bytes = raster.Data();
  for (std::size_t i = 0; i < raster.ValueCount(); ++i, bytes += sizeof(double))
  {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, sizeof(bits));
    const double real = areSigned ? static_cast<double>(static_cast<std::int64_t>(bits)) : static_cast<double>(bits);
    std::memcpy(bytes, &real, sizeof(real));
  }
}
} // namespace cli
