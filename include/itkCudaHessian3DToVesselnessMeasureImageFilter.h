// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaHessian3DToVesselnessMeasureImageFilter_h
#define itkCudaHessian3DToVesselnessMeasureImageFilter_h

#include "itkCudaFeaturesImageFilter.h"
#include "itkCudaFeatures/detail/Measures.h"

namespace itk
{
/** \class CudaHessian3DToVesselnessMeasureImageFilter
 * \brief Hessian3DToVesselnessMeasureImageFilter on a GPU.
 *
 * TPixel is float or double.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TPixel>
class ITK_TEMPLATE_EXPORT CudaHessian3DToVesselnessMeasureImageFilter
  : public CudaFeaturesImageFilter<Hessian3DToVesselnessMeasureImageFilter<TPixel>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaHessian3DToVesselnessMeasureImageFilter);

  using Self = CudaHessian3DToVesselnessMeasureImageFilter;
  using Superclass = CudaFeaturesImageFilter<Hessian3DToVesselnessMeasureImageFilter<TPixel>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaHessian3DToVesselnessMeasureImageFilter);

protected:
  CudaHessian3DToVesselnessMeasureImageFilter() = default;
  ~CudaHessian3DToVesselnessMeasureImageFilter() override = default;

  /** The parent's code overruns an output that is smaller than its input. */
  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunStencil(update, OperatorType(CudaFeatures::detail::MeasureOf(*this)));
  }

private:
  using OperatorType = CudaFeatures::HessianMeasureOperator<typename Superclass::InputComponent,
                                                            typename Superclass::OutputComponent,
                                                            Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
};
} // namespace itk

#endif
