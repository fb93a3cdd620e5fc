// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBSplineControlPointImageFilter_h
#define itkCudaBSplineControlPointImageFilter_h

#include "CudaImageFeatures/BSplineLattice.h"
#include "itkBSplineControlPointImageFilter.h"
#include "itkCudaFeaturesImageFilter.h"

namespace itk
{
/** \class CudaBSplineControlPointImageFilter
 * \brief BSplineControlPointImageFilter on a GPU.
 *
 * The pixels are vectors of floats. Other components run on the CPU, as does an output with an axis of one pixel.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaBSplineControlPointImageFilter
  : public CudaFeaturesImageFilter<BSplineControlPointImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBSplineControlPointImageFilter);

  using Self = CudaBSplineControlPointImageFilter;
  using Superclass = CudaFeaturesImageFilter<BSplineControlPointImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBSplineControlPointImageFilter);

protected:
  CudaBSplineControlPointImageFilter() = default;
  ~CudaBSplineControlPointImageFilter() override = default;

  /** ITK gives the output its grid only now, and not with the pipeline's information. */
  void
  GenerateData() override
  {
    if (this->GetSize().CalculateProductOfElements() == 0)
    {
      itkExceptionMacro("Size must be specified.");
    }
    TOutputImage * output = this->GetOutput();
    output->SetRegions(this->GetSize());
    output->SetOrigin(this->GetOrigin());
    output->SetSpacing(this->GetSpacing());
    output->SetDirection(this->GetDirection());
    Superclass::GenerateData();
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    if (!std::is_same_v<typename Superclass::InputComponent, float> ||
        !std::is_same_v<typename Superclass::OutputComponent, float>)
    {
      return "the control points of a spline are not floats";
    }
    const auto & lattice = this->GetInput()->GetLargestPossibleRegion();
    if (lattice.GetIndex() != typename TInputImage::IndexType{} || lattice != this->GetInput()->GetRequestedRegion())
    {
      return "the lattice of a spline does not start at index 0, or only a part of it is requested";
    }
    for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
    {
      if (this->GetSize()[axis] == 1 || lattice.GetSize(axis) <= this->GetSplineOrder()[axis])
      {
        return "an axis of a spline has one pixel, or no more control points than its order";
      }
    }
    return {};
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    using CudaFeatures::detail::PerAxis;
    this->RunFilter(update,
                    CudaFeatures::BSplineLatticeParameters{ PerAxis<unsigned int>(this->GetSplineOrder()),
                                                            PerAxis<bool>(this->GetCloseDimension()) });
  }
};
} // namespace itk

#endif
