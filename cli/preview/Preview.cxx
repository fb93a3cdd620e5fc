// SPDX-License-Identifier: Apache-2.0
#include "preview/Preview.h"

#include "preview/Panel.h"

#include "vnl/vnl_cross.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace cli
{
namespace
{
constexpr double      LeastHeight = 400;
constexpr double      MostHeight = 1600;
constexpr double      MostWidth = 4000;
constexpr std::size_t Gap = 4;

/** The grid's plane that is nearest to that of `right` and `down`, turned within itself to stand upright. */
Section
ViewOf(const Geometry & geometry, const Matrix3 & direction, unsigned int across, Vector3 right, Vector3 down)
{
  const unsigned int u = across == 0 ? 1 : 0;
  const unsigned int v = across == 2 ? 1 : 2;
  const Vector3      alongU = direction.get_column(u) * geometry.spacing[u];
  const Vector3      alongV = direction.get_column(v) * geometry.spacing[v];
  const Vector3      normal = vnl_cross_3d(alongU, alongV).normalize();
  down = (down - dot_product(down, normal) * normal).normalize();
  right = (right - dot_product(right, normal) * normal - dot_product(right, down) * down).normalize();
  Section    view{ across,
                u,
                v,
                { dot_product(alongU, right), dot_product(alongU, down) },
                { dot_product(alongV, right), dot_product(alongV, down) },
                0,
                0 };
  const auto extent = [&](unsigned int i) {
    return std::abs(view.stepU[i]) * static_cast<double>(geometry.size[u]) +
           std::abs(view.stepV[i]) * static_cast<double>(geometry.size[v]);
  };
  view.width = extent(0);
  view.height = extent(1);
  return view;
}

/** Axial, coronal and sagittal as radiologists see them, or else in the order of the pixels. */
std::vector<Section>
ViewsOf(const Geometry & geometry)
{
  const Matrix3 direction = geometry.isAnatomical ? geometry.direction : Diagonal(1, 1, 1);
  const Vector3 downwards(0, 0, geometry.isAnatomical ? -1 : 1);
  // Which of the grid's axes is nearest to each of space's.
  std::array<unsigned int, 3> order{ 0, 1, 2 };
  std::array<unsigned int, 3> nearest = order;
  const auto                  fit = [&](const auto & axes) {
    return std::abs(direction(0, axes[0]) * direction(1, axes[1]) * direction(2, axes[2]));
  };
  while (std::next_permutation(order.begin(), order.end()))
  {
    nearest = fit(order) > fit(nearest) ? order : nearest;
  }
  std::vector<Section> views{ ViewOf(geometry, direction, nearest[2], { 1, 0, 0 }, { 0, 1, 0 }),
                              ViewOf(geometry, direction, nearest[1], { 1, 0, 0 }, downwards),
                              ViewOf(geometry, direction, nearest[0], { 0, 1, 0 }, downwards) };
  const auto           isEdgeOn = [&](const Section & view) { return geometry.SpannedAxes() == 2 && view.across != 2; };
  views.erase(std::remove_if(views.begin(), views.end(), isEdgeOn), views.end());
  return views;
}

Colour
ColourAt(const Raster & raster, std::size_t index)
{
  const PixelFormat & pixel = raster.layout.pixel;
  const auto          finite = [&](unsigned int c) {
    const auto value = static_cast<float>(raster[index * pixel.components + c]);
    return std::isfinite(value) ? value : -HUGE_VALF;
  };
  if (pixel.components == 1)
  {
    const float value = finite(0);
    return { value, value, value };
  }
  // A tensor shows its diagonal.
  using Three = std::array<unsigned int, 3>;
  const Three shown = pixel.kind != PixelKind::Tensor ? Three{ 0, 1, 2 }
                      : pixel.components == 6         ? Three{ 0, 3, 5 }
                                                      : Three{ 0, 2, 3 };
  Colour      colour{};
  std::transform(shown.begin(), shown.end(), colour.begin(), [&](unsigned int c) {
    return c < pixel.components ? std::abs(finite(c)) : 0;
  });
  return colour;
}

/** The largest values in the slices from `first` up to `end`. */
Plane
PlaneOf(const Raster & raster, const Section & view, std::size_t first, std::size_t end)
{
  const auto &  size = raster.layout.geometry.size;
  const Strides strides = Strides::Of({ raster.layout.geometry, {} });
  Plane         plane{ size[view.u], size[view.v], {} };
  plane.values.assign(plane.columns * plane.rows, { -HUGE_VALF, -HUGE_VALF, -HUGE_VALF });
  InParallel(plane.rows, 1, [&](std::size_t row, std::size_t) {
    for (std::size_t slice = first; slice < end; ++slice)
    {
      for (std::size_t column = 0; column < plane.columns; ++column)
      {
        const Colour colour = ColourAt(
          raster, slice * strides.axes[view.across] + row * strides.axes[view.v] + column * strides.axes[view.u]);
        Colour & largest = plane.values[row * plane.columns + column];
        std::transform(colour.begin(), colour.end(), largest.begin(), largest.begin(), [](float a, float b) {
          return std::max(a, b);
        });
      }
    }
  });
  return plane;
}

/** For each axis, the middle slice or that with the most points. */
std::array<std::size_t, 3>
SlicesToShow(const Raster & marks, Look look)
{
  const auto &                            size = marks.layout.geometry.size;
  std::array<std::size_t, 3>              chosen{ size[0] / 2, size[1] / 2, size[2] / 2 };
  std::array<std::vector<std::size_t>, 3> counts{ std::vector<std::size_t>(size[0]),
                                                  std::vector<std::size_t>(size[1]),
                                                  std::vector<std::size_t>(size[2]) };
  for (std::size_t i = 0; look == Look::Points && i < marks.ValueCount(); ++i)
  {
    for (std::size_t axis = 0, rest = i; axis < 3 && marks[i] != 0; rest /= size[axis++])
    {
      const std::size_t slice = rest % size[axis];
      chosen[axis] = ++counts[axis][slice] > counts[axis][chosen[axis]] ? slice : chosen[axis];
    }
  }
  return chosen;
}

/** The values to show as black and white. A few outliers must not darken the rest, nor sparse marks vanish. */
std::pair<double, double>
WindowOf(const std::vector<Plane> & planes)
{
  std::vector<float> values;
  for (const Plane & plane : planes)
  {
    for (const Colour & colour : plane.values)
    {
      std::copy_if(
        colour.begin(), colour.end(), std::back_inserter(values), [](float value) { return std::isfinite(value); });
    }
  }
  if (values.empty())
  {
    return { 0, 0 };
  }
  const auto ranked = [&values](std::size_t rank) {
    std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank), values.end());
    return double{ values[rank] };
  };
  const std::size_t outliers = values.size() / 200;
  const std::pair   window(ranked(outliers), ranked(values.size() - 1 - outliers));
  return window.first < window.second ? window : std::pair(ranked(0), ranked(values.size() - 1));
}

