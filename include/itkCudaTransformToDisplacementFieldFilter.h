// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaTransformToDisplacementFieldFilter_h
#define itkCudaTransformToDisplacementFieldFilter_h

#include "itkCudaFeatures/detail/Displacement.h"
#include "itkCudaFeatures/detail/Transforms.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkTransformToDisplacementFieldFilter.h"

namespace itk
{
/** \class CudaTransformToDisplacementFieldFilter
 * \brief TransformToDisplacementFieldFilter on a GPU.
 *
 * It takes the transforms that CudaResampleImageFilter takes. The output's vectors hold float or double.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TOutputImage, typename TParametersValueType = double>
class ITK_TEMPLATE_EXPORT CudaTransformToDisplacementFieldFilter
  : public CudaFeaturesImageFilter<TransformToDisplacementFieldFilter<TOutputImage, TParametersValueType>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaTransformToDisplacementFieldFilter);

  using Self = CudaTransformToDisplacementFieldFilter;
  using Superclass = CudaFeaturesImageFilter<TransformToDisplacementFieldFilter<TOutputImage, TParametersValueType>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaTransformToDisplacementFieldFilter);

protected:
  CudaTransformToDisplacementFieldFilter() = default;
  ~CudaTransformToDisplacementFieldFilter() override = default;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return CudaFeatures::detail::Describe(*this->GetTransform()).refusal;
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    using namespace CudaFeatures::detail;
    const CudaFeatures::TransformFieldParameters parameters{ PlacedGridOf(*this->GetOutput()),
                                                             Describe(*this->GetTransform()).chain };
    Run(update.executor, parameters, update.output);
  }

private:
  static_assert(CudaFeatures::RequireRealOutput<typename Superclass::OutputComponent>::Value);
};
} // namespace itk

#endif
