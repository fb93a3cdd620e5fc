// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaWarpImageFilter_h
#define itkCudaWarpImageFilter_h

#include "itkCudaFeatures/detail/Displacement.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkNearestNeighborInterpolateImageFunction.h"
#include "itkWarpImageFilter.h"

namespace itk
{
/** \class CudaWarpImageFilter
 * \brief WarpImageFilter on a GPU.
 *
 * The images have scalar pixels. Interpolators other than the linear and the nearest-neighbour one run on the CPU, as
 * does an input that does not fit on the device.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TDisplacementField>
class ITK_TEMPLATE_EXPORT CudaWarpImageFilter
  : public CudaFeaturesImageFilter<WarpImageFilter<TInputImage, TOutputImage, TDisplacementField>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaWarpImageFilter);

  using Self = CudaWarpImageFilter;
  using Superclass = CudaFeaturesImageFilter<WarpImageFilter<TInputImage, TOutputImage, TDisplacementField>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaWarpImageFilter);

protected:
  CudaWarpImageFilter() = default;
  ~CudaWarpImageFilter() override = default;

  [[nodiscard]] typename Superclass::Images
  GetImages() const override
  {
    auto images = Superclass::GetImages();
    images.AddInput(CudaFeatures::detail::AccessTo(this->GetDisplacementField()));
    return images;
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return this->GetInterpolation() ? "" : "the interpolator of a warp is neither linear nor nearest-neighbour";
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    using CudaFeatures::detail::PlacedGridOf;
    const auto &                 field = update.inputs[1];
    CudaFeatures::WarpParameters parameters{ PlacedGridOf(*this->GetInput()), PlacedGridOf(*this->GetOutput()) };
    if (!this->m_DefFieldSameInformation || !field.box.Contains(update.output.box))
    {
      parameters.field = PlacedGridOf(*this->GetDisplacementField());
    }
    parameters.interpolation = this->GetInterpolation().value();
    parameters.edgePaddingValue = static_cast<double>(this->GetEdgePaddingValue());
    Run(update.executor, parameters, update.input, field, update.output);
  }

private:
  using Interpolation = CudaFeatures::WarpParameters::Interpolation;
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
  static_assert(CudaFeatures::detail::RequireScalarPixels<TOutputImage>::Value);

  [[nodiscard]] std::optional<Interpolation>
  GetInterpolation() const
  {
    using CudaFeatures::detail::IsExactly;
    if (IsExactly<typename Superclass::DefaultInterpolatorType>(this->GetInterpolator()))
    {
      return Interpolation::Linear;
    }
    if (IsExactly<NearestNeighborInterpolateImageFunction<TInputImage, double>>(this->GetInterpolator()))
    {
      return Interpolation::NearestNeighbor;
    }
    return std::nullopt;
  }
};
} // namespace itk

#endif
