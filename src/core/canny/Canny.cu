// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Canny.h"
#include "CudaImageFeatures/Stencil.cuh"
#include "core/canny/CannyOperators.h"
#include "core/canny/Hysteresis.h"
#include "core/canny/PhysicalCannyOperators.h"
#include "core/execution/StreamExecutor.h"

namespace itk::CudaFeatures
{
template <typename TReal, unsigned int VDimension>
void
LaunchCanny(const CannyParameters<TReal, VDimension> & parameters,
            const ImageView<const TReal> &             input,
            TReal *                                    edges,
            TReal *                                    strength,
            const Scratch &                            scratch,
            Stream                                     stream)
{
  using namespace detail;
  ValidatePointer(strength, sizeof(TReal), "strength");
  ValidateScratch(scratch, ScratchBytes(parameters, input.size));
  if (input.components != 1)
  {
    throw Error("Canny edges need scalar pixels.");
  }

  // `edges` holds the smoothed image at first. The scratch serves the smoothing, then the pairs, then hysteresis.
  LaunchSeparable(
    SeparableKernel<TReal, TReal, VDimension>{ parameters.taps, {}, {}, true }, input, edges, scratch, stream);
  const auto findStrength = [&](const auto & curvature, const auto & maxima) {
    LaunchStencil(curvature, { edges, input.size }, static_cast<Vec<TReal, 2> *>(scratch.data), stream);
    LaunchStencil(maxima, { static_cast<const TReal *>(scratch.data), input.size, 2 }, strength, stream);
  };
  if (const auto & grid = parameters.grid)
  {
    findStrength(PhysicalCurvatureOperator<TReal, VDimension>(*grid),
                 PhysicalStrengthOperator<TReal, VDimension>(*grid));
  }
  else
  {
    findStrength(CannyCurvatureOperator<TReal, VDimension>(), CannyStrengthOperator<TReal, VDimension>());
  }
  // ITK rounds to float when it looks for seeds.
  const auto leastSeed =
    parameters.grid ? LeastAbove(parameters.upperThreshold) : LeastThatRoundsAbove(parameters.upperThreshold);
  const auto from = DeviceArgument<TReal>({ strength, input.size }, "strength");
  const auto to = DeviceArgument<TReal>({ edges, input.size }, "edges");
  RunMeasuredOnStream(scratch, stream, [&](const Executor & executor) {
    FollowEdges(executor, LeastAbove(parameters.lowerThreshold), leastSeed, from, to);
  });
}
} // namespace itk::CudaFeatures

// Convolution.cu has these.
#define DECLARE_CONVOLUTION(...) \
  extern ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(, itk::CudaFeatures::ConvolutionOperator<__VA_ARGS__>);
DECLARE_CONVOLUTION(float, float, 2, float)
DECLARE_CONVOLUTION(float, float, 3, float)
extern ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(, itk::CudaFeatures::detail::ShortConvolutionOperator<2>);
extern ITK_CUDA_FEATURES_INSTANTIATE_OPERATOR(, itk::CudaFeatures::detail::ShortConvolutionOperator<3>);

#define INSTANTIATE_IN(T, D)                                             \
  DECLARE_CONVOLUTION(T, T, D)                                           \
  template CudaImageFeatures_EXPORT void itk::CudaFeatures::LaunchCanny( \
    const CannyParameters<T, D> &, const ImageView<const T> &, T *, T *, const Scratch &, Stream);
#define INSTANTIATE(T) INSTANTIATE_IN(T, 2) INSTANTIATE_IN(T, 3)
ITK_CUDA_FEATURES_FOR_EACH_REAL(INSTANTIATE)
