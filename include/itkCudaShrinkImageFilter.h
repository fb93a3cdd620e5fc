// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaShrinkImageFilter_h
#define itkCudaShrinkImageFilter_h

#include "CudaImageFeatures/Shrink.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkShrinkImageFilter.h"

namespace itk
{
/** \class CudaShrinkImageFilter
 * \brief ShrinkImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaShrinkImageFilter
  : public CudaFeaturesImageFilter<ShrinkImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaShrinkImageFilter);

  using Self = CudaShrinkImageFilter;
  using Superclass = CudaFeaturesImageFilter<ShrinkImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaShrinkImageFilter);

  /** This makes the factory turn OnlyInChains on. */
  static constexpr bool IsQuickerThanTransfers = true;

protected:
  CudaShrinkImageFilter() = default;
  ~CudaShrinkImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    CudaFeatures::ShrinkParameters parameters;
    const TOutputImage &           output = *this->GetOutput();
    const auto                     first = output.GetLargestPossibleRegion().GetIndex();
    // The point often lies halfway between two pixels, so only the same calls as ITK's choose the same one.
    const auto inInput = this->GetInput()->TransformPhysicalPointToIndex(
      output.template TransformIndexToPhysicalPoint<typename TOutputImage::PointValueType>(first));
    for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
    {
      parameters.factors[axis] = this->GetShrinkFactors()[axis];
      parameters.offset[axis] = std::max<std::int64_t>(inInput[axis] - first[axis] * parameters.factors[axis], 0);
    }
    this->RunFilter(update, parameters);
  }
};
} // namespace itk

#endif
