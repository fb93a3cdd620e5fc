// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesMaskImageFilter_h
#define itkCudaFeaturesMaskImageFilter_h

#include "itkCudaFeaturesImageFilter.h"

namespace itk
{
/** \class CudaFeaturesMaskImageFilter
 * \brief The base of the filters of masks and labels, which take scalars of the listed types and 64-bit integers.
 *
 * A subclass implements GetParameters().
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent, typename TParameters>
class ITK_TEMPLATE_EXPORT CudaFeaturesMaskImageFilter : public CudaFeaturesImageFilter<TParent, true>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesMaskImageFilter);

  using Self = CudaFeaturesMaskImageFilter;
  using Superclass = CudaFeaturesImageFilter<TParent, true>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(CudaFeaturesMaskImageFilter);

protected:
  CudaFeaturesMaskImageFilter() = default;
  ~CudaFeaturesMaskImageFilter() override = default;

  [[nodiscard]] virtual TParameters
  GetParameters() const = 0;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update, this->GetParameters());
  }

  /** Filters whose output takes values from the input give this as a reason to run on the CPU. */
  static std::string
  WhyTypesDiffer()
  {
    return std::is_same_v<typename Superclass::InputComponent, typename Superclass::OutputComponent>
             ? ""
             : "its output has another pixel type than its input";
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<typename TParent::InputImageType>::Value);
  static_assert(CudaFeatures::detail::RequireScalarPixels<typename TParent::OutputImageType>::Value);
};
} // namespace itk

#endif
