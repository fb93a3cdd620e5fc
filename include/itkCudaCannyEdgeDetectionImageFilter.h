// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaCannyEdgeDetectionImageFilter_h
#define itkCudaCannyEdgeDetectionImageFilter_h

#include "CudaImageFeatures/Canny.h"
#include "itkCannyEdgeDetectionImageFilter.h"
#include "itkCudaFeatures/detail/DiscreteKernels.h"
#include "itkCudaFeaturesImageFilter.h"

namespace itk
{
/** \class CudaCannyEdgeDetectionImageFilter
 * \brief CannyEdgeDetectionImageFilter on a GPU, in 2D and 3D.
 *
 * ITK's class cannot be subclassed, so this one has the same interface and holds one for the CPU path. The input and
 * the output hold the same type, float or double. The whole image is always computed, on the CPU unless five images
 * of its size fit in device memory.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaCannyEdgeDetectionImageFilter
  : public CudaFeaturesImageFilter<ImageToImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaCannyEdgeDetectionImageFilter);

  using Self = CudaCannyEdgeDetectionImageFilter;
  using Superclass = CudaFeaturesImageFilter<ImageToImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaCannyEdgeDetectionImageFilter);

  using CPUFilterType = CannyEdgeDetectionImageFilter<TInputImage, TOutputImage>;
  using InputImagePixelType = typename TInputImage::PixelType;
  using OutputImagePixelType = typename TOutputImage::PixelType;
  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  using ArrayType = FixedArray<double, ImageDimension>;

  /** Set/Get the variance of the Gaussian smoothing, in physical units. The default is 0. */
  itkSetMacro(Variance, ArrayType);
  itkGetConstMacro(Variance, ArrayType);
  void
  SetVariance(double variance)
  {
    this->SetVariance(ArrayType::Filled(variance));
  }

  /** Set/Get the share of the Gaussian that its kernel may leave out. The default is 0.01. */
  itkSetMacro(MaximumError, ArrayType);
  itkGetConstMacro(MaximumError, ArrayType);
  void
  SetMaximumError(double error)
  {
    this->SetMaximumError(ArrayType::Filled(error));
  }

  /** An edge starts where the strength is above the upper threshold, and goes on while it is above the lower. */
  itkSetMacro(UpperThreshold, OutputImagePixelType);
  itkGetConstMacro(UpperThreshold, OutputImagePixelType);
  itkSetMacro(LowerThreshold, OutputImagePixelType);
  itkGetConstMacro(LowerThreshold, OutputImagePixelType);

  /** The strength of the edges, before the thresholds. */
  TOutputImage *
  GetNonMaximumSuppressionImage()
  {
    return static_cast<TOutputImage *>(this->ProcessObject::GetOutput(StrengthOutput));
  }

protected:
  CudaCannyEdgeDetectionImageFilter();
  ~CudaCannyEdgeDetectionImageFilter() override = default;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  [[nodiscard]] typename Superclass::Images
  GetImages() const override
  {
    auto images = Superclass::GetImages();
    images.AddOutput(CudaFeatures::detail::AccessTo(
      static_cast<const TOutputImage *>(this->ProcessObject::GetOutput(StrengthOutput))));
    return images;
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override;
  void
  GenerateDataOnCPU() override;
  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  using ParametersType = CudaFeatures::CannyParameters<InputImagePixelType, ImageDimension>;
  static_assert(std::is_aggregate_v<ParametersType>, "Instantiates the parameters, which checks the type.");
  static_assert(std::is_same_v<TInputImage, TOutputImage>,
                "CudaCannyEdgeDetectionImageFilter supports an output of the input's type, as ITK does.");

  /** This output has a name, so that only one is indexed, as in ITK's class: Python's functions return them all.
   * GetOutputs() sorts by name, and this one must follow "Primary". */
  static constexpr const char * StrengthOutput = "Strength";

  [[nodiscard]] CudaFeatures::detail::DiscreteKernels
  GetKernels() const
  {
    return CudaFeatures::detail::DiscreteKernels::Gaussians(*this->GetInput(), m_Variance, m_MaximumError);
  }

  ArrayType            m_Variance{ ArrayType::Filled(0.0) };
  ArrayType            m_MaximumError{ ArrayType::Filled(0.01) };
  OutputImagePixelType m_UpperThreshold{};
  OutputImagePixelType m_LowerThreshold{};
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaCannyEdgeDetectionImageFilter.hxx"
#endif

#endif
