// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Pointwise_h
#define CudaImageFeatures_src_Pointwise_h

#include "CudaImageFeatures/detail/RealTypes.h"

// One kernel runs any pointwise operator, and switches on the types as it loads and stores. So an operator is compiled
// twice, for float and for double, and not for each pair of types.
namespace itk::CudaFeatures::detail
{
/** The base of an operator, which adds a call operator that takes `Inputs` values and returns a Real or a double.
 * With no inputs it takes `(const T * components, std::int64_t index)` instead, and finds its own values. */
template <typename TReal>
struct PointwiseOperator
{
  using Real = TReal;
  static constexpr int Inputs = 1;

  /** Called by whole warps, on each thread's copy, after its last value. */
  ITK_CUDA_FEATURES_HOST_DEVICE void
  Finish() const
  {}
};

/** A cast that wraps around where the value is too large for an integer type, as it does on a CPU. */
template <typename TOutput, typename TValue>
ITK_CUDA_FEATURES_HOST_DEVICE TOutput
ConvertTo(TValue value)
{
  if constexpr (std::is_integral_v<TOutput>)
  {
    return static_cast<TOutput>(
      static_cast<std::conditional_t<sizeof(TValue) == 4, std::int32_t, std::int64_t>>(value));
  }
  else
  {
    return static_cast<TOutput>(value);
  }
}
} // namespace itk::CudaFeatures::detail

#endif
