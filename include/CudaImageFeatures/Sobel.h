// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Sobel_h
#define CudaImageFeatures_Sobel_h

#include "CudaImageFeatures/Stencil.h"
#include "CudaImageFeatures/detail/Arithmetic.h"

namespace itk::CudaFeatures
{
/** The length of the Sobel responses, which are per pixel and unnormalised as it is made. For LaunchStencil. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct SobelOperator : StencilOperator<TInput, TOutput, VDimension>
{
  static_assert(RequireRealOutput<TOutput>::Value);
  using Real = detail::WorkingType<TInput, TOutput>;

  /** The weights of the cross-section, by the number of steps from its centre. The third is for 3D only. */
  explicit SobelOperator(const Vec<double, 3> & crossSection = VDimension == 2 ? Vec<double, 3>{ 2, 1, 0 }
                                                                               : Vec<double, 3>{ 4, 2, 1 })
    : weights(Vec<Vec<Real, 3>, VDimension>::Filled(detail::Cast<Real>(crossSection)))
  {}

  /** Makes the result the length of the gradient, per unit of length. */
  void
  Normalize(const Vec<double, VDimension> & spacing)
  {
    const Vec<double, 3> section = detail::Cast<double>(weights[0]);
    const double sum = VDimension == 2 ? section[0] + 2 * section[1] : section[0] + 4 * (section[1] + section[2]);
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      for (unsigned int steps = 0; steps < 3; ++steps)
      {
        weights[axis][steps] = static_cast<Real>(section[steps] / (2 * sum * spacing[axis]));
      }
    }
  }

  template <typename TNeighborhood>
  ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  operator()(const TNeighborhood & at) const
  {
    return LengthOf(Responses(at));
  }

  template <typename TNeighborhood>
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Vec<TOutput, VDimension>
                                              Responses(const TNeighborhood & at) const
  {
    Vec<TOutput, VDimension> responses{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      // u and v run across the axis, v along the later of the other two.
      const auto difference = [&](int u, int v) {
        const auto pixel = [&](int step) {
          return axis == 0 ? at(step, u, v) : axis == 1 ? at(u, step, v) : at(u, v, step);
        };
        return detail::Difference<Real>(pixel(1), pixel(-1));
      };
      const auto   sides = [&](int v) { return difference(-1, v) + difference(1, v); };
      const auto & weight = weights[axis];
      Real         response = weight[1] * sides(0);
      if constexpr (VDimension == 3)
      {
        const auto outerRow = [&](int v) { return weight[1] * difference(0, v) + weight[2] * sides(v); };
        response += outerRow(-1) + outerRow(1);
      }
      responses[axis] = static_cast<TOutput>(response + weight[0] * difference(0, 0));
    }
    return responses;
  }

  static ITK_CUDA_FEATURES_HOST_DEVICE TOutput
  LengthOf(Vec<TOutput, VDimension> responses)
  {
    // A power of two keeps the squares of floats within their range.
    const bool    large = std::fabs(responses[0]) + std::fabs(responses[1]) + std::fabs(responses[VDimension - 1]) > 24;
    const TOutput scale = !std::is_same_v<TOutput, float> ? 1 : large ? 0x1p-65F : 0x1p59F;
    const TOutput unscale = !std::is_same_v<TOutput, float> ? 1 : large ? 0x1p65F : 0x1p-59F;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      responses[axis] *= scale;
    }
    return unscale * detail::FastSqrt(detail::Dot(responses, responses));
  }

  /** The cross-section of each axis. */
  Vec<Vec<Real, 3>, VDimension> weights;
};
} // namespace itk::CudaFeatures

#endif
