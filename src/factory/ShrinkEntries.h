// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_ShrinkEntries_h
#define CudaImageFeatures_src_ShrinkEntries_h

#include "factory/Entries.h"
#include "itkCudaBinShrinkImageFilter.h"
#include "itkCudaShrinkImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct ShrinkEntries
{
  using Input = Image<T, VDimension>;

  using Type = If<IsUsual<T>, CudaShrinkImageFilter<Input, Input>, CudaBinShrinkImageFilter<Input, Input>>;
};

template <typename TFilter>
IfListedIn<TFilter, ShrinkEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
