// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaSigmoidImageFilter_h
#define itkCudaSigmoidImageFilter_h

#include "CudaImageFeatures/Intensity.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkSigmoidImageFilter.h"

namespace itk
{
/** \class CudaSigmoidImageFilter
 * \brief SigmoidImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaSigmoidImageFilter
  : public CudaFeaturesImageFilter<SigmoidImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaSigmoidImageFilter);

  using Self = CudaSigmoidImageFilter;
  using Superclass = CudaFeaturesImageFilter<SigmoidImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaSigmoidImageFilter);

protected:
  CudaSigmoidImageFilter() = default;
  ~CudaSigmoidImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    const auto minimum = static_cast<double>(this->GetOutputMinimum());
    // ITK takes the range in the output's type.
    const auto range = static_cast<double>(this->GetOutputMaximum() - this->GetOutputMinimum());
    this->RunFilter(update,
                    CudaFeatures::SigmoidParameters{ this->GetAlpha(), this->GetBeta(), minimum, minimum + range });
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
