// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/DifferenceOfGaussians.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "core/stencil/Direct.cuh"

namespace itk::CudaFeatures::detail
{
namespace
{
template <typename TInput, typename TOutput>
struct WideDifferenceOperator
{
  using InputType = TInput;
  using OutputType = TOutput;

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { width, width, width };
  }

  __device__ void
  operator()(const DirectNeighborhood<TInput> & at, TOutput * output) const
  {
    bool inside = true;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      inside &= axis >= dimension ||
                (at.Position(axis) >= image.start[axis] + width && at.Position(axis) < image.End(axis) - width);
    }
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      if (axis < dimension)
      {
        // In the input's own arithmetic, as in ITK.
        output[axis] = inside ? static_cast<TOutput>(at.Along(axis, width) - at.Along(axis, -width)) : 0;
      }
    }
  }

  unsigned int dimension;
  int          width;
  Box          image;
};
} // namespace

void
Run(const Executor &                                executor,
    const DifferenceOfGaussiansGradientParameters & parameters,
    const Volume &                                  input,
    const Volume &                                  output)
{
  ValidateGrid({ parameters.dimension }, input);
  ValidateComponents(input, 1, "input");
  ValidateComponents(output, OutputComponents(parameters, 1), "output");
  // Past the first axis's length, every width gives zeros.
  const auto width = static_cast<int>(Min<std::int64_t>(parameters.width, Min(input.box.size[0], LongestDirectAxis)));
  VisitScalarType(input.pixel.type, [&](auto pixel) {
    VisitReal(output.pixel.type != ScalarTypeOf<float>, [&](auto zero) {
      executor.Run(
        DirectJob(WideDifferenceOperator<decltype(pixel), decltype(zero)>{ parameters.dimension, width, input.box },
                  { input },
                  output));
    });
  });
}
} // namespace itk::CudaFeatures::detail
