// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_ShrinkOperators_h
#define CudaImageFeatures_src_ShrinkOperators_h

#include "CudaImageFeatures/Shrink.h"
#include "CudaImageFeatures/detail/Arithmetic.h"
#include "core/pointwise/Pointwise.h"

// Pointwise operators that find their own values. Their index counts the components of the output.
namespace itk::CudaFeatures::detail
{
/** Leads from a component of the output to the first one that it reads of the input. */
struct Subsampling
{
  Subsampling(const ShrinkParameters & parameters, const Box & input, const Box & output, int componentsOfAPixel)
    : size(output.size)
    , components(componentsOfAPixel)
    , pitches{ components, components * input.size[0], components * input.size[0] * input.size[1] }
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const std::int64_t factor = parameters.factors[axis];
      first += (factor * output.start[axis] + parameters.offset[axis] - input.start[axis]) * pitches[axis];
      steps[axis] = factor * pitches[axis];
    }
  }

  ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                operator()(std::int64_t index) const
  {
    const std::int64_t pixel = components == 1 ? index : index / components;
    const std::int64_t row = pixel / size[0];
    const std::int64_t slice = row / size[1];
    return first + (index - pixel * components) +
           Dot(Extent{ pixel - row * size[0], row - slice * size[1], slice }, steps);
  }

  Extent       size;
  std::int64_t components;
  /** The distances between neighbours in the input. */
  Extent pitches;
  /** The distances in the input between neighbours in the output. */
  Extent       steps{};
  std::int64_t first = 0;
};

template <typename TReal>
struct ShrinkOperator : PointwiseOperator<TReal>
{
  static constexpr int Inputs = 0;

  template <typename T>
  ITK_CUDA_FEATURES_HOST_DEVICE TReal
  operator()(const T * input, std::int64_t index) const
  {
    return static_cast<TReal>(input[toInput(index)]);
  }

  Subsampling toInput;
};

/** This gives ITK's bits, so it adds reals in double and in ITK's order. */
template <typename TReal>
struct BinShrinkOperator : PointwiseOperator<TReal>
{
  static constexpr int Inputs = 0;

  template <typename T>
  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(const T * input, std::int64_t index) const
  {
    // Adding -0 changes no value, not even a zero.
    auto      sum = static_cast<std::conditional_t<IsReal<T>, double, std::int64_t>>(-0.0);
    const T * bin = input + toInput(index);
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int z = 0; z < factors[2]; ++z)
    {
      ITK_CUDA_FEATURES_KEEP_LOOP
      for (int y = 0; y < factors[1]; ++y)
      {
        const T * row = bin + y * toInput.pitches[1] + z * toInput.pitches[2];
        ITK_CUDA_FEATURES_KEEP_LOOP
        for (int x = 0; x < factors[0]; ++x)
        {
          sum += row[x * toInput.pitches[0]];
        }
      }
    }
    const double mean = RoundedProduct(static_cast<double>(sum), weight);
    return rounds ? std::floor(mean + 0.5) : mean;
  }

  Subsampling toInput;
  Vec<int, 3> factors;
  double      weight;
  bool        rounds;
};
} // namespace itk::CudaFeatures::detail

#endif
