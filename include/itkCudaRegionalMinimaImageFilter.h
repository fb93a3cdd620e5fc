// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaRegionalMinimaImageFilter_h
#define itkCudaRegionalMinimaImageFilter_h

#include "CudaImageFeatures/Components.h"
#include "itkCudaFeaturesMaskImageFilter.h"
#include "itkRegionalMinimaImageFilter.h"

namespace itk
{
/** \class CudaRegionalMinimaImageFilter
 * \brief RegionalMinimaImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaRegionalMinimaImageFilter
  : public CudaFeaturesMaskImageFilter<RegionalMinimaImageFilter<TInputImage, TOutputImage>,
                                       CudaFeatures::RegionalExtremaParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaRegionalMinimaImageFilter);

  using Self = CudaRegionalMinimaImageFilter;
  using Superclass = CudaFeaturesMaskImageFilter<RegionalMinimaImageFilter<TInputImage, TOutputImage>,
                                                 CudaFeatures::RegionalExtremaParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaRegionalMinimaImageFilter);

protected:
  CudaRegionalMinimaImageFilter() = default;
  ~CudaRegionalMinimaImageFilter() override = default;

  [[nodiscard]] CudaFeatures::RegionalExtremaParameters
  GetParameters() const override
  {
    return {
      true, this->GetFullyConnected(), this->GetForegroundValue(), this->GetBackgroundValue(), this->GetFlatIsMinima()
    };
  }
};
} // namespace itk

#endif
