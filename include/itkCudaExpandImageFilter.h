// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaExpandImageFilter_h
#define itkCudaExpandImageFilter_h

#include "itkCudaFeatures/detail/Interpolators.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkExpandImageFilter.h"

namespace itk
{
/** \class CudaExpandImageFilter
 * \brief ExpandImageFilter on a GPU.
 *
 * The GPU has the nearest-neighbour, linear, B-spline and windowed sinc interpolators. Others run on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaExpandImageFilter
  : public CudaFeaturesImageFilter<ExpandImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaExpandImageFilter);

  using Self = CudaExpandImageFilter;
  using Superclass = CudaFeaturesImageFilter<ExpandImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaExpandImageFilter);

  void
  GenerateInputRequestedRegion() override
  {
    Superclass::GenerateInputRequestedRegion();
    if (CudaFeatures::detail::ReadsWholeImage(CudaFeatures::detail::Describe(this->GetInterpolator())))
    {
      const_cast<TInputImage *>(this->GetInput())->SetRequestedRegionToLargestPossibleRegion();
    }
  }

protected:
  CudaExpandImageFilter() = default;
  ~CudaExpandImageFilter() override = default;

  /** The ties of the other interpolators depend on how ITK sums up the steps along a row. */
  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    const auto interpolation = CudaFeatures::detail::Describe(this->GetInterpolator());
    const bool isKnown = interpolation && !CudaFeatures::detail::IsGaussian(*interpolation) &&
                         interpolation->kind != CudaFeatures::Interpolation::Kind::LabelLinear;
    return isKnown ? "" : "the interpolator of an expansion is not nearest-neighbour, linear, a B-spline or a sinc";
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    // Both grids are in pixels of the input.
    CudaFeatures::ResampleParameters parameters{ { { Superclass::Dimension } } };
    for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
    {
      const double spacing = 1.0 / this->GetExpandFactors()[axis];
      parameters.output.grid.spacing[axis] = spacing;
      parameters.output.origin[axis] = (spacing - 1) / 2;
    }
    parameters.interpolation = CudaFeatures::detail::Describe(this->GetInterpolator()).value();
    parameters.propagatesNaN = true;
    Superclass::RunFilter(update, parameters);
  }
};
} // namespace itk

#endif
