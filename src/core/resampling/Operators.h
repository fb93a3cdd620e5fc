// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_resampling_Operators_h
#define CudaImageFeatures_src_resampling_Operators_h

#include "core/resampling/Locators.h"
#include "core/resampling/WideInterpolator.h"

// An operator is called with its locator's RowOf a pixel, the pixel's index in the whole output, and its offset in
// pixels within the piece.
namespace itk::CudaFeatures::detail
{
template <typename TLocator, typename TInterpolator>
struct GatherOperator
{
  using Real = typename TInterpolator::Real;

  TLocator      locator;
  TInterpolator interpolate;
  Window        window;
  Index         inputSize;
  Writer<Real>  writer;
  bool          extrapolates;
  /** Whether every point moves to its nearest pixel, so that the linear interpolator can serve to convert that. */
  bool snaps;
  /** A Gaussian blurs even on a pixel's centre, so it cannot serve to extrapolate. */
  bool blurs;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const typename TLocator::Row & row, const Index & index, std::int64_t offset) const
  {
    Probe<Real, TLocator> probe{ { static_cast<const Real *>(window.pixels), window.size, window.components },
                                 locator.template Find<Real>(row, index),
                                 {},
                                 locator,
                                 index,
                                 writer,
                                 offset * window.components };
    Index &               nearest = probe.position.nearest;
    const bool            isInside = Sampler<Real, 3>{ nullptr, inputSize }.Contains(probe.position);
    if (!isInside || snaps)
    {
      const bool isUnknown = Min(Min(nearest[0], nearest[1]), nearest[2]) == PixelRounding::Unknown;
      if (!isInside && (!extrapolates || (isUnknown && writer.propagatesNaN)))
      {
        ITK_CUDA_FEATURES_KEEP_LOOP
        for (int i = 0; i < window.components; ++i)
        {
          writer.Pad(probe.offset, i, isUnknown);
        }
        return;
      }
      probe.position.fraction = {};
      ITK_CUDA_FEATURES_UNROLL
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        nearest[axis] = window.start[axis] + window.Near(nearest[axis], axis);
      }
    }
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      nearest[axis] -= window.start[axis];
      probe.imageStart[axis] = locator.rounding.inputStart[axis] + window.start[axis];
    }
    if (std::is_same_v<TInterpolator, WideInterpolator<Real>> && blurs && !isInside)
    {
      LinearInterpolator<Real>{}(probe);
      return;
    }
    interpolate(probe);
  }
};

/** The displacement of each point under a chain. The last leg's map gives that of the linear steps, in `unit`s. */
struct TransformFieldOperator
{
  ChainLocator locator;
  float        unit;
  void *       vectors;
  int          components;
  bool         holdsDoubles;

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const ChainLocator::Row & row, const Index & index, std::int64_t offset) const
  {
    const auto store = [&](auto * output, const auto & componentOf) {
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < 3; ++i)
      {
        if (i < components)
        {
          output[offset * components + i] = static_cast<std::remove_pointer_t<decltype(output)>>(componentOf(i));
        }
      }
    };
    if (!holdsDoubles)
    {
      const Displacement displacement = locator.estimate(locator.exact, index);
      if (locator.estimate.last.Doubt(displacement) <= locator.estimate.mostDoubt)
      {
        const Position<float, 3> linear = locator.estimate.last.map.InRow(row, index[0]);
        store(static_cast<float *>(vectors), [&](int i) {
          return (static_cast<float>(linear.nearest[i]) + linear.fraction[i]) * unit + displacement.vector[i];
        });
        return;
      }
    }
    const Point from = locator.exact.PointOf(locator.InOutput(index));
    const Point to = locator.exact.Transform(from);
    const auto  difference = [&](int i) { return to[i] - from[i]; };
    holdsDoubles ? store(static_cast<double *>(vectors), difference) : store(static_cast<float *>(vectors), difference);
  }
};
} // namespace itk::CudaFeatures::detail

#endif
