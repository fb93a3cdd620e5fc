// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_MakeEntries_h
#define CudaImageFeatures_src_MakeEntries_h

#include "factory/Effort.h"
#include "factory/Entries.h"
#include "factory/MetricEffort.h"
#include "itkCudaImageFeaturesFactory.h"

namespace itk::CudaFeatures::detail
{
template <typename TFilter>
LightObject::Pointer
NewObject()
{
  return TFilter::New().GetPointer();
}

template <typename TFilter>
Effort
EffortOfObject(const LightObject & filter)
{
  return IsQuickerThanTransfers<TFilter> ? Effort{} : EffortOf(static_cast<const TFilter &>(filter));
}

template <typename... TFilters>
std::vector<Entry>
MakeEntries(TypeList<TFilters...>)
{
  return { Entry{ &typeid(typename TFilters::CPUFilterType),
                  &typeid(TFilters),
                  NewOverride<TFilters>,
                  NewObject<typename TFilters::CPUFilterType>,
                  NewObject<TFilters>,
                  EffortOfObject<TFilters> }... };
}
} // namespace itk::CudaFeatures::detail

#endif
