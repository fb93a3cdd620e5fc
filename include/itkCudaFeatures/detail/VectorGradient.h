// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_VectorGradient_h
#define itkCudaFeatures_detail_VectorGradient_h

#include "itkCudaFeatures/detail/LinkedITK.h"
#include "itkCudaFeatures/detail/Neighborhood.h"
#include "itkGradientImageFilter.h"

namespace itk::CudaFeatures::detail
{
/** GradientImageFilter does not compile for an output of Vector pixels. This stands in for it: the same interface,
 * with the real filter inside, writing CovariantVector pixels into the output's memory. */
template <typename TInputImage, typename TOperatorValueType, typename TOutputValueType, typename TOutputImage>
class ITK_TEMPLATE_EXPORT VectorGradientImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(VectorGradientImageFilter);
  using Self = VectorGradientImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(VectorGradientImageFilter);

  itkSetMacro(UseImageSpacing, bool);
  itkGetConstMacro(UseImageSpacing, bool);
  itkBooleanMacro(UseImageSpacing);
  itkSetMacro(UseImageDirection, bool);
  itkGetConstMacro(UseImageDirection, bool);
  itkBooleanMacro(UseImageDirection);

  // These are templates so that each compiles only where it is used: no version of ITK need have all three.

  template <typename TCondition>
  void
  OverrideBoundaryCondition(TCondition * condition)
  {
    m_Inner->OverrideBoundaryCondition(condition);
  }

  template <typename TCondition>
  void
  SetBoundaryCondition(std::unique_ptr<TCondition> condition)
  {
    m_Inner->SetBoundaryCondition(std::move(condition));
    this->Modified();
  }

  template <typename = void>
  [[nodiscard]] const ImageBoundaryCondition<TInputImage> *
  GetBoundaryCondition() const
  {
    return m_Inner->GetBoundaryCondition();
  }

protected:
  VectorGradientImageFilter() = default;
  ~VectorGradientImageFilter() override = default;

  void
  GenerateInputRequestedRegion() override
  {
    Superclass::GenerateInputRequestedRegion();
    PadRequestedRegion(this->GetInput(), 1);
  }

  void
  BeforeThreadedGenerateData() override
  {
    m_Inner->SetInput(this->GetInput());
    m_Inner->SetUseImageSpacing(m_UseImageSpacing);
    m_Inner->SetUseImageDirection(m_UseImageDirection);
    TOutputImage & output = *this->GetOutput();
    auto &         alias = *m_Inner->GetOutput();
    alias.SetRegions(output.GetBufferedRegion());
    alias.SetDirection(output.GetDirection());
    alias.GetPixelContainer()->SetImportPointer(
      reinterpret_cast<typename Inner::OutputPixelType *>(output.GetBufferPointer()),
      output.GetBufferedRegion().GetNumberOfPixels(),
      false);
  }

  void
  DynamicThreadedGenerateData(const typename TOutputImage::RegionType & region) override
  {
    m_Inner->DynamicThreadedGenerateData(region);
  }

  void
  AfterThreadedGenerateData() override
  {
    m_Inner->SetInput(nullptr);
  }

private:
  struct Inner : GradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType>
  {
    using Pointer = SmartPointer<Inner>;
    itkFactorylessNewMacro(Inner);
    using GradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType>::DynamicThreadedGenerateData;
  };

  typename Inner::Pointer m_Inner{ Inner::New() };
  bool                    m_UseImageSpacing{ true };
  bool                    m_UseImageDirection{ true };
};

template <typename TInputImage, typename TOperatorValueType, typename TOutputValueType, typename TOutputImage>
using GradientParent = std::conditional_t<
  std::is_same_v<typename TOutputImage::PixelType, Vector<TOutputValueType, TInputImage::ImageDimension>>,
  VectorGradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType, TOutputImage>,
  GradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType, TOutputImage>>;
} // namespace itk::CudaFeatures::detail

#endif
