// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_DistanceEntries_h
#define CudaImageFeatures_src_DistanceEntries_h

#include "factory/Entries.h"
#include "itkCudaHausdorffDistanceImageFilter.h"
#include "itkCudaSignedMaurerDistanceMapImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct DistanceEntries
{
  using Input = Image<T, VDimension>;

  using Type = Join<If<IsUsual<T>, CudaSignedMaurerDistanceMapImageFilter<Input, Image<UsualReal<T>, VDimension>>>,
                    If<IsUsual<T> && !IsReal<T>, CudaHausdorffDistanceImageFilter<Input, Input>>>;
};

template <typename TFilter>
IfListedIn<TFilter, DistanceEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
