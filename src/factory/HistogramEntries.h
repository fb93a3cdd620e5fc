// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_HistogramEntries_h
#define CudaImageFeatures_src_HistogramEntries_h

#include "factory/Entries.h"
#include "itkCudaHistogramMatchingImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct HistogramEntries
{
  using Input = Image<T, VDimension>;

  using Type = If<IsUsual<T>, CudaHistogramMatchingImageFilter<Input, Input>>;
};

template <typename TFilter>
IfListedIn<TFilter, HistogramEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
