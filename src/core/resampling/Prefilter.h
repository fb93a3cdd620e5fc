// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Prefilter_h
#define CudaImageFeatures_src_Prefilter_h

#include "CudaImageFeatures/detail/Executor.h"
#include "core/resampling/SplineWeights.h"
#include "core/resampling/Tuning.h"

#include <cmath>

namespace itk::CudaFeatures::detail
{
/** Turns samples into the coefficients of the B-spline through them, along one axis.
 *
 * The filter is a sum of two-sided exponentials, one for each pole. They die out so fast that each short segment of a
 * line can start its recursions afresh, a halo away, and needs no other segment's state. */
template <typename TReal>
struct Prefilter
{
  static constexpr int Segment = ResamplingTuning::PrefilterSegment;

  int           poleCount;
  Vec<TReal, 2> poles{};
  Vec<TReal, 2> gains{};
  int           halo;

  /** The order is from 2 to 5. */
  explicit Prefilter(unsigned int order)
    : poleCount(order < 4 ? 1 : 2)
  {
    // These are the roots inside the unit circle of the sampled B-splines of each order.
    constexpr double Poles[4][2]{ { -0.171572875253809902, 0 },
                                  { -0.267949192431122706, 0 },
                                  { -0.361341225900220177, -0.0137254292973391780 },
                                  { -0.430575347099973792, -0.0430962882032646539 } };
    for (int i = 0; i < poleCount; ++i)
    {
      const double pole = Poles[order - 2][i];
      const double other = Poles[order - 2][1 - i];
      const double share = (1 - other) * (1 - other) * pole / ((pole - other) * (1 - pole * other));
      poles[i] = static_cast<TReal>(pole);
      gains[i] = static_cast<TReal>(share * (1 - pole) / (1 + pole));
    }
    // ITK cuts its own starting sums at the first of these.
    const double remainder = sizeof(TReal) == 4 ? 1e-10 : 1e-14;
    halo = static_cast<int>(std::ceil(std::log(remainder) / std::log(-Poles[order - 2][0])));
  }

  /** `sampleAt` takes an index from the segment's start, and reaches a halo beyond each end. */
  template <typename TSampleAt>
  ITK_CUDA_FEATURES_HOST_DEVICE Vec<TReal, Segment>
                                operator()(const TSampleAt & sampleAt) const
  {
    Vec<TReal, Segment> samples{};
    Vec<TReal, Segment> coefficients{};
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Segment; ++i)
    {
      samples[i] = sampleAt(i);
    }
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int which = 0; which < poleCount; ++which)
    {
      const TReal pole = which == 0 ? poles[0] : poles[1];
      const TReal gain = which == 0 ? gains[0] : gains[1];
      TReal       forward = 0;
      TReal       backward = 0;
      for (int distance = halo; distance > 0; --distance)
      {
        forward = pole * forward + sampleAt(-distance);
        backward = pole * backward + sampleAt(Segment - 1 + distance);
      }
      ITK_CUDA_FEATURES_UNROLL
      for (int i = 0; i < Segment; ++i)
      {
        const int mirrored = Segment - 1 - i;
        forward = pole * forward + samples[i];
        coefficients[i] += gain * forward;
        coefficients[mirrored] += gain * pole * backward;
        backward = pole * backward + samples[mirrored];
      }
    }
    return coefficients;
  }
};

/** The lines of a volume along one axis. Each component of a pixel has its own. */
struct AxisLines
{
  /** So many values lie between two samples of a line. */
  std::int64_t stride;
  int          length;
  std::int64_t count;

  AxisLines(const Extent & size, int components, unsigned int axis)
    : stride(components * (axis > 0 ? size[0] : 1) * (axis > 1 ? size[1] : 1))
    , length(static_cast<int>(size[axis]))
    , count(PixelCount(size) * components / length)
  {}

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                              StartOf(std::int64_t line) const
  {
    return stride == 1 ? line * length : line / stride * stride * length + line % stride;
  }
};

/** Returns the coefficients of `image` in the type `real`. They lie in the workspace. */
Volume
SplineCoefficients(const Workspace & workspace, unsigned int order, const Volume & image, ScalarType real);
} // namespace itk::CudaFeatures::detail

#endif
