// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_Histograms_h
#define itkCudaFeatures_detail_Histograms_h

#include "itkHistogram.h"

#include <cstdint>
#include <vector>

// ITK makes the bins of a histogram, with its own rounding, and the GPU counts.
namespace itk::CudaFeatures::detail
{
using RealHistogram = itk::Statistics::Histogram<double>;

inline RealHistogram::Pointer
NewHistogram(SizeValueType bins, double lowerBound, double upperBound)
{
  RealHistogram::SizeType              size(1, bins);
  RealHistogram::MeasurementVectorType lower(1, lowerBound);
  RealHistogram::MeasurementVectorType upper(1, upperBound);
  auto                                 histogram = RealHistogram::New();
  histogram->SetMeasurementVectorSize(1);
  histogram->Initialize(size, lower, upper);
  return histogram;
}

inline std::vector<double>
EdgesOf(const RealHistogram & histogram)
{
  std::vector<double> edges = histogram.GetDimensionMins(0);
  edges.push_back(edges.empty() ? 0 : histogram.GetDimensionMaxs(0).back());
  return edges;
}

inline void
AddCounts(RealHistogram & histogram, const std::uint64_t * counts)
{
  for (SizeValueType bin = 0; bin < histogram.Size(); ++bin)
  {
    histogram.IncreaseFrequency(bin, counts[bin]);
  }
}
} // namespace itk::CudaFeatures::detail

#endif
