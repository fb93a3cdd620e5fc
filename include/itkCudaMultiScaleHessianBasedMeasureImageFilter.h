// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMultiScaleHessianBasedMeasureImageFilter_h
#define itkCudaMultiScaleHessianBasedMeasureImageFilter_h

#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkCudaHessian3DToVesselnessMeasureImageFilter.h"
#include "itkCudaHessianToObjectnessMeasureImageFilter.h"
#include "itkMultiScaleHessianBasedMeasureImageFilter.h"

#include <optional>

namespace itk
{
/** \class CudaMultiScaleHessianBasedMeasureImageFilter
 * \brief MultiScaleHessianBasedMeasureImageFilter on a GPU.
 *
 * The output holds float or double. With the objectness or the vesselness measure, in ITK's class or this module's,
 * the measure filter only lends its parameters: the Hessian of a scale goes straight into the measure and the running
 * maximum, and is never stored. Any other measure filter runs on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename THessianImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaMultiScaleHessianBasedMeasureImageFilter
  : public CudaFeaturesGaussianImageFilter<
      MultiScaleHessianBasedMeasureImageFilter<TInputImage, THessianImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaMultiScaleHessianBasedMeasureImageFilter);

  using Self = CudaMultiScaleHessianBasedMeasureImageFilter;
  using Superclass =
    CudaFeaturesGaussianImageFilter<MultiScaleHessianBasedMeasureImageFilter<TInputImage, THessianImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMultiScaleHessianBasedMeasureImageFilter);

protected:
  CudaMultiScaleHessianBasedMeasureImageFilter() = default;
  ~CudaMultiScaleHessianBasedMeasureImageFilter() override = default;

  [[nodiscard]] double
  GetLargestSigma(unsigned int) const override
  {
    return this->GetNumberOfSigmaSteps() > 1 ? std::max(this->GetSigmaMinimum(), this->GetSigmaMaximum())
                                             : this->GetSigmaMinimum();
  }

  [[nodiscard]] typename Superclass::Images
  GetImages() const override
  {
    auto images = Superclass::GetImages();
    images.AddOutput(
      CudaFeatures::detail::AccessTo(this->GetGenerateScalesOutput() ? this->GetScalesOutput() : nullptr));
    images.AddOutput(
      CudaFeatures::detail::AccessTo(this->GetGenerateHessianOutput() ? this->GetHessianOutput() : nullptr));
    return images;
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override;
  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override;

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
  static_assert(CudaFeatures::RequireRealOutput<typename Superclass::OutputComponent>::Value);
  using HessianComponent = CudaFeatures::detail::ImageComponent<THessianImage>;
  static_assert(CudaFeatures::RequireRealOutput<HessianComponent>::Value);

  [[nodiscard]] std::optional<CudaFeatures::HessianMeasure>
  RecognizeMeasure() const;

  template <typename TCudaMeasure>
  [[nodiscard]] std::optional<CudaFeatures::HessianMeasure>
  RecognizeMeasureAs() const;

  /** Works out the sigmas as the parent does, which keeps its own private. */
  [[nodiscard]] std::vector<double>
  GetSigmas() const;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaMultiScaleHessianBasedMeasureImageFilter.hxx"
#endif

#endif
