// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_bias_SplineTables_h
#define CudaImageFeatures_src_bias_SplineTables_h

#include "CudaImageFeatures/BSplineLattice.h"
#include "core/bias/Spline.h"

// This family's steps are templates over their kernels, which are DeviceKernels or the tests' loops on the host.
namespace itk::CudaFeatures::detail::bias
{
/** Values of any type in an executor's memory. */
template <typename T>
class Buffer
{
public:
  Buffer() = default;

  Buffer(const Executor & executor, std::int64_t count)
    : m_Volume(executor.Allocate({ {}, { count, 1, 1 } }, PixelFormat{ ScalarTypeOf<std::uint8_t>, sizeof(T) }))
  {}

  [[nodiscard]] T *
  Get() const
  {
    return static_cast<T *>(m_Volume.data);
  }

private:
  Volume m_Volume;
};

inline int
RowCount(const Extent & size)
{
  return static_cast<int>(size[1] * size[2]);
}

/** Throws unless a lattice of this size can be stretched over an image of that one. */
CudaImageFeatures_EXPORT void
ValidateLattice(const BSplineLatticeParameters & parameters,
                const Extent &                   points,
                const Extent &                   pixels,
                int                              components);

/** The tables of a spline over an image. They serve for a lattice of any size. */
class SplineTables
{
public:
  SplineTables(const Executor &                 executor,
               const BSplineLatticeParameters & parameters,
               const Extent &                   points,
               const Extent &                   pixels)
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const int order = points[axis] == 1 ? 0 : static_cast<int>(parameters.order[axis]);
      m_First[axis] = { executor, pixels[axis] };
      m_Weights[axis] = { executor, pixels[axis] * (order + 1) * WeightingCount };
      m_Spline[axis] = { static_cast<int>(pixels[axis]),
                         static_cast<int>(points[axis]),
                         order,
                         parameters.closed[axis],
                         m_First[axis].Get(),
                         m_Weights[axis].Get() };
    }
  }

  [[nodiscard]] const Spline &
  Get() const
  {
    return m_Spline;
  }

  [[nodiscard]] Extent
  LatticeSize() const
  {
    return { m_Spline[0].points, m_Spline[1].points, m_Spline[2].points };
  }

  /** The tables must be filled again after this. */
  void
  DoubleSpans()
  {
    for (SplineAxis & axis : m_Spline.values)
    {
      axis.points += axis.order == 0 ? 0 : axis.Spans();
    }
  }

  template <typename TKernels>
  void
  Fill(const TKernels & kernels) const
  {
    kernels.ForEach(
      Max(Max(m_Spline[0].pixels, m_Spline[1].pixels), m_Spline[2].pixels), 3, TabulateSpline{ m_Spline });
  }

  /** The room that Collapse needs for a box of this size. */
  [[nodiscard]] std::size_t
  CollapsedBytes(const Extent & size, int components = 1) const
  {
    return sizeof(float) * RowCount(size) * m_Spline[0].Indices() * components;
  }

  template <typename TKernels>
  RowSplines
  Collapse(const TKernels & kernels, const float * lattice, const Box & box, void * room, int components = 1) const
  {
    const RowSplines rows{ m_Spline[0], static_cast<int>(box.start[0]), components, static_cast<float *>(room) };
    kernels.ForEach(
      m_Spline[0].Indices() * components, RowCount(box.size), CollapseLattice{ m_Spline, lattice, box, rows });
    return rows;
  }

private:
  Spline        m_Spline{};
  Buffer<int>   m_First[3];
  Buffer<float> m_Weights[3];
};
} // namespace itk::CudaFeatures::detail::bias

#endif
