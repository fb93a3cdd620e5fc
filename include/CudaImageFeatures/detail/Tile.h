// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Tile_h
#define CudaImageFeatures_detail_Tile_h

#include "CudaImageFeatures/detail/StencilPlan.h"

// How a block gets its pixels into shared memory. Templated on the reader, so that tests can run it on the host.
namespace itk::CudaFeatures::detail
{
struct alignas(TexelBytes) Texel
{
  unsigned int words[4];
};

/** What an operator sees of a tile: the pixels around one of them. See StencilOperator for the interface. */
template <typename TComponent, unsigned int VDimension>
struct TileNeighborhood
{
  const unsigned char * center;
  int                   pixelPitch;
  int                   rowPitch;
  int                   planePitch;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Components() const
  {
    return pixelPitch / static_cast<int>(sizeof(TComponent));
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TComponent
  Component(int component, int dx, int dy, int dz = 0) const
  {
    const int across = VDimension == 2 ? dy * planePitch : dy * rowPitch + dz * planePitch;
    return reinterpret_cast<const TComponent *>(center + across + dx * pixelPitch)[component];
  }

  ITK_CUDA_FEATURES_HOST_DEVICE TComponent
  operator()(int dx, int dy, int dz = 0) const
  {
    return Component(0, dx, dy, dz);
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TComponent
  Along(unsigned int axis, int step, int component = 0) const
  {
    const int pitch = axis == 0 ? pixelPitch : axis == VDimension - 1 ? planePitch : rowPitch;
    return reinterpret_cast<const TComponent *>(center + step * pitch)[component];
  }
};

/** One block's tile. It is filled by LoadTexels and then, after a barrier and unless IsComplete, LoadRemainder. */
template <typename TComponent>
class Tile
{
public:
  ITK_CUDA_FEATURES_HOST_DEVICE
  Tile(const StencilSlab & slab, const Vec<unsigned int, 3> & block, int components, unsigned char * shared)
    : m_Slab(slab)
    , m_Shared(shared)
    , m_Components(components)
    , m_Start{ static_cast<int>(block[0]) * slab.tile.size[0],
               static_cast<int>(block[1]) * slab.tile.size[1],
               static_cast<int>(block[2]) * slab.tile.size[2] }
  {
    m_TextureOffset = std::int64_t{ HaloStart(0) } * PixelBytes() + HaloStart(1) * slab.rowBytes +
                      HaloStart(2) * slab.planeBytes - slab.textureBegin;
  }

  /** Where the tile starts in the slab's region, and how many pixels it computes. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Start(unsigned int axis) const
  {
    return m_Start[axis];
  }
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Size(unsigned int axis) const
  {
    return Min(m_Slab.tile.size[axis], m_Slab.regionSize[axis] - m_Start[axis]);
  }

  /** Copies whole texels, ignoring borders: cells beyond the image get arbitrary values. */
  template <typename TReader>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  LoadTexels(const TReader & reader, unsigned int thread) const
  {
    if (m_Slab.textureEnd == m_Slab.textureBegin)
    {
      return;
    }
    const TilePlan & plan = m_Slab.tile;
    // These may wrap around, but not for a texel that the texture holds.
    const auto         firstTexel = static_cast<unsigned int>(m_TextureOffset >> 4);
    const auto         rowSkip = static_cast<unsigned int>((m_Slab.rowBytes - plan.rowPitch) >> 4);
    const auto         planeSkip = static_cast<unsigned int>((m_Slab.planeBytes - plan.planePitch) >> 4);
    const auto         lastTexel = static_cast<unsigned int>((m_Slab.textureEnd - m_Slab.textureBegin) >> 4) - 1;
    const int          planes = HaloSize(2);
    const unsigned int count =
      plan.rowTexels * m_Slab.byHaloRows.divisor * DivideUp<unsigned int>(planes, PlanesInFlight);
    auto * slots = reinterpret_cast<Texel *>(m_Shared);

    ITK_CUDA_FEATURES_KEEP_LOOP
    for (unsigned int i = thread; i < count; i += plan.threads)
    {
      const unsigned int row = m_Slab.byRowTexels.Divide(i);
      const unsigned int group = m_Slab.byHaloRows.Divide(row);
      const unsigned int y = row - group * m_Slab.byHaloRows.divisor;
      const int          z = static_cast<int>(group) * PlanesInFlight;
      const unsigned int cell =
        Shift() + (i - row * plan.rowTexels) * TexelBytes + y * plan.rowPitch + z * plan.planePitch;
      const unsigned int skip = firstTexel + y * rowSkip + z * planeSkip;
      const auto         slot = [&](int k) { return (cell + k * plan.planePitch) >> 4; };
      Texel              texels[PlanesInFlight];
      ITK_CUDA_FEATURES_UNROLL
      for (int k = 0; k < PlanesInFlight; ++k)
      {
        if (z + k < planes)
        {
          texels[k] = reader.Fetch(Min(slot(k) + skip + k * planeSkip, lastTexel));
        }
      }
      ITK_CUDA_FEATURES_UNROLL
      for (int k = 0; k < PlanesInFlight; ++k)
      {
        if (z + k < planes)
        {
          slots[slot(k)] = texels[k];
        }
      }
    }
  }

  /** Whether LoadTexels gets every cell right. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsComplete() const
  {
    bool inside = true;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      inside &= HaloStart(axis) >= 0 && HaloStart(axis) + HaloSize(axis) <= m_Slab.inputSize[axis];
    }
    return inside && IsInTexture();
  }

  /** Fills the other cells one by one, applying the boundary. */
  template <typename TReader>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  LoadRemainder(const TReader & reader, TComponent constant, unsigned int thread) const
  {
    const bool inTexture = IsInTexture();
    // These count, along each axis, all the cells, those before the image, and those inside it.
    Vec<int, 3> all{};
    Vec<int, 3> before{};
    Vec<int, 3> inside{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      all[axis] = HaloSize(axis);
      before[axis] = InsideBegin(axis);
      inside[axis] = axis == 0 && !inTexture ? 0 : InsideEnd(axis) - before[axis];
    }
    // Three disjoint parts: cells outside along x; inside along x but outside along y; outside along z alone.
    const unsigned int endX = (all[0] - inside[0]) * all[1] * all[2];
    const unsigned int endY = endX + inside[0] * (all[1] - inside[1]) * all[2];
    const unsigned int endZ = endY + inside[0] * inside[1] * (all[2] - inside[2]);

    ITK_CUDA_FEATURES_KEEP_LOOP
    for (unsigned int i = thread; i < endZ; i += m_Slab.tile.threads)
    {
      const unsigned int part = i < endX ? 0 : i < endY ? 1 : 2;
      unsigned int       rest = i - (part == 0 ? 0 : part == 1 ? endX : endY);
      Vec<int, 3>        cell{};
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        const unsigned int length = axis < part ? inside[axis] : axis == part ? all[axis] - inside[axis] : all[axis];
        const auto         k = static_cast<int>(axis == 2 ? rest : rest % length);
        rest /= length;
        cell[axis] = k + (axis < part ? before[axis] : axis == part && k >= before[axis] ? inside[axis] : 0);
      }
      FillCell(reader, cell, constant, inTexture);
    }
  }

  /** The neighbourhood of the component that is `element` components along row (y, z) of the tile. */
  template <unsigned int VDimension>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TileNeighborhood<TComponent, VDimension>
                                              Around(int element, int y, int z) const
  {
    const Vec<int, 3> & radius = m_Slab.radius;
    return { reinterpret_cast<const unsigned char *>(Cell({ radius[0], radius[1] + y, radius[2] + z }) + element),
             PixelBytes(),
             m_Slab.tile.rowPitch,
             m_Slab.tile.planePitch };
  }

private:
  template <typename TReader>
  ITK_CUDA_FEATURES_HOST_DEVICE void
  FillCell(const TReader & reader, const Vec<int, 3> & cell, TComponent constant, bool inTexture) const
  {
    TComponent * destination = Cell(cell);
    if (inTexture && m_Slab.boundary != BoundaryKind::Periodic)
    {
      // The nearest pixel of the image is in the tile already.
      const auto nearest = [&](unsigned int axis) { return Clamp(cell[axis], InsideBegin(axis), InsideEnd(axis) - 1); };
      const TComponent * source = Cell({ nearest(0), nearest(1), nearest(2) });
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int c = 0; c < m_Components; ++c)
      {
        destination[c] = m_Slab.boundary == BoundaryKind::Constant ? constant : source[c];
      }
      return;
    }
    const std::int64_t pixel = ResolveOffset<int>(
      { HaloStart(0) + cell[0], HaloStart(1) + cell[1], HaloStart(2) + cell[2] }, m_Slab.inputSize, m_Slab.boundary);
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int c = 0; c < m_Components; ++c)
    {
      destination[c] = pixel < 0 ? constant : reader.Read(pixel * m_Components + c);
    }
  }

