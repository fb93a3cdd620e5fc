// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaLaplacianImageFilter_h
#define itkCudaLaplacianImageFilter_h

#include "CudaImageFeatures/Laplacian.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkLaplacianImageFilter.h"

namespace itk
{
/** \class CudaLaplacianImageFilter
 * \brief LaplacianImageFilter on a GPU.
 *
 * As in ITK, the input and the output hold float or double.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaLaplacianImageFilter
  : public CudaFeaturesImageFilter<LaplacianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaLaplacianImageFilter);

  using Self = CudaLaplacianImageFilter;
  using Superclass = CudaFeaturesImageFilter<LaplacianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaLaplacianImageFilter);

protected:
  CudaLaplacianImageFilter() = default;
  ~CudaLaplacianImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunStencil(update,
                     OperatorType(CudaFeatures::detail::SpacingOf(*this->GetInput(), this->GetUseImageSpacing())));
  }

private:
  using OperatorType = CudaFeatures::
    LaplacianOperator<typename Superclass::InputComponent, typename Superclass::OutputComponent, Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
