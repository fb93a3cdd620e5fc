// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_WideDifferenceOperator_h
#define CudaImageFeatures_src_WideDifferenceOperator_h

#include "CudaImageFeatures/DifferenceOfGaussians.h"
#include "core/stencil/Direct.h"

namespace itk::CudaFeatures::detail
{
template <typename TInput, typename TOutput>
struct WideDifferenceOperator
{
  using InputType = TInput;
  using OutputType = TOutput;

  WideDifferenceOperator(const DifferenceOfGaussiansGradientParameters & parameters, const Box & whole)
    : dimension(parameters.dimension)
    , reversed(parameters.reversed)
    // Past the first axis's length, every width gives zeros.
    , width(static_cast<int>(Min<std::int64_t>(parameters.width, Min(whole.size[0], LongestDirectAxis))))
    , image(whole)
  {}

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { width, width, width };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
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
        output[reversed ? dimension - 1 - axis : axis] =
          inside ? static_cast<TOutput>(at.Along(axis, width) - at.Along(axis, -width)) : 0;
      }
    }
  }

  unsigned int dimension;
  bool         reversed;
  int          width;
  Box          image;
};
} // namespace itk::CudaFeatures::detail

#endif
