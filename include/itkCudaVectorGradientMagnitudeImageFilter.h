// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaVectorGradientMagnitudeImageFilter_h
#define itkCudaVectorGradientMagnitudeImageFilter_h

#include "CudaImageFeatures/VectorGradientMagnitude.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkImageRegionIterator.h"
#include "itkNumericTraitsVectorPixel.h"
#include "itkTotalProgressReporter.h"
#include "itkVectorGradientMagnitudeImageFilter.h"

namespace itk
{
/** \class CudaVectorGradientMagnitudeImageFilter
 * \brief VectorGradientMagnitudeImageFilter on a GPU.
 *
 * The output holds float or double. Pixels of more than 16 components run on the CPU.
 *
 * In 3D with UsePrincipleComponents on, ITK's cubic solver fails for small gradients and for repeated eigenvalues.
 * This filter gives the true difference of the two largest eigenvalues there, on the CPU too.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage,
          typename TRealType = float,
          typename TOutputImage = typename TInputImage::template RebindImageType<TRealType>>
class ITK_TEMPLATE_EXPORT CudaVectorGradientMagnitudeImageFilter
  : public CudaFeaturesImageFilter<VectorGradientMagnitudeImageFilter<TInputImage, TRealType, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaVectorGradientMagnitudeImageFilter);

  using Self = CudaVectorGradientMagnitudeImageFilter;
  using Superclass = CudaFeaturesImageFilter<VectorGradientMagnitudeImageFilter<TInputImage, TRealType, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaVectorGradientMagnitudeImageFilter);

protected:
  CudaVectorGradientMagnitudeImageFilter() = default;
  ~CudaVectorGradientMagnitudeImageFilter() override = default;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    constexpr unsigned int Most = CudaFeatures::MaximumVectorComponents;
    return Superclass::VectorDimension <= Most
             ? ""
             : "a vector gradient has more than " + std::to_string(Most) + " components";
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    OperatorType magnitude(this->GetUsePrincipleComponents(),
                           CudaFeatures::detail::SpacingOf(*this->GetInput(), this->GetUseImageSpacing()));
    for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
    {
      if (this->GetUseImageSpacing())
      {
        // The parent refreshes this in a step that also copies the input.
        this->m_DerivativeWeights[axis] = CudaFeatures::detail::InverseSpacingOf<TRealType>(*this->GetInput(), axis);
      }
      magnitude.derivativeWeights[axis] = this->m_DerivativeWeights[axis];
    }
    for (unsigned int c = 0; c < std::min(Superclass::VectorDimension, CudaFeatures::MaximumVectorComponents); ++c)
    {
      if (this->m_ComponentWeights[c] < 0)
      {
        itkExceptionMacro("The weight of component " << c << " is negative.");
      }
      magnitude.componentScales[c] = std::sqrt(this->m_ComponentWeights[c]);
    }
    magnitude.roundsInputToFloat = std::is_same_v<TRealType, float>;
    this->RunStencil(update, magnitude);
  }

  void
  DynamicThreadedGenerateData(const typename TOutputImage::RegionType & region) override
  {
    if constexpr (Superclass::Dimension == 3)
    {
      if (this->GetUsePrincipleComponents())
      {
        TotalProgressReporter progress(this, this->GetOutput()->GetRequestedRegion().GetNumberOfPixels());
        ConstNeighborhoodIterator<TInputImage> from(TInputImage::SizeType::Filled(1), this->GetInput(), region);
        for (ImageRegionIterator<TOutputImage> to(this->GetOutput(), region); !to.IsAtEnd(); ++from, ++to)
        {
          to.Set(static_cast<typename TOutputImage::PixelType>(this->PrincipalDifferenceAt(from)));
          progress.CompletedPixel();
        }
        return;
      }
    }
    Superclass::DynamicThreadedGenerateData(region);
  }

private:
  using OperatorType = CudaFeatures::VectorGradientMagnitudeOperator<typename Superclass::InputComponent,
                                                                     typename Superclass::OutputComponent,
                                                                     Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
  static_assert(CudaFeatures::RequireRealOutput<TRealType>::Value);

  /** Returns the largest eigenvalue minus the second, at a pixel of a 3D image. */
  template <typename TNeighborhood>
  [[nodiscard]] double
  PrincipalDifferenceAt(const TNeighborhood & at) const
  {
    using namespace CudaFeatures::detail;
    Tensor<3> tensor{};
    for (unsigned int c = 0; c < Superclass::VectorDimension; ++c)
    {
      CudaFeatures::Vec<double, 3> gradient{};
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        const auto difference = Difference<double>(static_cast<TRealType>(at.GetNext(axis)[c]),
                                                   static_cast<TRealType>(at.GetPrevious(axis)[c]));
        gradient[axis] = difference / 2 * this->m_DerivativeWeights[axis] * this->m_SqrtComponentWeights[c];
      }
      AddOuterProduct(gradient, tensor);
    }
    return PrincipalDifference<3>(tensor);
  }
};
} // namespace itk

#endif
