// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaLabelStatisticsImageFilter_hxx
#define itkCudaLabelStatisticsImageFilter_hxx

#include "itkImageAlgorithm.h"

#include <algorithm>
#include <iterator>

namespace itk
{
template <typename TInputImage, typename TLabelImage>
auto
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::GetBoundingBox(LabelPixelType label) const -> BoundingBoxType
{
  const Row &     row = this->RowOf(label);
  BoundingBoxType box;
  for (unsigned int axis = 0; axis < ImageDimension && row.pixels.count > 0; ++axis)
  {
    box.push_back(m_Start[axis] + row.bounds.first[axis]);
    box.push_back(m_Start[axis] + row.bounds.last[axis]);
  }
  return box;
}

template <typename TInputImage, typename TLabelImage>
auto
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::GetRegion(LabelPixelType label) const -> RegionType
{
  const Row & row = this->RowOf(label);
  RegionType  region;
  for (unsigned int axis = 0; axis < ImageDimension && row.pixels.count > 0; ++axis)
  {
    region.SetIndex(axis, m_Start[axis] + row.bounds.first[axis]);
    region.SetSize(axis, row.bounds.last[axis] - row.bounds.first[axis] + 1);
  }
  return region;
}

template <typename TInputImage, typename TLabelImage>
auto
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::GetMedian(LabelPixelType label) const -> RealType
{
  const HistogramPointer histogram = this->GetHistogram(label);
  if (histogram == nullptr)
  {
    return 0;
  }
  const MapSizeType half = this->GetCount(label) / 2;
  SizeValueType     bin = 0;
  for (MapSizeType passed = histogram->GetFrequency(bin); passed <= half && bin + 1 < histogram->Size();)
  {
    passed += histogram->GetFrequency(++bin);
  }
  const RealType start = histogram->GetBinMin(0, bin);
  return start + (histogram->GetBinMax(0, bin) - start) / 2;
}

template <typename TInputImage, typename TLabelImage>
void
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::BeforeStreamedGenerateData()
{
  Superclass::BeforeStreamedGenerateData();
  if (m_UseHistograms && m_Bins < 1)
  {
    itkExceptionMacro("A histogram needs at least one bin.");
  }
  m_Start = this->GetInput()->GetLargestPossibleRegion().GetIndex();
  m_Rows.clear();
  m_Labels.clear();
  m_Histograms.clear();
}

template <typename TInputImage, typename TLabelImage>
void
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::AddRegionOnGPU(
  const CudaFeatures::detail::Executor & executor,
  const typename Superclass::Volumes &   inputs,
  const CudaFeatures::Box &              region)
{
  using namespace CudaFeatures::detail;
  const Volume &   intensities = inputs[0];
  const Volume &   labels = inputs[1];
  std::vector<Row> rows = WithRoomForLabels(CudaFeatures::LabelStatisticsParameters{}, [&](const auto & parameters) {
    return MeasureLabels(executor, parameters, labels, intensities, region);
  });
  if (m_UseHistograms)
  {
    const auto edges = EdgesOf(*NewHistogram(m_Bins, m_LowerBound, m_UpperBound));
    const auto counts = CountInLabels(executor, edges, rows.size(), labels, intensities, region);
    for (std::size_t i = 0; i < rows.size(); ++i)
    {
      this->AddToHistogram(static_cast<LabelPixelType>(rows[i].label), &counts[i * m_Bins]);
    }
  }
  this->AddRows(std::move(rows));
}

template <typename TInputImage, typename TLabelImage>
void
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::GenerateDataOnCPU()
{
  const RegionType & region = this->GetCurrentRegion();
  const auto         partOf = [&region](const auto * image) {
    auto part = std::decay_t<decltype(*image)>::New();
    if (image->GetBufferedRegion() == region)
    {
      part->Graft(image);
      return part;
    }
    // ITK takes all the buffer of an image that has no source.
    part->CopyInformation(image);
    part->SetRegions(region);
    part->Allocate();
    ImageAlgorithm::Copy(image, part.GetPointer(), region, region);
    return part;
  };
  const auto filter = CPUFilterType::New();
  filter->SetInput(partOf(this->GetInput()));
  filter->SetLabelInput(partOf(this->GetLabelInput()));
  filter->SetHistogramParameters(m_Bins, m_LowerBound, m_UpperBound);
  filter->SetUseHistograms(m_UseHistograms);
  filter->SetCoordinateTolerance(this->GetCoordinateTolerance());
  filter->SetDirectionTolerance(this->GetDirectionTolerance());
  filter->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());
  filter->Update();

