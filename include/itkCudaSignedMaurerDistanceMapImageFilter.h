// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaSignedMaurerDistanceMapImageFilter_h
#define itkCudaSignedMaurerDistanceMapImageFilter_h

#include "CudaImageFeatures/Distance.h"
#include "itkCudaFeaturesMaskImageFilter.h"
#include "itkSignedMaurerDistanceMapImageFilter.h"

namespace itk
{
/** \class CudaSignedMaurerDistanceMapImageFilter
 * \brief SignedMaurerDistanceMapImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaSignedMaurerDistanceMapImageFilter
  : public CudaFeaturesMaskImageFilter<SignedMaurerDistanceMapImageFilter<TInputImage, TOutputImage>,
                                       CudaFeatures::DistanceMapParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaSignedMaurerDistanceMapImageFilter);

  using Self = CudaSignedMaurerDistanceMapImageFilter;
  using Superclass = CudaFeaturesMaskImageFilter<SignedMaurerDistanceMapImageFilter<TInputImage, TOutputImage>,
                                                 CudaFeatures::DistanceMapParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaSignedMaurerDistanceMapImageFilter);

protected:
  CudaSignedMaurerDistanceMapImageFilter() = default;
  ~CudaSignedMaurerDistanceMapImageFilter() override = default;

  [[nodiscard]] CudaFeatures::DistanceMapParameters
  GetParameters() const override
  {
    return { CudaFeatures::detail::GridOf(*this->GetInput(), this->GetUseImageSpacing()).spacing,
             CudaFeatures::PixelSet::AllBut(this->GetBackgroundValue()),
             CudaFeatures::DistanceTo::Contour,
             this->GetInsideIsPositive(),
             this->GetSquaredDistance() };
  }

  /** ITK's inner filters enlarge the region only once they run. */
  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }
};
} // namespace itk

#endif
