// SPDX-License-Identifier: Apache-2.0
#include "factory/MakeEntries.h"
#include "factory/MetricEntries.h"

namespace itk::CudaFeatures::detail
{
std::vector<Entry>
EntriesOfMetrics()
{
  return MakeEntries(Join<MetricEntries<float, 2>::Type,
                          MetricEntries<float, 3>::Type,
                          MetricEntries<double, 2>::Type,
                          MetricEntries<double, 3>::Type>{});
}
} // namespace itk::CudaFeatures::detail