  std::vector<Row> rows;
  for (const LabelPixelType label : filter->GetValidLabelValues())
  {
    Row & row = rows.emplace_back();
    row.label = static_cast<std::int64_t>(label);
    row.pixels.count = filter->GetCount(label);
    row.pixels.minimum = filter->GetMinimum(label);
    row.pixels.maximum = filter->GetMaximum(label);
    row.pixels.sum = filter->GetSum(label);
    row.pixels.squaredDeviations = filter->GetVariance(label) * static_cast<double>(row.pixels.count - 1);
    const BoundingBoxType box = filter->GetBoundingBox(label);
    for (unsigned int axis = 0; axis < ImageDimension; ++axis)
    {
      row.bounds.first[axis] = static_cast<std::int32_t>(box[2 * axis] - region.GetIndex(axis));
      row.bounds.last[axis] = static_cast<std::int32_t>(box[2 * axis + 1] - region.GetIndex(axis));
    }
    if (const auto histogram = filter->GetHistogram(label))
    {
      std::vector<std::uint64_t> counts(m_Bins);
      for (int bin = 0; bin < m_Bins; ++bin)
      {
        counts[bin] = histogram->GetFrequency(bin);
      }
      this->AddToHistogram(label, counts.data());
    }
  }
  std::sort(rows.begin(), rows.end(), HasLowerLabel);
  this->AddRows(std::move(rows));
}

template <typename TInputImage, typename TLabelImage>
void
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::AfterStreamedGenerateData()
{
  Superclass::AfterStreamedGenerateData();
  m_Labels.reserve(m_Rows.size());
  for (const Row & row : m_Rows)
  {
    m_Labels.push_back(static_cast<LabelPixelType>(row.label));
  }
}

template <typename TInputImage, typename TLabelImage>
auto
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::RowOf(LabelPixelType label) const -> const Row &
{
  static const Row none{};
  const auto       found = std::lower_bound(m_Labels.begin(), m_Labels.end(), label);
  return found != m_Labels.end() && *found == label ? m_Rows[found - m_Labels.begin()] : none;
}

template <typename TInputImage, typename TLabelImage>
void
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::AddRows(std::vector<Row> rows)
{
  const auto offset = this->GetCurrentRegion().GetIndex() - m_Start;
  for (Row & row : rows)
  {
    for (unsigned int axis = 0; axis < ImageDimension; ++axis)
    {
      row.bounds.first[axis] += static_cast<std::int32_t>(offset[axis]);
      row.bounds.last[axis] += static_cast<std::int32_t>(offset[axis]);
    }
  }
  if (m_Rows.empty())
  {
    m_Rows = std::move(rows);
    return;
  }
  for (const Row & row : rows)
  {
    const auto same = std::lower_bound(m_Rows.begin(), m_Rows.end(), row, HasLowerLabel);
    if (same == m_Rows.end() || same->label != row.label)
    {
      continue;
    }
    CudaFeatures::detail::Merge(same->pixels, row.pixels);
    for (unsigned int axis = 0; axis < ImageDimension; ++axis)
    {
      same->bounds.first[axis] = std::min(same->bounds.first[axis], row.bounds.first[axis]);
      same->bounds.last[axis] = std::max(same->bounds.last[axis], row.bounds.last[axis]);
    }
  }
  // Of two rows with one label, this keeps the first, which has both now.
  std::vector<Row> all;
  std::set_union(m_Rows.begin(), m_Rows.end(), rows.begin(), rows.end(), std::back_inserter(all), HasLowerLabel);
  m_Rows = std::move(all);
}

template <typename TInputImage, typename TLabelImage>
void
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::AddToHistogram(LabelPixelType        label,
                                                                         const std::uint64_t * counts)
{
  HistogramPointer & histogram = m_Histograms[label];
  if (histogram == nullptr)
  {
    histogram = CudaFeatures::detail::NewHistogram(m_Bins, m_LowerBound, m_UpperBound);
  }
  CudaFeatures::detail::AddCounts(*histogram, counts);
}

template <typename TInputImage, typename TLabelImage>
void
CudaLabelStatisticsImageFilter<TInputImage, TLabelImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "NumberOfLabels: " << this->GetNumberOfLabels() << '\n';
  os << indent << "UseHistograms: " << (m_UseHistograms ? "On" : "Off") << '\n';
  os << indent << "Bins: " << m_Bins << '\n';
  os << indent << "LowerBound: " << m_LowerBound << '\n';
  os << indent << "UpperBound: " << m_UpperBound << '\n';
}
} // namespace itk

#endif
