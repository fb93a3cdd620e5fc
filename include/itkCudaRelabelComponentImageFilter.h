// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaRelabelComponentImageFilter_h
#define itkCudaRelabelComponentImageFilter_h

#include "CudaImageFeatures/Labels.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkProgressAccumulator.h"
#include "itkRelabelComponentImageFilter.h"

namespace itk
{
/** \class CudaRelabelComponentImageFilter
 * \brief Does the job of RelabelComponentImageFilter on a GPU, with the same setters and getters.
 *
 * It does not derive from that class, whose sizes no subclass can set, and so the factory does not hand it out. Both
 * images hold integers, of up to 64 bits.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaRelabelComponentImageFilter
  : public CudaFeaturesImageFilter<InPlaceImageFilter<TInputImage, TOutputImage>, true>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaRelabelComponentImageFilter);

  using Self = CudaRelabelComponentImageFilter;
  using Superclass = CudaFeaturesImageFilter<InPlaceImageFilter<TInputImage, TOutputImage>, true>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaRelabelComponentImageFilter);

  using CPUFilterType = RelabelComponentImageFilter<TInputImage, TOutputImage>;
  using InputPixelType = typename TInputImage::PixelType;
  using OutputPixelType = typename TOutputImage::PixelType;
  using LabelType = InputPixelType;
  using ObjectSizeType = SizeValueType;
  using ObjectSizeInPixelsContainerType = std::vector<ObjectSizeType>;
  using ObjectSizeInPhysicalUnitsContainerType = std::vector<float>;

  /** Set/Get the number of pixels below which an object becomes background. The default is 0. */
  itkSetMacro(MinimumObjectSize, ObjectSizeType);
  itkGetConstMacro(MinimumObjectSize, ObjectSizeType);

  /** Set/Get whether larger objects get lower labels, which is the default. Otherwise the labels keep their order. */
  itkSetMacro(SortByObjectSize, bool);
  itkGetConstMacro(SortByObjectSize, bool);
  itkBooleanMacro(SortByObjectSize);

  /** Set/Get how many sizes Print() shows. The default is 10. */
  itkSetMacro(NumberOfObjectsToPrint, SizeValueType);
  itkGetConstReferenceMacro(NumberOfObjectsToPrint, SizeValueType);

  /** The number of objects in the input. */
  itkGetConstMacro(OriginalNumberOfObjects, SizeValueType);

  /** The number of objects in the output. */
  [[nodiscard]] SizeValueType
  GetNumberOfObjects() const
  {
    return m_SizesInPixels.size();
  }

  /** The sizes of the output's objects, from label 1 on. */
  [[nodiscard]] const ObjectSizeInPixelsContainerType &
  GetSizeOfObjectsInPixels() const
  {
    return m_SizesInPixels;
  }
  [[nodiscard]] const ObjectSizeInPhysicalUnitsContainerType &
  GetSizeOfObjectsInPhysicalUnits() const
  {
    return m_PhysicalSizes;
  }

  /** The size of one of the output's objects, or 0 if there is none with that label. */
  [[nodiscard]] ObjectSizeType
  GetSizeOfObjectInPixels(LabelType label) const
  {
    return this->HasObject(label) ? m_SizesInPixels[label - 1] : 0;
  }
  [[nodiscard]] float
  GetSizeOfObjectInPhysicalUnits(LabelType label) const
  {
    return this->HasObject(label) ? m_PhysicalSizes[label - 1] : 0;
  }

protected:
  CudaRelabelComponentImageFilter() { this->InPlaceOff(); }
  ~CudaRelabelComponentImageFilter() override = default;

  void
  GenerateInputRequestedRegion() override
  {
    Superclass::GenerateInputRequestedRegion();
    if (auto * input = const_cast<TInputImage *>(this->GetInput()))
    {
      input->SetRequestedRegionToLargestPossibleRegion();
    }
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    const auto objects = CudaFeatures::detail::WithRoomForLabels(
      CudaFeatures::RelabelParameters{ m_MinimumObjectSize, m_SortByObjectSize },
      [&update](const auto & parameters) { return Relabel(update.executor, parameters, update.input, update.output); });
    this->SetObjects(objects.originalCount, objects.sizes);
  }

  void
  GenerateDataOnCPU() override
  {
    const auto input = TInputImage::New();
    input->Graft(this->GetInput());
    const auto filter = CPUFilterType::New();
    filter->SetInput(input);
    filter->SetMinimumObjectSize(m_MinimumObjectSize);
    filter->SetSortByObjectSize(m_SortByObjectSize);
    filter->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());
    const auto progress = ProgressAccumulator::New();
    progress->SetMiniPipelineFilter(this);
    progress->RegisterInternalFilter(filter, 1.0F);
    // In place, this gives the output the input's buffer, into which ITK's filter then writes.
    this->AllocateOutputs();
    filter->GraftOutput(this->GetOutput());
    filter->Update();
    this->GraftOutput(filter->GetOutput());
    this->SetObjects(filter->GetOriginalNumberOfObjects(), filter->GetSizeOfObjectsInPixels());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "MinimumObjectSize: " << m_MinimumObjectSize << '\n';
    os << indent << "SortByObjectSize: " << (m_SortByObjectSize ? "On" : "Off") << '\n';
    os << indent << "OriginalNumberOfObjects: " << m_OriginalNumberOfObjects << '\n';
    os << indent << "NumberOfObjects: " << this->GetNumberOfObjects() << '\n';
    os << indent << "NumberOfObjectsToPrint: " << m_NumberOfObjectsToPrint << '\n';
    for (SizeValueType i = 0; i < std::min(m_NumberOfObjectsToPrint, this->GetNumberOfObjects()); ++i)
    {
      os << indent << "Object " << i + 1 << ": " << m_SizesInPixels[i] << " pixels, " << m_PhysicalSizes[i]
         << " in physical units\n";
    }
  }

private:
  static_assert(std::is_integral_v<InputPixelType> && std::is_integral_v<OutputPixelType>,
                "This CudaImageFeatures filter supports labels that are integers.");

  [[nodiscard]] bool
  HasObject(LabelType label) const
  {
    return label > 0 && static_cast<SizeValueType>(label) <= this->GetNumberOfObjects();
  }

  template <typename TSize>
  void
  SetObjects(SizeValueType originalCount, const std::vector<TSize> & sizes)
  {
    // ITK rounds to float after each axis.
    float pixelSize = 1;
    for (const double spacing : this->GetInput()->GetSpacing())
    {
      pixelSize = static_cast<float>(pixelSize * spacing);
    }
    m_OriginalNumberOfObjects = originalCount;
    m_SizesInPixels.assign(sizes.begin(), sizes.end());
    m_PhysicalSizes.resize(sizes.size());
    std::transform(sizes.begin(), sizes.end(), m_PhysicalSizes.begin(), [pixelSize](TSize size) {
      return static_cast<float>(size) * pixelSize;
    });
  }

  ObjectSizeType                         m_MinimumObjectSize = 0;
  bool                                   m_SortByObjectSize = true;
  SizeValueType                          m_NumberOfObjectsToPrint = 10;
  SizeValueType                          m_OriginalNumberOfObjects = 0;
  ObjectSizeInPixelsContainerType        m_SizesInPixels;
  ObjectSizeInPhysicalUnitsContainerType m_PhysicalSizes;
};
} // namespace itk

#endif
