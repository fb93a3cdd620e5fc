// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Deferred_h
#define CudaImageFeatures_detail_Deferred_h

#include "CudaImageFeatures/Types.h"

namespace itk::CudaFeatures::detail
{
/** An operator whose parameters an earlier kernel on the same stream works out, so that the host need not wait for a
 * reduction. The base holds what the host knows, such as the radius. */
template <typename TOperator>
struct Deferred : TOperator
{
  const TOperator * onDevice;
};

/** Returns the operator that a kernel should call. */
template <typename TOperator>
ITK_CUDA_FEATURES_HOST_DEVICE const TOperator &
Resolve(const TOperator & known)
{
  return known;
}

template <typename TOperator>
ITK_CUDA_FEATURES_HOST_DEVICE TOperator
Resolve(const Deferred<TOperator> & deferred)
{
  return *deferred.onDevice;
}
} // namespace itk::CudaFeatures::detail

#endif
