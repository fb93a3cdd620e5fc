// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Route_h
#define CudaImageFeatures_src_Route_h

#include "CudaImageFeatures/Resample.h"
#include "core/resampling/Locators.h"
#include "core/sampling/Placement.h"

namespace itk::CudaFeatures::detail
{
/** The way of the output's pixels through a transform, worked out on the host for the kernels and for the executor. */
class Route
{
public:
  Route(const ResampleParameters & parameters, const Box & input, const Box & output);
  Route(const TransformFieldParameters & parameters, const Box & output);

  /** These are the volumes of the chain's fields, in its order. */
  [[nodiscard]] const std::vector<Volume> &
  Fields() const
  {
    return m_Fields;
  }

  /** Its fields have no pixels. */
  [[nodiscard]] const ExactChain &
  Exact() const
  {
    return m_Exact;
  }

  /** The locator of a chain with no fields. Its tables have yet to be placed and filled. */
  [[nodiscard]] LinearLocator
  Linear() const;

  /** `fields` are parts of Fields(). */
  [[nodiscard]] ChainLocator
  Chain(const std::vector<Volume> & fields) const;

  /** What the output needs of each field and, last, of the input. No component of a field is above its entry in
   * `largest`, and the interpolation reads within `reach`. */
  [[nodiscard]] std::vector<Footprint>
  Footprints(const std::vector<double> & largest, const Vec<double, 3> & reach) const;

  /** The length in which the last leg of a TransformFieldParameters gives the displacement of the linear steps. */
  [[nodiscard]] double
  Unit() const
  {
    return m_Unit;
  }

private:
  /** A grid on the way, as the linear steps alone reach it. */
  struct Stop
  {
    /** Both indices count from their box's start. */
    AffineMap         toIndex;
    Extent            start;
    Matrix<double, 3> indexPerPoint;
    /** These are the linear steps since the last stop. */
    Matrix<double, 3> carry;
    double            noise;
  };

  /** Follows the chain up to its end. */
  Route(const PlacedGrid & outputGrid, const Box & output, const Box & whole, const TransformChain & transform);

  void
  Follow(const LinearTransform & step);
  void
  Follow(const FieldTransform & step);
  void
  StopAt(const ExactGrid & grid, const Extent & start);

  /** The largest magnitude that the map reaches in the rows of the whole output. */
  [[nodiscard]] double
  LargestOf(const AffineMap & map) const;

  [[nodiscard]] Leg
  LegTo(const Stop & stop) const;

  unsigned int        m_Dimension;
  Box                 m_Output;
  Box                 m_Whole;
  ExactChain          m_Exact{};
  std::vector<Volume> m_Fields;
  std::vector<Stop>   m_Stops;
  PixelRounding       m_Rounding{};
  double              m_Unit = 1;
  bool                m_MayBeAligned = true;

  // These describe the point that the steps so far have reached.
  AffineMap         m_ToPoint;
  Matrix<double, 3> m_Carry = Identity<double, 3>();
  double            m_PointNoise = 0;
};

/** The kernels' view of `part`, which holds some of the pixels of a volume that starts at `start`. */
inline Window
WindowOf(const Volume & part, const Extent & start)
{
  return {
    part.data, ToPixelIndex<3>(part.box.RelativeTo(start).start), ToPixelIndex<3>(part.box.size), part.pixel.components
  };
}
} // namespace itk::CudaFeatures::detail

#endif
