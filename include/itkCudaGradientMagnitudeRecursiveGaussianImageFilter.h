// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGradientMagnitudeRecursiveGaussianImageFilter_h
#define itkCudaGradientMagnitudeRecursiveGaussianImageFilter_h

#include "itkCudaFeatures/detail/Repairs.h"
#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkGradientRecursiveGaussianImageFilter.h"
#include "itkImageRegionRange.h"

namespace itk
{
/** \class CudaGradientMagnitudeRecursiveGaussianImageFilter
 * \brief GradientMagnitudeRecursiveGaussianImageFilter on a GPU.
 *
 * As in ITK, InPlace has no effect.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaGradientMagnitudeRecursiveGaussianImageFilter
  : public CudaFeaturesGaussianImageFilter<GradientMagnitudeRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGradientMagnitudeRecursiveGaussianImageFilter);

  using Self = CudaGradientMagnitudeRecursiveGaussianImageFilter;
  using Superclass =
    CudaFeaturesGaussianImageFilter<GradientMagnitudeRecursiveGaussianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGradientMagnitudeRecursiveGaussianImageFilter);

  [[nodiscard]] bool
  CanRunInPlace() const override
  {
    return false;
  }

protected:
  CudaGradientMagnitudeRecursiveGaussianImageFilter() = default;
  ~CudaGradientMagnitudeRecursiveGaussianImageFilter() override = default;

  [[nodiscard]] double
  GetLargestSigma(unsigned int) const override
  {
    return const_cast<Self *>(this)->GetSigma(); // ITK's getter is not const.
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunProgram(update,
                     CudaFeatures::GradientMagnitudeRecursiveGaussian(
                       this->GetGrid(), this->GetSigma(), this->GetNormalizeAcrossScale()));
  }

  void
  GenerateDataOnCPU() override
  {
    using namespace CudaFeatures::detail;
    // ITK sums the squares in float.
    if constexpr (CudaFeatures::IsReal<typename Superclass::InputComponent> && HasPlainBuffer<TInputImage> &&
                  HasPlainBuffer<TOutputImage>)
    {
      if (HasExtremePixels(*this->GetInput()))
      {
        const auto gradient = WithoutFactory<GradientRecursiveGaussianImageFilter<TInputImage>>::New();
        gradient->SetSigma(this->GetSigma());
        gradient->SetNormalizeAcrossScale(this->GetNormalizeAcrossScale());
        gradient->UseImageDirectionOff();
        UpdateInside(*this, *gradient);
        this->AllocateOutputs();
        const ImageRegionRange vectors(*gradient->GetOutput(), this->GetOutput()->GetBufferedRegion());
        std::transform(
          vectors.cbegin(), vectors.cend(), this->GetOutput()->GetBufferPointer(), [](const auto & vector) {
            return static_cast<typename TOutputImage::PixelType>(vector.GetNorm());
          });
        return;
      }
    }
    Superclass::GenerateDataOnCPU();
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
