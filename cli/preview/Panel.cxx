// SPDX-License-Identifier: Apache-2.0
#include "preview/Panel.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace cli
{
namespace
{
constexpr std::array<std::uint8_t, 3> Mark{ 255, 60, 30 };

double
Middle(std::size_t count)
{
  return (static_cast<double>(count) - 1) / 2;
}
} // namespace

Panel::Panel(const Section & section, double scale, std::size_t height)
  : m_Section(section)
  , m_Scale(scale)
  , m_Width(static_cast<std::size_t>(std::max(1.0, std::round(section.width * scale))))
  , m_Height(height)
  , m_Pixels(m_Width * m_Height)
{}

void
Panel::Draw(const Plane & plane, const std::pair<double, double> & window)
{
  ForEachPixel(plane, [&](Bytes & pixel, double u, double v) {
    const auto at = [&](double column, double row) {
      const auto clamped = [](double index, std::size_t count) {
        return std::min(static_cast<std::size_t>(std::max(index, 0.0)), count - 1);
      };
      return plane.values[clamped(row, plane.rows) * plane.columns + clamped(column, plane.columns)];
    };
    const double right = u - std::floor(u);
    const double down = v - std::floor(v);
    for (unsigned int c = 0; c < 3; ++c)
    {
      const auto level = [&](int du, int dv) {
        const double value =
          (at(std::floor(u) + du, std::floor(v) + dv)[c] - window.first) / (window.second - window.first);
        return value > 0 ? std::min(value, 1.0) : 0;
      };
      const double upper = (1 - right) * level(0, 0) + right * level(1, 0);
      const double lower = (1 - right) * level(0, 1) + right * level(1, 1);
      pixel[c] = static_cast<std::uint8_t>(std::lround(255 * ((1 - down) * upper + down * lower)));
    }
  });
}

void
Panel::DrawMarks(const Plane & marks, int radius)
{
  ForEachPixel(marks, [&](Bytes & pixel, double u, double v) {
    pixel = marks.values[std::lround(v) * marks.columns + std::lround(u)][0] > 0 ? Mark : pixel;
  });
  for (std::size_t i = 0; i < marks.values.size(); ++i)
  {
    const std::size_t row = i / marks.columns;
    const double      u = static_cast<double>(i % marks.columns) - Middle(marks.columns);
    const double      v = static_cast<double>(row) - Middle(marks.rows);
    for (int dy = -radius; marks.values[i][0] > 0 && dy <= radius; ++dy)
    {
      for (int dx = -radius; dx <= radius; ++dx)
      {
        const std::size_t x =
          std::lround(Middle(m_Width) + m_Scale * (u * m_Section.stepU[0] + v * m_Section.stepV[0])) + dx;
        const std::size_t y =
          std::lround(Middle(m_Height) + m_Scale * (u * m_Section.stepU[1] + v * m_Section.stepV[1])) + dy;
        if (x < m_Width && y < m_Height)
        {
          m_Pixels[y * m_Width + x] = Mark;
        }
      }
    }
  }
}

void
Panel::CopyTo(const Raster & picture, std::size_t left, std::size_t top) const
{
  for (std::size_t y = 0; y < m_Height; ++y)
  {
    std::memcpy(picture.Data() + sizeof(Bytes) * ((top + y) * picture.layout.geometry.size[0] + left),
                &m_Pixels[y * m_Width],
                sizeof(Bytes) * m_Width);
  }
}

void
Panel::ForEachPixel(const Plane & plane, const std::function<void(Bytes &, double, double)> & visit)
{
  const auto & [rightU, downU] = m_Section.stepU;
  const auto & [rightV, downV] = m_Section.stepV;
  const double determinant = m_Scale * (rightU * downV - rightV * downU);
  for (std::size_t y = 0; y < m_Height; ++y)
  {
    for (std::size_t x = 0; x < m_Width; ++x)
    {
      const double right = static_cast<double>(x) - Middle(m_Width);
      const double down = static_cast<double>(y) - Middle(m_Height);
      const double u = (right * downV - down * rightV) / determinant;
      const double v = (down * rightU - right * downU) / determinant;
      if (constexpr double Edge = 0.4999;
          std::abs(u) < Middle(plane.columns) + Edge && std::abs(v) < Middle(plane.rows) + Edge)
      {
        visit(m_Pixels[y * m_Width + x], u + Middle(plane.columns), v + Middle(plane.rows));
      }
    }
  }
}
} // namespace cli
