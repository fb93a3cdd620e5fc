// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_ZeroCrossing_h
#define CudaImageFeatures_ZeroCrossing_h

#include "CudaImageFeatures/LaunchFilter.h"
#include "CudaImageFeatures/Stencil.h"

#include <cmath>
#include <vector>

namespace itk::CudaFeatures
{
namespace detail
{
/** Of two face neighbours whose signs differ, the one nearer to zero marks the crossing, and in a tie the earlier. */
template <unsigned int VDimension, typename TNeighborhood>
ITK_CUDA_FEATURES_HOST_DEVICE bool
MarksZeroCrossing(const TNeighborhood & at, int component = 0)
{
  const auto here = at.Component(component, 0, 0);
  const auto differs = [here](auto other) { return (here > 0) != (other > 0) || (here < 0) != (other < 0); };
  bool       marks = false;
  ITK_CUDA_FEATURES_UNROLL
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    const auto previous = at.Along(axis, -1, component);
    const auto next = at.Along(axis, 1, component);
    marks |= differs(previous) && std::fabs(here) < std::fabs(previous);
    marks |= differs(next) && std::fabs(here) <= std::fabs(next);
  }
  return marks;
}
} // namespace detail

/** ZeroCrossingImageFilter on float or double, in which 0 is a sign of its own. For LaunchStencil. */
template <typename TReal, unsigned int VDimension>
struct ZeroCrossingOperator : StencilOperator<TReal, TReal, VDimension>
{
  static_assert(RequireRealOutput<TReal>::Value);

  explicit ZeroCrossingOperator(TReal marked = 1, TReal unmarked = 0)
    : foreground(marked)
    , background(unmarked)
  {}

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const TNeighborhood & at) const
  {
    return detail::MarksZeroCrossing<VDimension>(at) ? foreground : background;
  }

  TReal foreground;
  TReal background;
};

/** ZeroCrossingBasedEdgeDetectionImageFilter, for LaunchFilter: the zero crossings of the Laplacian of the smoothed
 * input, which holds float or double. */
struct ZeroCrossingEdgesParameters
{
  Grid grid;
  /** The smoothing kernel of each axis; see DiscreteGaussianTaps. */
  std::vector<std::vector<double>> taps;
  double                           foregroundValue = 1;
  double                           backgroundValue = 0;
};

namespace detail
{
CudaImageFeatures_EXPORT void
Run(const Executor &                    executor,
    const ZeroCrossingEdgesParameters & parameters,
    const Volume &                      input,
    const Volume &                      output);
} // namespace detail
} // namespace itk::CudaFeatures

#endif
