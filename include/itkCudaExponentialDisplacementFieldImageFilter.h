// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaExponentialDisplacementFieldImageFilter_h
#define itkCudaExponentialDisplacementFieldImageFilter_h

#include "itkCudaFeatures/detail/Displacement.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkExponentialDisplacementFieldImageFilter.h"

namespace itk
{
/** \class CudaExponentialDisplacementFieldImageFilter
 * \brief ExponentialDisplacementFieldImageFilter on a GPU.
 *
 * The output holds float or double. A field that does not fit on the device twice runs on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaExponentialDisplacementFieldImageFilter
  : public CudaFeaturesImageFilter<ExponentialDisplacementFieldImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaExponentialDisplacementFieldImageFilter);

  using Self = CudaExponentialDisplacementFieldImageFilter;
  using Superclass = CudaFeaturesImageFilter<ExponentialDisplacementFieldImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaExponentialDisplacementFieldImageFilter);

protected:
  CudaExponentialDisplacementFieldImageFilter() = default;
  ~CudaExponentialDisplacementFieldImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    using namespace CudaFeatures::detail;
    const CudaFeatures::ExponentialFieldParameters parameters{ GridOf(*this->GetInput(), true, true),
                                                               this->GetMaximumNumberOfIterations(),
                                                               this->GetComputeInverse() };
    const SquaringRule rule = this->GetAutomaticNumberOfIterations() ? m_SquaringRule : SquaringRule::Given;
    Run(update.executor, parameters, update.input, update.output, rule);
  }

private:
  static_assert(CudaFeatures::RequireRealOutput<typename Superclass::OutputComponent>::Value);

  const CudaFeatures::detail::SquaringRule m_SquaringRule{ CudaFeatures::detail::SquaringRuleOfITK() };
};
} // namespace itk

#endif
