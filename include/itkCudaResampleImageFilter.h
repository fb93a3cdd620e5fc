// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaResampleImageFilter_h
#define itkCudaResampleImageFilter_h

#include "CudaImageFeatures/Resample.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkResampleImageFilter.h"

namespace itk
{
/** \class CudaResampleImageFilter
 * \brief ResampleImageFilter on a GPU.
 *
 * Pixels are scalars or vectors. The GPU has the nearest-neighbour, linear, B-spline, windowed sinc and Gaussian
 * interpolators, the two for labels, and the nearest-neighbour extrapolator. It takes every linear transform,
 * displacement fields, B-splines, and composites of these. Anything else runs on the CPU.
 *
 * The nearest neighbour is ITK's in every pixel, also where two are equally near. Images and fields that do not fit
 * on the device go through it in pieces.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage,
          typename TOutputImage,
          typename TInterpolatorPrecisionType = double,
          typename TTransformPrecisionType = TInterpolatorPrecisionType>
class ITK_TEMPLATE_EXPORT CudaResampleImageFilter
  : public CudaFeaturesImageFilter<
      ResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaResampleImageFilter);

  using Self = CudaResampleImageFilter;
  using Superclass = CudaFeaturesImageFilter<
    ResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaResampleImageFilter);

protected:
  CudaResampleImageFilter() = default;
  ~CudaResampleImageFilter() override = default;

  /** The parent gives the interpolator its image here, which would run a B-spline's prefilter on the CPU. */
  void
  GenerateInputRequestedRegion() override;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override;

  /** The parameters that the GPU gets. There are some only if GetReasonToRunOnCPU() is empty. */
  [[nodiscard]] CudaFeatures::ResampleParameters
  GetResampleParameters() const;

private:
  /** ITK's own way from an index of the output to a continuous one of the input. */
  [[nodiscard]] CudaFeatures::Vec<double, 3>
  Locate(const CudaFeatures::Extent & outputIndex) const;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaResampleImageFilter.hxx"
#endif

#endif
