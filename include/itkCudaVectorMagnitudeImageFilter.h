// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaVectorMagnitudeImageFilter_h
#define itkCudaVectorMagnitudeImageFilter_h

#include "CudaImageFeatures/Intensity.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkVectorMagnitudeImageFilter.h"

namespace itk
{
/** \class CudaVectorMagnitudeImageFilter
 * \brief VectorMagnitudeImageFilter on a GPU.
 *
 * The input may be a VectorImage.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaVectorMagnitudeImageFilter
  : public CudaFeaturesImageFilter<VectorMagnitudeImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaVectorMagnitudeImageFilter);

  using Self = CudaVectorMagnitudeImageFilter;
  using Superclass = CudaFeaturesImageFilter<VectorMagnitudeImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaVectorMagnitudeImageFilter);

  /** For the factory; see SetOnlyInChains. */
  static constexpr bool IsQuickerThanTransfers = true;

  /** Moves the filter to the CPU. ITK does not show a subclass a functor that is set through a pointer to the parent.
   */
  template <typename TFunctor>
  void
  SetFunctor(const TFunctor & functor)
  {
    Superclass::SetFunctor(functor);
    m_HasOwnFunctor = true;
  }

protected:
  CudaVectorMagnitudeImageFilter() = default;
  ~CudaVectorMagnitudeImageFilter() override = default;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return m_HasOwnFunctor ? "the functor of a vector magnitude has been replaced" : "";
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update, CudaFeatures::VectorMagnitudeParameters{});
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TOutputImage>::Value);

  bool m_HasOwnFunctor{ false };
};
} // namespace itk

#endif