  /** Whether the texture holds every cell that lies inside the image. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsInTexture() const
  {
    if (m_Slab.textureIsComplete)
    {
      return true;
    }
    const auto offset = [this](int x, int y, int z) {
      return m_TextureOffset + x * PixelBytes() + y * m_Slab.rowBytes + z * m_Slab.planeBytes;
    };
    return offset(InsideBegin(0), InsideBegin(1), InsideBegin(2)) >= 0 &&
           offset(InsideEnd(0), InsideEnd(1) - 1, InsideEnd(2) - 1) <= m_Slab.textureEnd - m_Slab.textureBegin;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  PixelBytes() const
  {
    return m_Components * static_cast<int>(sizeof(TComponent));
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  HaloStart(unsigned int axis) const
  {
    return m_Slab.regionStart[axis] + m_Start[axis] - m_Slab.radius[axis];
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  HaloSize(unsigned int axis) const
  {
    return Size(axis) + 2 * m_Slab.radius[axis];
  }

  /** The cells that lie inside the image. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  InsideBegin(unsigned int axis) const
  {
    return Max(-HaloStart(axis), 0);
  }
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  InsideEnd(unsigned int axis) const
  {
    return Min(HaloSize(axis), m_Slab.inputSize[axis] - HaloStart(axis));
  }

  /** How far into its texel the first cell starts. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE int
  Shift() const
  {
    return static_cast<int>(m_TextureOffset & (TexelBytes - 1));
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TComponent *
  Cell(const Vec<int, 3> & cell) const
  {
    return reinterpret_cast<TComponent *>(
      m_Shared +
      (Shift() + cell[0] * PixelBytes() + cell[1] * m_Slab.tile.rowPitch + cell[2] * m_Slab.tile.planePitch));
  }

  const StencilSlab & m_Slab;
  unsigned char *     m_Shared;
  int                 m_Components;
  Vec<int, 3>         m_Start;
  /** The first cell lies this many bytes into the texture. */
  std::int64_t m_TextureOffset{};
};
} // namespace itk::CudaFeatures::detail

#endif
