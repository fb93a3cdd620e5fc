// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaIntensityWindowingImageFilter_h
#define itkCudaIntensityWindowingImageFilter_h

#include "CudaImageFeatures/Intensity.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkIntensityWindowingImageFilter.h"

namespace itk
{
/** \class CudaIntensityWindowingImageFilter
 * \brief IntensityWindowingImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaIntensityWindowingImageFilter
  : public CudaFeaturesImageFilter<IntensityWindowingImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaIntensityWindowingImageFilter);

  using Self = CudaIntensityWindowingImageFilter;
  using Superclass = CudaFeaturesImageFilter<IntensityWindowingImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaIntensityWindowingImageFilter);

  /** This makes the factory turn OnlyInChains on. */
  static constexpr bool IsQuickerThanTransfers = true;

protected:
  CudaIntensityWindowingImageFilter() = default;
  ~CudaIntensityWindowingImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    // This works out what GetScale and GetShift return.
    this->BeforeThreadedGenerateData();
    this->RunFilter(update,
                    CudaFeatures::IntensityWindowingParameters{ static_cast<double>(this->GetWindowMinimum()),
                                                                static_cast<double>(this->GetWindowMaximum()),
                                                                static_cast<double>(this->GetOutputMinimum()),
                                                                static_cast<double>(this->GetOutputMaximum()) });
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
