// SPDX-License-Identifier: Apache-2.0
#include "Preview.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace cli
{
namespace
{
/** The values to show as black and white. A few outliers must not darken the rest, nor sparse marks vanish. */
std::pair<double, double>
WindowOf(std::vector<double> values)
{
  values.erase(std::remove_if(values.begin(), values.end(), [](double value) { return !std::isfinite(value); }),
               values.end());
  if (values.empty())
  {
    return { 0, 0 };
  }
  std::sort(values.begin(), values.end());
  const std::size_t outliers = values.size() / 500;
  const double      low = values[outliers];
  const double      high = values[values.size() - 1 - outliers];
  return low < high ? std::pair(low, high) : std::pair(values.front(), values.back());
}
} // namespace

Raster
MakePreview(const Raster & raster)
{
  const auto & [geometry, pixel] = raster.layout;
  const bool        colour = pixel.components > 1;
  const PixelFormat shown{ cuda::ScalarTypeOf<std::uint8_t>,
                           colour ? 3U : 1U,
                           colour ? itk::IOPixelEnum::RGB : itk::IOPixelEnum::SCALAR };
  Raster            preview = Raster::Allocate({ { 2, { geometry.size[0], geometry.size[1], 1 } }, shown });

  const std::size_t   count = preview.layout.geometry.PixelCount();
  const std::size_t   first = geometry.size[2] / 2 * count;
  std::vector<double> values(preview.ValueCount());
  for (std::size_t i = 0; i < count; ++i)
  {
    for (unsigned int c = 0; c < std::min(pixel.components, shown.components); ++c)
    {
      const double value = raster[(first + i) * pixel.components + c];
      values[i * shown.components + c] = colour ? std::abs(value) : value;
    }
  }
  const auto window = WindowOf(values);
  std::transform(values.begin(), values.end(), static_cast<std::uint8_t *>(preview.pixels.get()), [&](double value) {
    const double level = 255 * (value - window.first) / (window.second - window.first);
    return static_cast<std::uint8_t>(level > 0 ? std::lround(std::min(level, 255.0)) : 0);
  });
  return preview;
}
} // namespace cli
