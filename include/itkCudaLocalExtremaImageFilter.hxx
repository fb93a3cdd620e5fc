// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaLocalExtremaImageFilter_hxx
#define itkCudaLocalExtremaImageFilter_hxx

#include <cstring>

namespace itk
{
template <typename TInputImage, typename TOutputImage>
auto
CudaLocalExtremaImageFilter<TInputImage, TOutputImage>::GetThreshold() const -> InputPixelType
{
  return m_Threshold.value_or(m_FindMinima ? CudaFeatures::Minima::Weakest<InputPixelType>()
                                           : CudaFeatures::Maxima::Weakest<InputPixelType>());
}

template <typename TInputImage, typename TOutputImage>
auto
CudaLocalExtremaImageFilter<TInputImage, TOutputImage>::GetIndices() const -> std::vector<IndexType>
{
  std::vector<IndexType> indices(m_Offsets.size(), m_Region.GetIndex());
  for (std::size_t i = 0; i < indices.size(); ++i)
  {
    auto rest = static_cast<SizeValueType>(m_Offsets[i]);
    for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
    {
      indices[i][axis] += static_cast<IndexValueType>(rest % m_Region.GetSize(axis));
      rest /= m_Region.GetSize(axis);
    }
  }
  return indices;
}

template <typename TInputImage, typename TOutputImage>
void
CudaLocalExtremaImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  Superclass::GenerateInputRequestedRegion();
  CudaFeatures::detail::PadRequestedRegion(this->GetInput(), 1);
}

template <typename TInputImage, typename TOutputImage>
template <typename TApply>
void
CudaLocalExtremaImageFilter<TInputImage, TOutputImage>::Mark(const TApply & apply)
{
  m_Offsets.clear();
  m_Region = this->GetOutput()->GetRequestedRegion();
  const auto applyWith = [&](auto comparison) {
    using Component = typename Superclass::InputComponent;
    using Operator = CudaFeatures::LocalExtremaOperator<decltype(comparison), Component, Superclass::Dimension>;
    apply(Operator(m_FullyConnected, static_cast<Component>(this->GetThreshold())), Operator::IgnoringOutside());
  };
  if (m_FindMinima)
  {
    applyWith(CudaFeatures::Minima{});
  }
  else
  {
    applyWith(CudaFeatures::Maxima{});
  }
}

template <typename TInputImage, typename TOutputImage>
void
CudaLocalExtremaImageFilter<TInputImage, TOutputImage>::GenerateDataOnGPU(const typename Superclass::GPUUpdate & update)
{
  this->Mark(
    [&update](const auto & extrema, const auto & boundary) { Superclass::RunStencil(update, extrema, boundary); });
  if (update.output.IsOnDevice())
  {
    m_Offsets = CudaFeatures::detail::FindMarkedOnDevice(update.executor, update.output);
  }
  else
  {
    this->FindMarkedOnHost(static_cast<const unsigned char *>(update.output.data));
  }
}

template <typename TInputImage, typename TOutputImage>
void
CudaLocalExtremaImageFilter<TInputImage, TOutputImage>::GenerateDataOnCPU()
{
  this->AllocateOutputs();
  this->Mark([this](const auto & extrema, const auto & boundary) {
    CudaFeatures::detail::ApplyWithThreads(*this, extrema, boundary);
  });
  this->FindMarkedOnHost(this->GetOutput()->GetBufferPointer());
}

template <typename TInputImage, typename TOutputImage>
void
CudaLocalExtremaImageFilter<TInputImage, TOutputImage>::FindMarkedOnHost(const unsigned char * marks)
{
  constexpr SizeValueType                ChunkLength = 1 << 20;
  const SizeValueType                    length = m_Region.GetNumberOfPixels();
  std::vector<std::vector<std::int64_t>> chunks(CudaFeatures::detail::DivideUp(length, ChunkLength));
  const auto                             search = [&](SizeValueType chunk) {
    const unsigned char * next = marks + chunk * ChunkLength;
    const unsigned char * end = marks + std::min(length, (chunk + 1) * ChunkLength);
    for (; (next = static_cast<const unsigned char *>(std::memchr(next, 1, end - next))) != nullptr; ++next)
    {
      chunks[chunk].push_back(next - marks);
    }
  };
  this->GetMultiThreader()->ParallelizeArray(0, chunks.size(), search, nullptr);
  for (const auto & chunk : chunks)
  {
    m_Offsets.insert(m_Offsets.end(), chunk.begin(), chunk.end());
  }
}

template <typename TInputImage, typename TOutputImage>
void
CudaLocalExtremaImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "FindMinima: " << (m_FindMinima ? "On" : "Off") << '\n';
  os << indent << "FullyConnected: " << (m_FullyConnected ? "On" : "Off") << '\n';
  os << indent << "Threshold: " << +this->GetThreshold() << '\n';
  os << indent << "NumberOfExtrema: " << m_Offsets.size() << '\n';
}
} // namespace itk

#endif
