// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGradientImageFilter_h
#define itkCudaGradientImageFilter_h

#include "CudaImageFeatures/Gradient.h"
#include "itkCudaFeatures/detail/Boundary.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkCudaFeatures/detail/VectorGradient.h"

namespace itk
{
/** \class CudaGradientImageFilter
 * \brief GradientImageFilter on a GPU.
 *
 * The input is a 2D or 3D image of 8, 16 or 32-bit integers, float or double. The output holds float or double, as
 * CovariantVector or Vector pixels or as a VectorImage.
 *
 * Zero-flux, constant and periodic boundaries are computed on the GPU. With any other boundary condition, ITK's own
 * code computes the one-pixel border afterwards.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage,
          typename TOperatorValueType = float,
          typename TOutputValueType = float,
          typename TOutputImageType = typename TInputImage::template RebindImageType<
            CovariantVector<TOutputValueType, TInputImage::ImageDimension>>>
class ITK_TEMPLATE_EXPORT CudaGradientImageFilter
  : public CudaFeaturesImageFilter<
      CudaFeatures::detail::GradientParent<TInputImage, TOperatorValueType, TOutputValueType, TOutputImageType>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGradientImageFilter);

  using Self = CudaGradientImageFilter;
  using Superclass = CudaFeaturesImageFilter<
    CudaFeatures::detail::GradientParent<TInputImage, TOperatorValueType, TOutputValueType, TOutputImageType>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGradientImageFilter);

  /** Takes ownership. Where ITK has no GetBoundaryCondition(), a condition that is set through a pointer to the parent
   * counts as one of the user's own. */
  void
  OverrideBoundaryCondition(ImageBoundaryCondition<TInputImage> * boundaryCondition);

protected:
  CudaGradientImageFilter();
  ~CudaGradientImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override;

  [[nodiscard]] bool
  GetNeedsHostPixels() const override
  {
    return !this->GetKernelBoundary();
  }

private:
  using OperatorType =
    CudaFeatures::GradientOperator<typename Superclass::InputComponent, TOutputValueType, Superclass::Dimension>;
  static_assert(CudaFeatures::RequireRealOutput<TOutputValueType>::Value);
  static_assert(std::is_same_v<TOutputValueType, typename Superclass::OutputComponent>,
                "CudaGradientImageFilter supports output images whose components are TOutputValueType.");
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);

  [[nodiscard]] std::optional<CudaFeatures::Boundary<typename Superclass::InputComponent>>
  GetKernelBoundary() const;

  void
  GenerateBorderOnCPU();

  static constexpr bool ParentShowsCondition = CudaFeatures::detail::ShowsBoundaryCondition<
    GradientImageFilter<TInputImage, TOperatorValueType, TOutputValueType>>;

  /** This remembers the condition where the parent does not show it. */
  std::weak_ptr<ImageBoundaryCondition<TInputImage>> m_KnownBoundaryCondition;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaGradientImageFilter.hxx"
#endif

#endif
