// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_StatisticsEntries_h
#define CudaImageFeatures_src_StatisticsEntries_h

#include "factory/Entries.h"
#include "itkCudaMinimumMaximumImageFilter.h"
#include "itkCudaOtsuThresholdImageFilter.h"
#include "itkCudaStatisticsImageFilter.h"

namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
struct StatisticsEntries
{
  using Input = Image<T, VDimension>;

  using Type =
    Join<If<IsUsual<T>, CudaMinimumMaximumImageFilter<Input>, CudaStatisticsImageFilter<Input>>,
         If<IsUsual<T> && FitsFloat<T>, CudaOtsuThresholdImageFilter<Input, Image<std::uint8_t, VDimension>>>>;
};

template <typename TFilter>
IfListedIn<TFilter, StatisticsEntries> Lists(Query<TFilter>);
} // namespace itk::CudaFeatures::detail

#endif
