// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Transform_h
#define CudaImageFeatures_Transform_h

#include "CudaImageFeatures/PlacedGrid.h"
#include "CudaImageFeatures/Scratch.h"

#include <variant>

// Maps between physical points. In 2D, only the first two rows and columns count.
namespace itk::CudaFeatures
{
/** Takes a point p to matrix (p - center) + offset. */
struct LinearTransform
{
  Matrix<double, 3> matrix = Identity<double, 3>();
  Vec<double, 3>    offset{};
  Vec<double, 3>    center{};
};

/** Adds a displacement to each point, as ITK's DisplacementFieldTransform and BSplineTransform do. A point outside the
 * field stays where it is. */
struct FieldTransform
{
  PlacedGrid grid;
  /** Floats or doubles, with a component for each axis; see DeviceField. */
  detail::Volume vectors;
  /** With 0 the vectors are displacements, and are interpolated linearly. With 1 to 3 they are the control points of a
   * B-spline of that order. */
  unsigned int splineOrder = 0;
};

/** Makes a FieldTransform of vectors that are on the current device. */
template <typename TReal>
FieldTransform
DeviceField(const PlacedGrid & grid, const ImageView<const TReal> & vectors, unsigned int splineOrder = 0)
{
  return { grid, detail::DeviceArgument(vectors, "field"), splineOrder };
}

/** A point goes through the steps in their order, which is the reverse of that of ITK's CompositeTransform. With no
 * steps it is the identity. */
struct TransformChain
{
  static constexpr std::size_t MostLinearSteps = 8;
  static constexpr std::size_t MostFields = 4;

  std::vector<std::variant<LinearTransform, FieldTransform>> steps;
  /** Whether ties are decided as by an ITK whose transforms and interpolators have the precision float. */
  bool singlePrecision = false;
};

/** As in ITK's TransformToDisplacementFieldFilter, the vector at a point p is transform(p) - p. */
struct TransformFieldParameters
{
  PlacedGrid     output;
  TransformChain transform = {};
};

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor & executor, const TransformFieldParameters & parameters, const Volume & output);
} // namespace detail

/** Queues the displacements of a transform on `stream`. `output` is on the current device, and has a component of float
 * or double for each axis. It needs no scratch.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TReal>
void
LaunchTransformField(const TransformFieldParameters & parameters,
                     const ImageView<TReal> &         output,
                     Stream                           stream = nullptr)
{
  const auto to = detail::DeviceArgument(output, "output");
  detail::RunOnStream({}, stream, [&](const auto & executor) { Run(executor, parameters, to); });
}
} // namespace itk::CudaFeatures

#endif
