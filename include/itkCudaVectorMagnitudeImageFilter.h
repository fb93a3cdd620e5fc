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
 * The input may be a VectorImage. A replaced functor runs on the CPU.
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

  /** This makes the factory turn OnlyInChains on. */
  static constexpr bool IsQuickerThanTransfers = true;

protected:
  CudaVectorMagnitudeImageFilter()
  {
#if !defined(ITK_WRAPPING_PARSER)
    const WatchedFunctor functor{ {}, std::make_shared<char>() };
    m_FunctorOfITK = functor.life;
    this->SetFunctor(functor);
#endif
  }
  ~CudaVectorMagnitudeImageFilter() override = default;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return m_FunctorOfITK.expired() ? "the functor of a vector magnitude has been replaced" : "";
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update, CudaFeatures::VectorMagnitudeParameters{});
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TOutputImage>::Value);

  /** The parent does not show its functor, but it destroys one that is replaced. */
  struct WatchedFunctor : Superclass::FunctorType
  {
    std::shared_ptr<void> life;
  };

  std::weak_ptr<void> m_FunctorOfITK;
};
} // namespace itk

#endif
