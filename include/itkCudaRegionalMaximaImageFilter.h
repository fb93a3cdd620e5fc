// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaRegionalMaximaImageFilter_h
#define itkCudaRegionalMaximaImageFilter_h

#include "CudaImageFeatures/Components.h"
#include "itkCudaFeaturesMaskImageFilter.h"
#include "itkRegionalMaximaImageFilter.h"

namespace itk
{
/** \class CudaRegionalMaximaImageFilter
 * \brief RegionalMaximaImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaRegionalMaximaImageFilter
  : public CudaFeaturesMaskImageFilter<RegionalMaximaImageFilter<TInputImage, TOutputImage>,
                                       CudaFeatures::RegionalExtremaParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaRegionalMaximaImageFilter);

  using Self = CudaRegionalMaximaImageFilter;
  using Superclass = CudaFeaturesMaskImageFilter<RegionalMaximaImageFilter<TInputImage, TOutputImage>,
                                                 CudaFeatures::RegionalExtremaParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaRegionalMaximaImageFilter);

protected:
  CudaRegionalMaximaImageFilter() = default;
  ~CudaRegionalMaximaImageFilter() override = default;

  [[nodiscard]] CudaFeatures::RegionalExtremaParameters
  GetParameters() const override
  {
    return {
      false, this->GetFullyConnected(), this->GetForegroundValue(), this->GetBackgroundValue(), this->GetFlatIsMaxima()
    };
  }
};
} // namespace itk

#endif
