// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMattesMutualInformationImageToImageMetricv4_h
#define itkCudaMattesMutualInformationImageToImageMetricv4_h

#include "itkCudaFeaturesImageMetric.h"

namespace itk
{
/** \class CudaMattesMutualInformationImageToImageMetricv4
 * \brief MattesMutualInformationImageToImageMetricv4 on a GPU, for linear transforms.
 *
 * GetJointPDF() gives ITK's table. GetJointPDFDerivatives() is null after an evaluation on a GPU, which never forms
 * those.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TFixedImage,
          typename TMovingImage,
          typename TVirtualImage = TFixedImage,
          typename TInternalComputationValueType = double,
          typename TMetricTraits =
            DefaultImageToImageMetricTraitsv4<TFixedImage, TMovingImage, TVirtualImage, TInternalComputationValueType>>
class ITK_TEMPLATE_EXPORT CudaMattesMutualInformationImageToImageMetricv4
  : public CudaFeaturesImageMetric<MattesMutualInformationImageToImageMetricv4<TFixedImage,
                                                                               TMovingImage,
                                                                               TVirtualImage,
                                                                               TInternalComputationValueType,
                                                                               TMetricTraits>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaMattesMutualInformationImageToImageMetricv4);

  using Self = CudaMattesMutualInformationImageToImageMetricv4;
  using Superclass = CudaFeaturesImageMetric<MattesMutualInformationImageToImageMetricv4<TFixedImage,
                                                                                         TMovingImage,
                                                                                         TVirtualImage,
                                                                                         TInternalComputationValueType,
                                                                                         TMetricTraits>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMattesMutualInformationImageToImageMetricv4);

protected:
  CudaMattesMutualInformationImageToImageMetricv4() = default;
  ~CudaMattesMutualInformationImageToImageMetricv4() override = default;

  [[nodiscard]] CudaFeatures::detail::IntensityRanges
  GetRanges() const override
  {
    return { { { this->m_FixedImageTrueMin, this->m_FixedImageTrueMax },
               { this->m_MovingImageTrueMin, this->m_MovingImageTrueMax } } };
  }

  bool
  TakeResult(const typename Superclass::Core::Result & result) const override
  {
    this->m_NumberOfValidPoints = result.validPoints;
    if (result.validPoints == 0)
    {
      itkExceptionMacro("All samples map outside the moving image. Align the images first, as by their centres.");
    }
    const auto joint = Superclass::JointPDFType::New();
    joint->SetRegions(Size<2>::Filled(this->m_NumberOfHistogramBins));
    joint->SetOrigin(MakePoint(this->m_FixedImageTrueMin, this->m_MovingImageTrueMin));
    joint->SetSpacing(MakeVector(this->m_FixedImageBinSize, this->m_MovingImageBinSize));
    joint->Allocate();
    std::copy(result.joint.begin(), result.joint.end(), joint->GetBufferPointer());
    auto & self = const_cast<Self &>(*this);
    self.m_ThreaderJointPDF = { joint };
    self.m_JointPDFDerivatives = nullptr;
    return Superclass::TakeResult(result);
  }
};
} // namespace itk

#endif
