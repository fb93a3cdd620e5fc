// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Shard_h
#define CudaImageFeatures_src_Shard_h

#include "factory/BiasEntries.h"
#include "factory/ComponentEntries.h"
#include "factory/DiffusionEntries.h"
#include "factory/DistanceEntries.h"
#include "factory/FiniteDifferenceEntries.h"
#include "factory/GaussianEntries.h"
#include "factory/HistogramEntries.h"
#include "factory/IntensityEntries.h"
#include "factory/MakeEntries.h"
#include "factory/MeasureEntries.h"
#include "factory/MorphologyEntries.h"
#include "factory/NeighborhoodEntries.h"
#include "factory/RegistrationEntries.h"
#include "factory/ResamplingEntries.h"
#include "factory/ShrinkEntries.h"
#include "factory/SmoothingEntries.h"
#include "factory/StatisticsEntries.h"

// Each entry compiles ITK's CPU filter too. Filters of one image type share their images, iterators and inner filters,
// so the source files divide the entries by type, and not by family.
namespace itk::CudaFeatures::detail
{
template <typename T, unsigned int VDimension>
using EntriesOfType = Join<typename BiasEntries<T, VDimension>::Type,
                           typename ComponentEntries<T, VDimension>::Type,
                           typename DiffusionEntries<T, VDimension>::Type,
                           typename DistanceEntries<T, VDimension>::Type,
                           typename FiniteDifferenceEntries<T, VDimension>::Type,
                           typename GaussianEntries<T, VDimension>::Type,
                           typename HistogramEntries<T, VDimension>::Type,
                           typename IntensityEntries<T, VDimension>::Type,
                           typename MeasureEntries<T, VDimension>::Type,
                           typename MorphologyEntries<T, VDimension>::Type,
                           typename NeighborhoodEntries<T, VDimension>::Type,
                           typename RegistrationEntries<T, VDimension>::Type,
                           typename ResamplingEntries<T, VDimension>::Type,
                           typename ShrinkEntries<T, VDimension>::Type,
                           typename SmoothingEntries<T, VDimension>::Type,
                           typename StatisticsEntries<T, VDimension>::Type>;

template <bool VIsReal, unsigned int VDimension, typename... T>
Join<std::conditional_t<IsReal<T> == VIsReal, EntriesOfType<T, VDimension>, TypeList<>>...> FiltersOfShard(
  TypeList<T...>);

/** Returns the entries of one dimension, for either the real or the integer pixel types. */
template <bool VIsReal, unsigned int VDimension>
std::vector<Entry>
EntriesOfShard()
{
  return MakeEntries(decltype(FiltersOfShard<VIsReal, VDimension>(ScalarTypes{})){});
}
} // namespace itk::CudaFeatures::detail

#endif
