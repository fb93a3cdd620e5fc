// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaSobelEdgeDetectionImageFilter_h
#define itkCudaSobelEdgeDetectionImageFilter_h

#include "CudaImageFeatures/Sobel.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkSobelEdgeDetectionImageFilter.h"
#include "itkSobelOperator.h"

namespace itk
{
/** \class CudaSobelEdgeDetectionImageFilter
 * \brief SobelEdgeDetectionImageFilter on a GPU, with the weights of the ITK that is linked.
 *
 * The output holds float or double. As in ITK, the spacing is ignored.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaSobelEdgeDetectionImageFilter
  : public CudaFeaturesImageFilter<SobelEdgeDetectionImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaSobelEdgeDetectionImageFilter);

  using Self = CudaSobelEdgeDetectionImageFilter;
  using Superclass = CudaFeaturesImageFilter<SobelEdgeDetectionImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaSobelEdgeDetectionImageFilter);

protected:
  CudaSobelEdgeDetectionImageFilter() = default;
  ~CudaSobelEdgeDetectionImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    SobelOperator<double, Superclass::Dimension> taps;
#if ITK_VERSION_MAJOR >= 6
    taps.UseLegacyCoefficients(this->GetUseLegacyOperatorCoefficients());
#endif
    taps.CreateDirectional();
    // One step along the operator's axis, and then across it along each of the others in turn.
    CudaFeatures::Vec<double, 3>  crossSection{};
    Offset<Superclass::Dimension> offset{};
    for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
    {
      offset[axis] = 1;
      crossSection[axis] = taps[offset];
    }
    this->RunStencil(update, OperatorType(crossSection));
  }

private:
  using OperatorType = CudaFeatures::
    SobelOperator<typename Superclass::InputComponent, typename Superclass::OutputComponent, Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
