// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_SplineWeights_h
#define CudaImageFeatures_src_SplineWeights_h

#include "CudaImageFeatures/Geometry.h"

namespace itk::CudaFeatures::detail
{
/** The order + 1 weights of a B-spline along one axis, for the pixels from `first` on. Further ones are 0. */
template <typename TReal, int VMostOrder>
struct SplineWeights
{
  int   first;
  TReal weights[VMostOrder + 1]{ 1 };

  ITK_CUDA_FEATURES_HOST_DEVICE
  SplineWeights(int order, int nearest, TReal fraction)
    : first(nearest - order / 2 - (order % 2 == 1 && fraction < 0 ? 1 : 0))
  {
    const TReal t = fraction + (order % 2 == 0 ? TReal{ 0.5 } : fraction < 0 ? 1 : 0);
    // This is the recurrence of Cox and de Boor, which only adds positive terms.
    ITK_CUDA_FEATURES_UNROLL
    for (int n = 1; n <= VMostOrder; ++n)
    {
      if (n <= order)
      {
        TReal carried = 0;
        ITK_CUDA_FEATURES_UNROLL
        for (int k = 0; k < n; ++k)
        {
          const TReal share = weights[k] * (TReal{ 1 } / static_cast<TReal>(n));
          weights[k] = carried + (static_cast<TReal>(k + 1) - t) * share;
          carried = (t + static_cast<TReal>(n - k - 1)) * share;
        }
        weights[n] = carried;
      }
    }
  }

  /** This keeps the weights in registers, where indexing by a run-time value would not. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE TReal
  At(int tap) const
  {
    TReal weight = weights[0];
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 1; i <= VMostOrder; ++i)
    {
      weight = tap == i ? weights[i] : weight;
    }
    return weight;
  }
};

/** The index in [0, size) that `index` stands for in a line that is mirrored about its first and last sample. */
ITK_CUDA_FEATURES_HOST_DEVICE int
Mirror(int index, int size)
{
  ITK_CUDA_FEATURES_KEEP_LOOP
  while (static_cast<unsigned int>(index) >= static_cast<unsigned int>(size))
  {
    index = size == 1 ? 0 : index < 0 ? -index : 2 * (size - 1) - index;
  }
  return index;
}
} // namespace itk::CudaFeatures::detail

#endif
