// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaSobelEdgeDetectionImageFilter_h
#define itkCudaSobelEdgeDetectionImageFilter_h

#include "CudaImageFeatures/Sobel.h"
#include "itkCudaFeatures/detail/LinkedITK.h"
#include "itkCudaFeatures/detail/Neighborhood.h"
#include "itkCudaFeatures/detail/Repairs.h"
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
    this->RunStencil(update, this->GetOperator());
  }

  void
  GenerateDataOnCPU() override
  {
    using namespace CudaFeatures::detail;
    // ITK squares in the output's type.
    if constexpr (CudaFeatures::IsReal<typename Superclass::InputComponent> &&
                  std::is_same_v<typename Superclass::OutputComponent, float> && HasPlainBuffer<TInputImage> &&
                  HasPlainBuffer<TOutputImage>)
    {
      if (HasExtremePixels(*this->GetInput()))
      {
        this->AllocateOutputs();
        ApplyWithThreads(*this, this->GetOperator(), {});
        return;
      }
    }
    Superclass::GenerateDataOnCPU();
  }

private:
  using OperatorType = CudaFeatures::
    SobelOperator<typename Superclass::InputComponent, typename Superclass::OutputComponent, Superclass::Dimension>;
  static_assert(OperatorType::Dimension > 0, "Instantiates the operator, which checks the types.");
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);

  [[nodiscard]] OperatorType
  GetOperator() const
  {
    SobelOperator<double, Superclass::Dimension> taps;
    if constexpr (CudaFeatures::detail::ChoosesSobelWeights<typename Superclass::CPUFilterType>)
    {
      taps.UseLegacyCoefficients(this->GetUseLegacyOperatorCoefficients());
    }
    taps.CreateDirectional();
    // One step along the operator's axis, and then across it along each of the others in turn.
    CudaFeatures::Vec<double, 3>  crossSection{};
    Offset<Superclass::Dimension> offset{};
    for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
    {
      offset[axis] = 1;
      crossSection[axis] = taps[offset];
    }
    return OperatorType(crossSection);
  }
};
} // namespace itk

#endif
