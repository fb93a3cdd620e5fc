// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesBinaryMorphologyImageFilter_h
#define itkCudaFeaturesBinaryMorphologyImageFilter_h

#include "itkCudaFeatures/detail/Elements.h"
#include "itkCudaFeaturesMaskImageFilter.h"

namespace itk
{
/** \class CudaFeaturesBinaryMorphologyImageFilter
 * \brief The base of the binary dilation, erosion, opening and closing.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent, CudaFeatures::BinaryOperation VOperation>
class ITK_TEMPLATE_EXPORT CudaFeaturesBinaryMorphologyImageFilter
  : public CudaFeaturesMaskImageFilter<TParent, CudaFeatures::BinaryMorphologyParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesBinaryMorphologyImageFilter);

  using Self = CudaFeaturesBinaryMorphologyImageFilter;
  using Superclass = CudaFeaturesMaskImageFilter<TParent, CudaFeatures::BinaryMorphologyParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(CudaFeaturesBinaryMorphologyImageFilter);

protected:
  CudaFeaturesBinaryMorphologyImageFilter() = default;
  ~CudaFeaturesBinaryMorphologyImageFilter() override = default;

  [[nodiscard]] CudaFeatures::BinaryMorphologyParameters
  GetParameters() const override
  {
    CudaFeatures::BinaryMorphologyParameters parameters{ VOperation,
                                                         CudaFeatures::detail::ElementOf(this->GetKernel()),
                                                         CudaFeatures::MaskValues::OfLabel(
                                                           this->GetForegroundValue()) };
    if constexpr (VOperation == Operation::Close)
    {
      parameters.safeBorder = this->GetSafeBorder();
    }
    else
    {
      parameters.values.background = this->GetBackgroundValue();
    }
    if constexpr (!HasTwoSteps)
    {
      parameters.beyondIsInside = this->GetBoundaryToForeground();
    }
    return parameters;
  }

  /** ITK's steps pass on images, in which a background that equals the foreground joins the mask. */
  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    using Pixel = typename TParent::InputImageType::PixelType;
    const Pixel foreground = this->GetForegroundValue();
    const bool  hasCenter = CudaFeatures::detail::HasCenter(this->GetKernel());
    bool        joins = HasTwoSteps && !hasCenter && foreground == NumericTraits<Pixel>::NonpositiveMin();
    if constexpr (VOperation == Operation::Erode || VOperation == Operation::Open)
    {
      joins = joins || ((HasTwoSteps || !hasCenter) && foreground == static_cast<Pixel>(this->GetBackgroundValue()));
    }
    return joins ? "its foreground value is also the one for removed pixels" : this->WhyTypesDiffer();
  }

  /** ITK asks for one radius, and leaves the second to its inner filters. */
  void
  GenerateInputRequestedRegion() override
  {
    Superclass::GenerateInputRequestedRegion();
    if (auto * input = const_cast<typename TParent::InputImageType *>(this->GetInput());
        HasTwoSteps && input != nullptr)
    {
      auto region = input->GetRequestedRegion();
      region.PadByRadius(this->GetKernel().GetRadius());
      region.Crop(input->GetLargestPossibleRegion());
      input->SetRequestedRegion(region);
    }
  }

private:
  using Operation = CudaFeatures::BinaryOperation;
  static constexpr bool HasTwoSteps = VOperation == Operation::Open || VOperation == Operation::Close;
};
} // namespace itk

#endif
