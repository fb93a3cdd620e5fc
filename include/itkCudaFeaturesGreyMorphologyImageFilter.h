// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesGreyMorphologyImageFilter_h
#define itkCudaFeaturesGreyMorphologyImageFilter_h

#include "itkCudaFeatures/detail/Elements.h"
#include "itkCudaFeaturesMaskImageFilter.h"

namespace itk
{
/** \class CudaFeaturesGreyMorphologyImageFilter
 * \brief The base of the grey dilation, erosion and gradient.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent, CudaFeatures::GreyOperation VOperation>
class ITK_TEMPLATE_EXPORT CudaFeaturesGreyMorphologyImageFilter
  : public CudaFeaturesMaskImageFilter<TParent, CudaFeatures::GreyMorphologyParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesGreyMorphologyImageFilter);

  using Self = CudaFeaturesGreyMorphologyImageFilter;
  using Superclass = CudaFeaturesMaskImageFilter<TParent, CudaFeatures::GreyMorphologyParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(CudaFeaturesGreyMorphologyImageFilter);

protected:
  CudaFeaturesGreyMorphologyImageFilter() = default;
  ~CudaFeaturesGreyMorphologyImageFilter() override = default;

  [[nodiscard]] CudaFeatures::GreyMorphologyParameters
  GetParameters() const override
  {
    CudaFeatures::GreyMorphologyParameters parameters{ VOperation, CudaFeatures::detail::ElementOf(this->GetKernel()) };
    if constexpr (!IsGradient)
    {
      parameters.boundary = this->GetBoundary();
    }
    return parameters;
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    if (CudaFeatures::detail::HasObliqueLines(this->GetKernel()))
    {
      return "its kernel is a polygon";
    }
    // ITK's algorithms disagree with each other where such a kernel covers no pixel of the image.
    return IsGradient && !CudaFeatures::detail::HasCenter(this->GetKernel()) ? "its kernel lacks its centre"
                                                                             : this->WhyTypesDiffer();
  }

private:
  static constexpr bool IsGradient = VOperation == CudaFeatures::GreyOperation::Gradient;
};
} // namespace itk

#endif
