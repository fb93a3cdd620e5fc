// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaLabelContourImageFilter_h
#define itkCudaLabelContourImageFilter_h

#include "CudaImageFeatures/Morphology.h"
#include "itkCudaFeaturesMaskImageFilter.h"
#include "itkLabelContourImageFilter.h"

namespace itk
{
/** \class CudaLabelContourImageFilter
 * \brief LabelContourImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaLabelContourImageFilter
  : public CudaFeaturesMaskImageFilter<LabelContourImageFilter<TInputImage, TOutputImage>,
                                       CudaFeatures::LabelContourParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaLabelContourImageFilter);

  using Self = CudaLabelContourImageFilter;
  using Superclass = CudaFeaturesMaskImageFilter<LabelContourImageFilter<TInputImage, TOutputImage>,
                                                 CudaFeatures::LabelContourParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaLabelContourImageFilter);

protected:
  CudaLabelContourImageFilter() = default;
  ~CudaLabelContourImageFilter() override = default;

  [[nodiscard]] CudaFeatures::LabelContourParameters
  GetParameters() const override
  {
    return { this->GetBackgroundValue(), this->GetFullyConnected() };
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return CudaFeatures::IsReal<typename Superclass::InputComponent> ? "its labels are reals, which ITK truncates"
                                                                     : this->WhyTypesDiffer();
  }
};
} // namespace itk

#endif
