// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGradientVectorFlowImageFilter_h
#define itkCudaGradientVectorFlowImageFilter_h

#include "CudaImageFeatures/GradientVectorFlow.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkCudaLaplacianImageFilter.h"
#include "itkGradientVectorFlowImageFilter.h"

namespace itk
{
/** \class CudaGradientVectorFlowImageFilter
 * \brief GradientVectorFlowImageFilter on a GPU.
 *
 * Both images hold vectors of float or double, in which the GPU computes, whatever TInternalPixel is. It always
 * computes the whole image. No iterations give the input, where ITK leaves the output unset.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TInternalPixel = double>
class ITK_TEMPLATE_EXPORT CudaGradientVectorFlowImageFilter
  : public CudaFeaturesImageFilter<GradientVectorFlowImageFilter<TInputImage, TOutputImage, TInternalPixel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGradientVectorFlowImageFilter);

  using Self = CudaGradientVectorFlowImageFilter;
  using Superclass = CudaFeaturesImageFilter<GradientVectorFlowImageFilter<TInputImage, TOutputImage, TInternalPixel>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGradientVectorFlowImageFilter);

protected:
  CudaGradientVectorFlowImageFilter() = default;
  ~CudaGradientVectorFlowImageFilter() override = default;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    using Internal = typename Superclass::InternalImageType;
    const auto * laplacian = this->GetLaplacianFilter();
    const bool   isITKs =
      laplacian != nullptr && (typeid(*laplacian) == typeid(LaplacianImageFilter<Internal, Internal>) ||
                               typeid(*laplacian) == typeid(CudaLaplacianImageFilter<Internal, Internal>));
    return isITKs ? "" : "the Laplacian filter of a gradient vector flow has been replaced";
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    const CudaFeatures::GradientVectorFlowParameters parameters{
      Superclass::Dimension, static_cast<unsigned int>(std::max(this->GetIterationNum(), 0)), this->GetNoiseLevel()
    };
    this->RunFilter(update, parameters);
    // ITK overwrites it too.
    this->SetTimeStep(parameters.TimeStep());
  }

  void
  GenerateDataOnCPU() override
  {
    Superclass::GenerateDataOnCPU();
    if (this->GetIterationNum() > 0)
    {
      return;
    }
    const auto &                          region = this->GetOutput()->GetBufferedRegion();
    ImageRegionConstIterator<TInputImage> from(this->GetInput(), region);
    for (ImageRegionIterator<TOutputImage> to(this->GetOutput(), region); !to.IsAtEnd(); ++from, ++to)
    {
      typename TOutputImage::PixelType pixel;
      std::copy_n(from.Get().cbegin(), Superclass::Dimension, pixel.begin());
      to.Set(pixel);
    }
  }

private:
  static_assert(CudaFeatures::RequireRealOutput<typename Superclass::OutputComponent>::Value);
  static_assert(CudaFeatures::IsReal<typename Superclass::InputComponent>,
                "CudaGradientVectorFlowImageFilter supports vectors of float and double.");
};
} // namespace itk

#endif
