// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_BSplineLattice_h
#define CudaImageFeatures_BSplineLattice_h

#include "CudaImageFeatures/Scratch.h"

namespace itk::CudaFeatures
{
inline constexpr unsigned int MostLatticeOrder = 10;

/** BSplineControlPointImageFilter: the spline of a lattice of control points, stretched from the first pixel of the
 * output to the last. Both hold floats, with the same number of components. */
struct BSplineLatticeParameters
{
  /** The lattice needs more points than this along each axis, unless it and the output have just one there. */
  Vec<unsigned int, 3> order{ 3, 3, 3 };
  /** Whether the spline runs on from the last control point to the first. */
  Vec<bool, 3> closed{};
};

namespace detail
{
/** The whole lattice is on the device meanwhile. */
CudaImageFeatures_EXPORT void
Run(const Executor &                 executor,
    const BSplineLatticeParameters & parameters,
    const Volume &                   lattice,
    const Volume &                   output);
} // namespace detail

/** Queues the evaluation on `stream`, over pixels that are on the current device. `output` may not overlap the lattice.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
inline void
LaunchBSplineLattice(const BSplineLatticeParameters & parameters,
                     const ImageView<const float> &   lattice,
                     const ImageView<float> &         output,
                     const Scratch &                  scratch,
                     Stream                           stream = nullptr)
{
  const auto from = detail::DeviceArgument(lattice, "lattice");
  const auto to = detail::DeviceArgument(output, "output");
  detail::ValidateApart(from, to);
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, from, to); });
}
} // namespace itk::CudaFeatures

#endif
