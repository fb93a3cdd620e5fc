// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaMedianImageFilter_h
#define itkCudaMedianImageFilter_h

#include "CudaImageFeatures/Median.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkMedianImageFilter.h"

namespace itk
{
/** \class CudaMedianImageFilter
 * \brief MedianImageFilter on a GPU.
 *
 * Any box works; a radius of 1 or 2 along all axes is much faster than others.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaMedianImageFilter
  : public CudaFeaturesImageFilter<MedianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaMedianImageFilter);

  using Self = CudaMedianImageFilter;
  using Superclass = CudaFeaturesImageFilter<MedianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMedianImageFilter);

protected:
  CudaMedianImageFilter() = default;
  ~CudaMedianImageFilter() override = default;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update,
                    CudaFeatures::MedianParameters{ Superclass::Dimension,
                                                    CudaFeatures::detail::PerAxis<std::int64_t>(this->GetRadius()) });
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
};
} // namespace itk

#endif
