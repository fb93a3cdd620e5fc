// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaStructureTensorImageFilter_h
#define itkCudaStructureTensorImageFilter_h

#include "CudaImageFeatures/StructureTensor.h"
#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkImageToImageFilter.h"
#include "itkSymmetricSecondRankTensor.h"

namespace itk
{
/** \class CudaStructureTensorImageFilter
 * \brief The outer product of the Gaussian gradient with itself, smoothed by a second Gaussian.
 *
 * Its eigenvalues, from CudaSymmetricEigenAnalysisImageFilter, tell edges, lines and corners apart. The input has
 * scalar pixels, and the output SymmetricSecondRankTensor pixels of float or double; the images in between are floats.
 * ITK has no such filter, so without a GPU this one runs ITK's recursive Gaussians.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage,
          typename TOutputImage = typename TInputImage::template RebindImageType<
            SymmetricSecondRankTensor<float, TInputImage::ImageDimension>>>
class ITK_TEMPLATE_EXPORT CudaStructureTensorImageFilter
  : public CudaFeaturesGaussianImageFilter<ImageToImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaStructureTensorImageFilter);

  using Self = CudaStructureTensorImageFilter;
  using Superclass = CudaFeaturesGaussianImageFilter<ImageToImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaStructureTensorImageFilter);

  /** Set/Get the sigma of the gradient, in physical units. The default is 1. */
  itkSetMacro(GradientSigma, double);
  itkGetConstMacro(GradientSigma, double);

  /** Set/Get the sigma that smooths the products, in physical units. The default is 2. */
  itkSetMacro(IntegrationSigma, double);
  itkGetConstMacro(IntegrationSigma, double);

  /** Set/Get whether the gradient is multiplied by its sigma. By default it is not. */
  itkSetMacro(NormalizeAcrossScale, bool);
  itkGetConstMacro(NormalizeAcrossScale, bool);
  itkBooleanMacro(NormalizeAcrossScale);

  /** Set/Get whether the tensor is in physical axes, as by default, or in those of the grid. */
  itkSetMacro(UseImageDirection, bool);
  itkGetConstMacro(UseImageDirection, bool);
  itkBooleanMacro(UseImageDirection);

protected:
  CudaStructureTensorImageFilter() = default;
  ~CudaStructureTensorImageFilter() override = default;

  [[nodiscard]] double
  GetLargestSigma(unsigned int) const override
  {
    return std::max(m_GradientSigma, m_IntegrationSigma);
  }

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    // The CPU's filters refuse short lines.
    CudaFeatures::detail::ValidateLinesForITK(
      CudaFeatures::GradientMagnitudeRecursiveGaussian(this->GetGrid(), m_GradientSigma),
      this->GetGrid(),
      update.output.box.size);
    this->RunFilter(update,
                    CudaFeatures::StructureTensorParameters{ this->GetGrid(m_UseImageDirection),
                                                             m_GradientSigma,
                                                             m_IntegrationSigma,
                                                             m_NormalizeAcrossScale,
                                                             this->GetApproximate() });
  }

  void
  GenerateDataOnCPU() override;
  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
  static_assert(CudaFeatures::RequireRealOutput<typename Superclass::OutputComponent>::Value);
  static_assert(TOutputImage::PixelType::Dimension == Superclass::Dimension,
                "CudaImageFeatures supports tensors of the image's dimension.");

  double m_GradientSigma{ 1 };
  double m_IntegrationSigma{ 2 };
  bool   m_NormalizeAcrossScale{ false };
  bool   m_UseImageDirection{ true };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaStructureTensorImageFilter.hxx"
#endif

#endif