/** The views of `image`, with `marks` over them if there are any. */
std::vector<Panel>
PanelsOf(const Raster &                     image,
         const Raster *                     marks,
         const std::array<std::size_t, 3> & slices,
         Look                               look,
         double                             scale,
         std::size_t                        height)
{
  const std::vector<Section> views = ViewsOf(image.layout.geometry);
  std::vector<Plane>         planes;
  for (const Section & view : views)
  {
    const std::size_t slice = slices[view.across];
    planes.push_back(look == Look::Projections ? PlaneOf(image, view, 0, image.layout.geometry.size[view.across])
                                               : PlaneOf(image, view, slice, slice + 1));
  }
  const auto         window = WindowOf(planes);
  std::vector<Panel> panels;
  for (std::size_t i = 0; i < views.size(); ++i)
  {
    panels.emplace_back(views[i], scale, height).Draw(planes[i], window);
    if (const std::size_t slice = slices[views[i].across]; marks != nullptr)
    {
      panels.back().DrawMarks(PlaneOf(*marks, views[i], slice, slice + 1), look == Look::Points ? 2 : 0);
    }
  }
  return panels;
}
} // namespace

Raster
MakePreview(const Raster & input, const Raster & result, Look look)
{
  double tallest = 0;
  double widest = 0;
  for (const Raster * raster : { &input, &result })
  {
    double width = 0;
    for (const Section & view : ViewsOf(raster->layout.geometry))
    {
      tallest = std::max(tallest, view.height);
      width += view.width;
    }
    widest = std::max(widest, width);
  }
  const Geometry & geometry = result.layout.geometry;
  const double finest = *std::min_element(geometry.spacing.begin(), geometry.spacing.begin() + geometry.SpannedAxes());
  const double scale = std::min(std::clamp(tallest / finest, LeastHeight, MostHeight) / tallest, MostWidth / widest);
  const auto   height = static_cast<std::size_t>(std::max(LeastHeight, std::round(scale * tallest)));

  const bool sameGrid = input.layout.geometry.size == geometry.size;
  const bool overlays = sameGrid && (look == Look::Edges || look == Look::Points);
  const auto slices = SlicesToShow(result, look);
  auto first = PanelsOf(input, nullptr, sameGrid ? slices : SlicesToShow(input, Look::Slices), look, scale, height);
  auto second = PanelsOf(overlays ? input : result, overlays ? &result : nullptr, slices, look, scale, height);
  if (first.size() == 1)
  {
    first.push_back(second.front());
    second.clear();
  }

  const auto widthOf = [](const std::vector<Panel> & row) {
    return std::accumulate(row.begin(), row.end(), std::size_t{ 0 }, [](std::size_t sum, const Panel & panel) {
      return sum + Gap + panel.Width();
    });
  };
  const std::array<std::size_t, 3> size{ std::max(widthOf(first), widthOf(second)) - Gap,
                                         second.empty() ? height : 2 * height + Gap,
                                         1 };
  Raster picture = Raster::Allocate({ { 2, size }, { cuda::ScalarTypeOf<std::uint8_t>, 3, PixelKind::Colour } });
  std::memset(picture.Data(), 0, picture.Bytes());
  for (const auto * row : { &first, &second })
  {
    std::size_t left = 0;
    for (const Panel & panel : *row)
    {
      panel.CopyTo(picture, left, row == &first ? 0 : height + Gap);
      left += panel.Width() + Gap;
    }
  }
  return picture;
}
} // namespace cli
