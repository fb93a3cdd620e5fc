// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaDisplacementFieldJacobianDeterminantFilter_h
#define itkCudaDisplacementFieldJacobianDeterminantFilter_h

#include "CudaImageFeatures/JacobianDeterminant.h"
#include "itkCudaFeatures/detail/LinkedITK.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkDisplacementFieldJacobianDeterminantFilter.h"
#include "itkNumericTraitsVectorPixel.h"
#include "vnl/vnl_det.h"

namespace itk
{
/** \class CudaDisplacementFieldJacobianDeterminantFilter
 * \brief DisplacementFieldJacobianDeterminantFilter on a GPU, with a choice about the direction.
 *
 * The output holds float or double.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage,
          typename TRealType = float,
          typename TOutputImage = typename TInputImage::template RebindImageType<TRealType>>
class ITK_TEMPLATE_EXPORT CudaDisplacementFieldJacobianDeterminantFilter
  : public CudaFeaturesImageFilter<DisplacementFieldJacobianDeterminantFilter<TInputImage, TRealType, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaDisplacementFieldJacobianDeterminantFilter);

  using Self = CudaDisplacementFieldJacobianDeterminantFilter;
  using Superclass =
    CudaFeaturesImageFilter<DisplacementFieldJacobianDeterminantFilter<TInputImage, TRealType, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaDisplacementFieldJacobianDeterminantFilter);

  /** Whether derivatives are rotated into physical space, on the GPU and on the CPU. By default as the ITK that is
   * linked does it: off up to ITK 6.0b02, and on after that. */
  itkSetMacro(UseImageDirection, bool);
  itkGetConstMacro(UseImageDirection, bool);
  itkBooleanMacro(UseImageDirection);

protected:
  CudaDisplacementFieldJacobianDeterminantFilter() = default;
  ~CudaDisplacementFieldJacobianDeterminantFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    OperatorType jacobian(CudaFeatures::detail::SpacingOf(*this->GetInput(), this->GetUseImageSpacing()));
    CudaFeatures::Vec<double, Superclass::Dimension> weights{};
    for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
    {
      if (this->GetUseImageSpacing())
      {
        // The parent refreshes these in a step that also copies the input.
        this->m_DerivativeWeights[axis] = CudaFeatures::detail::InverseSpacingOf<TRealType>(*this->GetInput(), axis);
        this->m_HalfDerivativeWeights[axis] = this->m_DerivativeWeights[axis] / 2;
      }
      weights[axis] = this->m_DerivativeWeights[axis];
    }
    jacobian.SetWeights(weights, CudaFeatures::detail::DirectionOf(*this->GetInput(), m_UseImageDirection));
    jacobian.roundsInputToFloat = std::is_same_v<TRealType, float>;
    this->RunStencil(update, jacobian);
  }

  TRealType
  EvaluateAtNeighborhood(const typename Superclass::ConstNeighborhoodIteratorType & it) const override
  {
    if (m_UseImageDirection == m_ParentUsesDirection)
    {
      return Superclass::EvaluateAtNeighborhood(it);
    }
    const auto direction = CudaFeatures::detail::DirectionOf(*it.GetImagePointer(), m_UseImageDirection);
    vnl_matrix_fixed<double, Superclass::Dimension, Superclass::Dimension> jacobian;
    for (unsigned int row = 0; row < Superclass::Dimension; ++row)
    {
      CudaFeatures::Vec<double, Superclass::Dimension> gradient{};
      for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
      {
        gradient[axis] =
          this->m_HalfDerivativeWeights[axis] * (double{ it.GetNext(axis)[row] } - it.GetPrevious(axis)[row]);
      }
      jacobian.set_row(row, CudaFeatures::detail::Multiply(direction, gradient).values);
      jacobian(row, row) += 1;
    }
    return static_cast<TRealType>(vnl_det(jacobian));
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "UseImageDirection: " << (m_UseImageDirection ? "On" : "Off") << '\n';
  }

private:
  using OperatorType = CudaFeatures::JacobianDeterminantOperator<typename Superclass::InputComponent,
                                                                 typename Superclass::OutputComponent,
                                                                 Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
  static_assert(CudaFeatures::RequireRealOutput<TRealType>::Value);
  static_assert(Superclass::VectorDimension == Superclass::Dimension,
                "CudaImageFeatures supports displacement fields with one component for each axis.");

  const bool m_ParentUsesDirection{ CudaFeatures::detail::JacobianOfITKUsesDirection() };
  bool       m_UseImageDirection{ m_ParentUsesDirection };
};
} // namespace itk

#endif
