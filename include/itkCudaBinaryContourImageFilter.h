// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaBinaryContourImageFilter_h
#define itkCudaBinaryContourImageFilter_h

#include "CudaImageFeatures/Morphology.h"
#include "itkBinaryContourImageFilter.h"
#include "itkCudaFeaturesMaskImageFilter.h"

namespace itk
{
/** \class CudaBinaryContourImageFilter
 * \brief BinaryContourImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryContourImageFilter
  : public CudaFeaturesMaskImageFilter<BinaryContourImageFilter<TInputImage, TOutputImage>,
                                       CudaFeatures::BinaryContourParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryContourImageFilter);

  using Self = CudaBinaryContourImageFilter;
  using Superclass = CudaFeaturesMaskImageFilter<BinaryContourImageFilter<TInputImage, TOutputImage>,
                                                 CudaFeatures::BinaryContourParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryContourImageFilter);

protected:
  CudaBinaryContourImageFilter() = default;
  ~CudaBinaryContourImageFilter() override = default;

  [[nodiscard]] CudaFeatures::BinaryContourParameters
  GetParameters() const override
  {
    auto values = CudaFeatures::MaskValues::OfLabel(this->GetForegroundValue(), this->GetBackgroundValue());
    if constexpr (std::is_floating_point_v<Pixel>)
    {
      constexpr Pixel Far = NumericTraits<Pixel>::infinity();
      values.inside = { this->GetLastForegroundTowards(-Far), this->GetLastForegroundTowards(Far) };
    }
    return { values, this->GetFullyConnected() };
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return this->WhyTypesDiffer();
  }

private:
  using Pixel = typename TInputImage::PixelType;

  /** ITK counts every real that is almost equal to the foreground: within a tenth of epsilon, or within a few steps. */
  [[nodiscard]] double
  GetLastForegroundTowards(double end) const
  {
    const Pixel foreground = this->GetForegroundValue();
    const auto next = [end](Pixel value) { return static_cast<Pixel>(std::nextafter(value, static_cast<Pixel>(end))); };
    auto       inside = foreground;
    auto       outside = static_cast<Pixel>(foreground + std::copysign(NumericTraits<Pixel>::epsilon(), end));
    while (Math::AlmostEquals(outside, foreground) && outside != end)
    {
      inside = std::exchange(outside, next(outside));
    }
    // NOLINTBEGIN(bugprone-float-loop-counter): bisection ends in few steps, even near 0, where reals are dense.
    for (Pixel middle = inside / 2 + outside / 2; middle != inside && middle != outside;
         middle = inside / 2 + outside / 2)
    {
      (Math::AlmostEquals(middle, foreground) ? inside : outside) = middle;
    }
    // NOLINTEND(bugprone-float-loop-counter)
    return Math::AlmostEquals(outside, foreground) ? outside : inside;
  }
};
} // namespace itk

#endif
