// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBinShrinkImageFilter_h
#define itkCudaBinShrinkImageFilter_h

#include "CudaImageFeatures/Shrink.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkBinShrinkImageFilter.h"

namespace itk
{
/** \class CudaBinShrinkImageFilter
 * \brief BinShrinkImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBinShrinkImageFilter
  : public CudaFeaturesImageFilter<BinShrinkImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinShrinkImageFilter);

  using Self = CudaBinShrinkImageFilter;
  using Superclass = CudaFeaturesImageFilter<BinShrinkImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinShrinkImageFilter);

  /** This makes the factory turn OnlyInChains on. */
  static constexpr bool IsQuickerThanTransfers = true;

protected:
  CudaBinShrinkImageFilter() = default;
  ~CudaBinShrinkImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    CudaFeatures::BinShrinkParameters parameters;
    std::copy_n(this->GetShrinkFactors().begin(), Superclass::Dimension, parameters.factors.values);
    // ITK truncates the components of vectors and colours.
    parameters.rounds = std::is_integral_v<typename TOutputImage::PixelType>;
    this->RunFilter(update, parameters);
  }
};
} // namespace itk

#endif
