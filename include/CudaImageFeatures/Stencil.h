// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Stencil_h
#define CudaImageFeatures_Stencil_h

#include "CudaImageFeatures/detail/Deferred.h"
#include "CudaImageFeatures/detail/StencilPlan.h"

#include <optional>
#include <utility>

namespace itk::CudaFeatures
{
/** The base of a stencil operator, which adds its parameters and
 *
 *     template <typename TNeighborhood>
 *     ITK_CUDA_FEATURES_HOST_DEVICE OutputType operator()(const TNeighborhood & at) const;
 *
 * `at(dx, dy, dz)` is the pixel at an offset (leave `dz` out in 2D), `at.Along(axis, step)` the pixel some steps along
 * an axis, and `at.Component(c, dx, dy, dz)` or `at.Along(axis, step, c)` a component of a vector pixel. Offsets must
 * stay within Radius(). An operator changes a default by declaring the same name. */
template <typename TInput, typename TOutput, unsigned int VDimension>
struct StencilOperator
{
  static_assert(RequireSupported<TInput, VDimension>::Value);

  /** The type of an input component, and of what the operator returns: a scalar or a Vec. */
  using InputType = TInput;
  using OutputType = TOutput;
  static constexpr unsigned int Dimension = VDimension;

  /** Components of an input pixel; 0 accepts any number up to MostComponents, which `at.Components()` then gives. */
  static constexpr int Components = 1;
  static constexpr int MostComponents = 1 << 16;

  /** Whether each component is filtered as an image of its own, giving as many output components. */
  static constexpr bool PerComponent = false;

  /** Pixels that a thread computes together. They share loads; an operator with much code compiles faster with 1. */
  static constexpr int RunLength = sizeof(TOutput) <= 12 ? 4 : sizeof(TOutput) <= 24 ? 2 : 1;

  /** Blocks that the tile kernel leaves registers for on a multiprocessor: 4 gives a thread 64, and 1 gives it 255. */
  static constexpr int ResidentTiles = 4;

  /** Set this to false with a Radius() above 1, or with offsets that are only known at run time. */
  static constexpr bool HasFixedOffsets = true;

  /** Whether the window kernel reads through a texture, as the tile kernel does. For scalars, pointers are faster. */
  static constexpr bool PrefersTexture = !std::is_arithmetic_v<TOutput>;

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { 1, 1, VDimension == 3 ? 1 : 0 };
  }
};

namespace detail
{
/** Vector outputs pass through shared memory, so that a warp writes consecutive bytes. */
template <typename TOperator>
inline constexpr bool StagesOutput = !std::is_arithmetic_v<typename TOperator::OutputType>;

template <typename TOperator>
inline constexpr int WarpStagingBytes =
  StagesOutput<TOperator>
    ? WarpSize * TOperator::RunLength * static_cast<int>(sizeof(typename TOperator::OutputType)) + TexelBytes
    : 0;

template <typename TOperator>
inline constexpr bool           HasWindowKernel =
  TOperator::HasFixedOffsets && std::is_same_v<typename TOperator::InputType, float> && TOperator::Components > 0 &&
  !TOperator::PerComponent &&
  (sizeof(typename TOperator::OutputType) % 4 == 0 ||
   std::is_arithmetic_v<typename TOperator::OutputType>)&&sizeof(typename TOperator::OutputType) <= 24;

/** Deep windows read fewer planes twice; shallow ones keep the stores of neighbouring blocks close together. */
template <typename TOperator>
inline constexpr int WindowDepth = TOperator::Components > 1 ? 8
                                   : StagesOutput<TOperator> ? 2
                                                             : 4;

template <typename TOperator>
StencilProblem
DescribeStencil(const TOperator &                                      stencil,
                const ImageView<const typename TOperator::InputType> & input,
                void *                                                 output,
                BoundaryKind                                           boundary,
                const Box &                                            region)
{
  constexpr bool Staged = StagesOutput<TOperator>;
  return { input.data,
           input.size,
           input.components,
           sizeof(typename TOperator::InputType),
           boundary,
           stencil.Radius(),
           output,
           region,
           TOperator::PerComponent ? input.components : 1,
           sizeof(typename TOperator::OutputType),
           Staged ? TOperator::RunLength : 1,
           Staged ? 1 : TOperator::RunLength,
           WarpStagingBytes<TOperator>,
           HasWindowKernel<TOperator> && boundary == BoundaryKind::ZeroFlux &&
               stencil.Radius() == StencilOperator<float, float, TOperator::Dimension>().Radius()
             ? WindowDepth<TOperator>
             : 0,
           TOperator::PrefersTexture };
}

/** Moves a 2D problem's y axis to z. */
inline StencilProblem
ToEngineAxes(StencilProblem problem, unsigned int dimension)
{
  if (dimension == 2)
  {
    std::swap(problem.inputSize[1], problem.inputSize[2]);
    std::swap(problem.radius[1], problem.radius[2]);
    std::swap(problem.region.start[1], problem.region.start[2]);
    std::swap(problem.region.size[1], problem.region.size[2]);
  }
  return problem;
}

/** Defined in Stencil.cuh, and explicitly instantiated for each operator. */
template <typename TOperator>
void
LaunchStencilKernel(const TOperator &             stencil,
                    const StencilProblem &        problem,
                    typename TOperator::InputType constant,
                    Stream                        stream);
} // namespace detail

/** Whether the operator's neighbourhood fits in the shared memory of the current device, as LaunchStencil needs. */
template <typename TOperator>
bool
FitsCurrentDevice(const TOperator & stencil, int components = TOperator::Components)
{
  const auto problem =
    detail::DescribeStencil(stencil, { nullptr, {}, components }, nullptr, BoundaryKind::ZeroFlux, {});
  return detail::FitsSharedMemory(detail::ToEngineAxes(problem, TOperator::Dimension),
                                  detail::CurrentDeviceLimits().sharedBytes);
}

/** Queues `stencil` on `stream`, over pixels that are on the current device. It allocates no device memory.
 *
 * `output` receives `region` of the input (all of it by default) with no padding, and may not overlap the input.
 * \throws Error for a bad argument or a CUDA failure. */
template <typename TOperator>
void
LaunchStencil(const TOperator &                                      stencil,
              const ImageView<const typename TOperator::InputType> & input,
              typename TOperator::OutputType *                       output,
              Stream                                                 stream = nullptr,
              const Boundary<typename TOperator::InputType> &        boundary = {},
              const std::optional<Box> &                             region = std::nullopt)
{
  const detail::StencilProblem problem =
    detail::DescribeStencil(stencil, input, output, boundary.kind, region.value_or(Box{ {}, input.size }));
  detail::ValidateStencil(problem,
                          TOperator::Dimension,
                          TOperator::Components,
                          TOperator::MostComponents,
                          alignof(typename TOperator::OutputType));
  detail::LaunchStencilKernel(stencil, detail::ToEngineAxes(problem, TOperator::Dimension), boundary.constant, stream);
}
} // namespace itk::CudaFeatures

#endif
