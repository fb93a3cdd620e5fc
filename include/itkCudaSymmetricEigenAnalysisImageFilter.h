// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaSymmetricEigenAnalysisImageFilter_h
#define itkCudaSymmetricEigenAnalysisImageFilter_h

#include "CudaImageFeatures/HessianMeasure.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkSymmetricEigenAnalysisImageFilter.h"

namespace itk
{
/** \class CudaSymmetricEigenAnalysisImageFilter
 * \brief SymmetricEigenAnalysisImageFilter on a GPU.
 *
 * The input holds float or double SymmetricSecondRankTensor pixels of the image's dimension, and the output as many
 * floats or doubles.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaSymmetricEigenAnalysisImageFilter
  : public CudaFeaturesImageFilter<SymmetricEigenAnalysisImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaSymmetricEigenAnalysisImageFilter);

  using Self = CudaSymmetricEigenAnalysisImageFilter;
  using Superclass = CudaFeaturesImageFilter<SymmetricEigenAnalysisImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaSymmetricEigenAnalysisImageFilter);

protected:
  CudaSymmetricEigenAnalysisImageFilter() = default;
  ~CudaSymmetricEigenAnalysisImageFilter() override = default;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    const bool whole = this->GetDimension() == Superclass::Dimension &&
                       this->GetOutput()->GetNumberOfComponentsPerPixel() == Superclass::Dimension;
    return whole ? "" : "an eigen analysis is not for one eigenvalue for each axis of the image";
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    const EigenValueOrderEnum order = this->GetOrderEigenValuesBy();
    this->RunStencil(update,
                     OperatorType(order == EigenValueOrderEnum::OrderByValue ? CudaFeatures::EigenvalueOrder::ByValue
                                  : order == EigenValueOrderEnum::OrderByMagnitude
                                    ? CudaFeatures::EigenvalueOrder::ByMagnitude
                                    : CudaFeatures::EigenvalueOrder::AsFound));
  }

private:
  using OperatorType = CudaFeatures::EigenvaluesOperator<typename Superclass::InputComponent,
                                                         typename Superclass::OutputComponent,
                                                         Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
  static_assert(TInputImage::PixelType::Dimension == Superclass::Dimension,
                "CudaImageFeatures supports tensors of the image's dimension.");
};
} // namespace itk

#endif
