// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaCurvatureFlowImageFilter_h
#define itkCudaCurvatureFlowImageFilter_h

#include "CudaImageFeatures/Diffusion.h"
#include "itkCudaFeaturesIterativeImageFilter.h"
#include "itkCurvatureFlowImageFilter.h"

namespace itk
{
/** \class CudaCurvatureFlowImageFilter
 * \brief CurvatureFlowImageFilter on a GPU.
 *
 * The input has scalar pixels, and the output float or double.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaCurvatureFlowImageFilter
  : public CudaFeaturesIterativeImageFilter<CurvatureFlowImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaCurvatureFlowImageFilter);

  using Self = CudaCurvatureFlowImageFilter;
  using Superclass = CudaFeaturesIterativeImageFilter<CurvatureFlowImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaCurvatureFlowImageFilter);

protected:
  CudaCurvatureFlowImageFilter() = default;
  ~CudaCurvatureFlowImageFilter() override = default;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return this->template HasFunction<CurvatureFlowFunction<TOutputImage>>()
             ? ""
             : "the difference function of a curvature flow has been replaced";
  }

  std::unique_ptr<typename Superclass::Iteration>
  BeginOnGPU(const typename Superclass::GPUUpdate & update, bool resumes) override
  {
    return this->BeginAlternation(update, resumes);
  }

  void
  StepOnGPU() override
  {
    CudaFeatures::detail::Step(
      static_cast<CudaFeatures::detail::Alternation &>(*this->GetIteration()),
      CudaFeatures::CurvatureFlowParameters{ this->GetGridOfFunction(), 1, this->GetTimeStep() });
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
