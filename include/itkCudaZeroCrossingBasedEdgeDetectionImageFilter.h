// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaZeroCrossingBasedEdgeDetectionImageFilter_h
#define itkCudaZeroCrossingBasedEdgeDetectionImageFilter_h

#include "CudaImageFeatures/ZeroCrossing.h"
#include "itkCudaFeatures/detail/DiscreteKernels.h"
#include "itkCudaFeatures/detail/Neighborhood.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkLaplacianImageFilter.h"
#include "itkZeroCrossingBasedEdgeDetectionImageFilter.h"
#include "itkZeroCrossingImageFilter.h"

namespace itk
{
/** \class CudaZeroCrossingBasedEdgeDetectionImageFilter
 * \brief ZeroCrossingBasedEdgeDetectionImageFilter on a GPU.
 *
 * As in ITK, both images hold the same type, float or double.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaZeroCrossingBasedEdgeDetectionImageFilter
  : public CudaFeaturesImageFilter<ZeroCrossingBasedEdgeDetectionImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaZeroCrossingBasedEdgeDetectionImageFilter);

  using Self = CudaZeroCrossingBasedEdgeDetectionImageFilter;
  using Superclass = CudaFeaturesImageFilter<ZeroCrossingBasedEdgeDetectionImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaZeroCrossingBasedEdgeDetectionImageFilter);

protected:
  CudaZeroCrossingBasedEdgeDetectionImageFilter() = default;
  ~CudaZeroCrossingBasedEdgeDetectionImageFilter() override = default;

  void
  GenerateInputRequestedRegion() override
  {
    if (const TInputImage * input = this->GetInput())
    {
      this->GetKernels().Request(*input, *this->GetOutput(), 1);
    }
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update,
                    CudaFeatures::ZeroCrossingEdgesParameters{ CudaFeatures::detail::GridOf(*this->GetInput()),
                                                               this->GetKernels().taps,
                                                               this->GetForegroundValue(),
                                                               this->GetBackgroundValue() });
  }

  void
  GenerateDataOnCPU() override
  {
    const auto kernels = this->GetKernels();
    if (kernels.areITKs)
    {
      Superclass::GenerateDataOnCPU();
      return;
    }
    const auto smoothed = TInputImage::New();
    smoothed->CopyInformation(this->GetInput());
    smoothed->SetRequestedRegion(this->GetOutput()->GetRequestedRegion());
    CudaFeatures::detail::PadRequestedRegion<Superclass::Dimension>(smoothed, 1);
    kernels.ApplyOnCPU(*this->GetInput(), *smoothed);
    const auto laplacian = LaplacianImageFilter<TInputImage, TOutputImage>::New();
    const auto crossings = ZeroCrossingImageFilter<TInputImage, TOutputImage>::New();
    laplacian->SetInput(smoothed);
    crossings->SetInput(laplacian->GetOutput());
    crossings->SetForegroundValue(this->GetForegroundValue());
    crossings->SetBackgroundValue(this->GetBackgroundValue());
    crossings->GraftOutput(this->GetOutput());
    crossings->Update();
    this->GraftOutput(crossings->GetOutput());
  }

private:
  static_assert(CudaFeatures::RequireRealOutput<typename Superclass::OutputComponent>::Value);

  [[nodiscard]] CudaFeatures::detail::DiscreteKernels
  GetKernels() const
  {
    return CudaFeatures::detail::DiscreteKernels::Gaussians(
      *this->GetInput(), this->GetVariance(), this->GetMaximumError());
  }
};
} // namespace itk

#endif
