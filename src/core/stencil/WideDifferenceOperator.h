// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_WideDifferenceOperator_h
#define CudaImageFeatures_src_WideDifferenceOperator_h

#include "CudaImageFeatures/DifferenceOfGaussians.h"
#include "CudaImageFeatures/detail/Frame.h"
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
    // Past the longest axis, every width reads the same pixels.
    , width(static_cast<int>(
        Min<std::int64_t>(parameters.width,
                          Min(Max(whole.size[0], Max(whole.size[1], whole.size[2])), LongestDirectAxis))))
    , image(whole)
    , isGradient(parameters.grid.has_value())
  {
    if (parameters.grid)
    {
      Grid grid = *parameters.grid;
      for (double & spacing : grid.spacing.values)
      {
        spacing *= 2.0 * parameters.width;
      }
      toGradient = CastMatrix<TOutput>(FramePerPixel(grid));
    }
  }

  [[nodiscard]] Vec<int, 3>
  Radius() const
  {
    return { width, width, width };
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  operator()(const DirectNeighborhood<TInput> & at, TOutput * output) const
  {
    Vec<TOutput, 3> differences{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      if (axis < dimension)
      {
        // The difference is taken in the input's own arithmetic, as in ITK.
        differences[axis] = static_cast<TOutput>(at.Along(axis, width) - at.Along(axis, -width));
      }
    }
    const Vec<TOutput, 3> result = isGradient     ? Multiply(toGradient, differences)
                                   : IsInside(at) ? differences
                                                  : Vec<TOutput, 3>{};
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      if (axis < dimension)
      {
        output[axis] = result[axis];
      }
    }
  }

  unsigned int       dimension;
  int                width;
  Box                image;
  bool               isGradient;
  Matrix<TOutput, 3> toGradient{};

private:
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE bool
  IsInside(const DirectNeighborhood<TInput> & at) const
  {
    bool inside = true;
    ITK_CUDA_FEATURES_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      inside &= axis >= dimension ||
                (at.Position(axis) >= image.start[axis] + width && at.Position(axis) < image.End(axis) - width);
    }
    return inside;
  }
};
} // namespace itk::CudaFeatures::detail

#endif
