// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDifferenceOfGaussiansGradientImageFilter_h
#define itkCudaDifferenceOfGaussiansGradientImageFilter_h

#include "CudaImageFeatures/DifferenceOfGaussians.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkDifferenceOfGaussiansGradientImageFilter.h"

namespace itk
{
/** \class CudaDifferenceOfGaussiansGradientImageFilter
 * \brief DifferenceOfGaussiansGradientImageFilter on a GPU.
 *
 * It always computes the whole image, as ITK does.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TDataType>
class ITK_TEMPLATE_EXPORT CudaDifferenceOfGaussiansGradientImageFilter
  : public CudaFeaturesImageFilter<DifferenceOfGaussiansGradientImageFilter<TInputImage, TDataType>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaDifferenceOfGaussiansGradientImageFilter);

  using Self = CudaDifferenceOfGaussiansGradientImageFilter;
  using Superclass = CudaFeaturesImageFilter<DifferenceOfGaussiansGradientImageFilter<TInputImage, TDataType>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaDifferenceOfGaussiansGradientImageFilter);

protected:
  CudaDifferenceOfGaussiansGradientImageFilter() = default;
  ~CudaDifferenceOfGaussiansGradientImageFilter() override = default;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update,
                    CudaFeatures::DifferenceOfGaussiansGradientParameters{ Superclass::Dimension, this->GetWidth() });
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
