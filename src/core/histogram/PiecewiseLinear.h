// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_PiecewiseLinear_h
#define CudaImageFeatures_src_PiecewiseLinear_h

#include "CudaImageFeatures/detail/Arithmetic.h"
#include "CudaImageFeatures/detail/Executor.h"
#include "core/pointwise/Pointwise.h"

namespace itk::CudaFeatures::detail
{
/** A straight part of a map of intensities, which takes `from` to `to`. */
struct LinearPart
{
  /** It serves the values below this KeyOf, unless an earlier part does. The last part serves all the rest. */
  std::int64_t end;
  double       from;
  double       to;
  double       slope;

  /** Keys are compared with integer instructions. */
  [[nodiscard]] static ITK_CUDA_FEATURES_HOST_DEVICE std::int64_t
                                                     KeyOf(double value)
  {
    // This moves -0 up to 0.
    const std::int64_t key = SortKey(value);
    return key < 0 ? key + 1 : key;
  }
};

/** The line is evaluated in double, which gives ITK's bits, as in the other maps of intensities. */
template <typename TReal>
struct PiecewiseLinearOperator : PointwiseOperator<TReal>
{
  ITK_CUDA_FEATURES_HOST_DEVICE double
  operator()(TReal value) const
  {
    const std::int64_t key = LinearPart::KeyOf(value);
    const LinearPart * part = parts;
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (int left = count; left > 1; left -= left / 2)
    {
      part += key < part[left / 2 - 1].end ? 0 : left / 2;
    }
    const double mapped = part->to + RoundedProduct(value - part->from, part->slope);
    return rounds ? Clamp(std::rint(static_cast<TReal>(mapped)), range[0], range[1]) : mapped;
  }

  /** Their ends never fall. */
  const LinearPart * parts;
  int                count;
  /** Whether the result is the nearest whole number within the range. */
  bool          rounds;
  Vec<TReal, 2> range;
};

/** `parts` are on the device. With `rounds`, an integer output gets the nearest value that it holds; else it is cast.
 */
void
MapPiecewise(const Executor &   executor,
             const LinearPart * parts,
             int                count,
             bool               rounds,
             const Volume &     input,
             const Volume &     output);
} // namespace itk::CudaFeatures::detail

#endif
