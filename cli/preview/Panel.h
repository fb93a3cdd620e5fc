// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Panel_h
#define CudaImageFeatures_cli_Panel_h

#include "Raster.h"

namespace cli
{
using Colour = std::array<float, 3>;

/** The slices across one axis of a grid, and the way up that they are shown. */
struct Section
{
  unsigned int across;
  unsigned int u;
  unsigned int v;
  /** The lengths to the right and downwards of a step along u, and of one along v. */
  std::array<double, 2> stepU;
  std::array<double, 2> stepV;
  double                width;
  double                height;
};

/** The values of one view, row by row. */
struct Plane
{
  std::size_t         columns;
  std::size_t         rows;
  std::vector<Colour> values;
};

/** The part of the picture that shows one view. */
class Panel
{
public:
  /** `scale` is in pixels for each unit of length. */
  Panel(const Section & section, double scale, std::size_t height);

  /** `window` has the values to show as black and as white. */
  void
  Draw(const Plane & plane, const std::pair<double, double> & window);

  /** Each mark covers its pixel, and at least `radius` of the picture around its middle. */
  void
  DrawMarks(const Plane & marks, int radius);

  [[nodiscard]] std::size_t
  Width() const
  {
    return m_Width;
  }

  void
  CopyTo(const Raster & picture, std::size_t left, std::size_t top) const;

private:
  using Bytes = std::array<std::uint8_t, 3>;

  /** Calls `visit` with each pixel that lies in the plane, and its continuous index there. */
  void
  ForEachPixel(const Plane & plane, const std::function<void(Bytes &, double, double)> & visit);

  Section            m_Section;
  double             m_Scale;
  std::size_t        m_Width;
  std::size_t        m_Height;
  std::vector<Bytes> m_Pixels;
};
} // namespace cli

#endif
