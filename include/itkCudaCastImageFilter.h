// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaCastImageFilter_h
#define itkCudaCastImageFilter_h

#include "CudaImageFeatures/Intensity.h"
#include "itkCastImageFilter.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkImageRegionIterator.h"

namespace itk
{
/** \class CudaCastImageFilter
 * \brief CastImageFilter on a GPU.
 *
 * Pixels may be scalars or vectors, also in a VectorImage. Both images have the same dimension.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaCastImageFilter
  : public CudaFeaturesImageFilter<CastImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaCastImageFilter);

  using Self = CudaCastImageFilter;
  using Superclass = CudaFeaturesImageFilter<CastImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaCastImageFilter);

  /** This makes the factory turn OnlyInChains on. */
  static constexpr bool IsQuickerThanTransfers = true;

protected:
  CudaCastImageFilter() = default;
  ~CudaCastImageFilter() override = default;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    const bool alike =
      this->GetInput()->GetNumberOfComponentsPerPixel() == this->GetOutput()->GetNumberOfComponentsPerPixel();
    return alike ? "" : "a cast changes the number of components";
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunFilter(update, CudaFeatures::CastParameters{});
  }

  void
  DynamicThreadedGenerateData(const typename TOutputImage::RegionType & region) override
  {
    using namespace CudaFeatures::detail;
    using InputPixel = typename TInputImage::PixelType;
    // From vectors of fixed length into a VectorImage, ITK 5.4 keeps each pixel in the memory of the region's first.
    if constexpr (!std::is_arithmetic_v<InputPixel> && !IsVariableLength<InputPixel> &&
                  IsVariableLength<typename TOutputImage::PixelType> && HasPlainBuffer<TOutputImage>)
    {
      typename TOutputImage::PixelType      pixel(this->GetOutput()->GetNumberOfComponentsPerPixel());
      ImageRegionConstIterator<TInputImage> from(this->GetInput(), region);
      for (ImageRegionIterator<TOutputImage> to(this->GetOutput(), region); !to.IsAtEnd(); ++from, ++to)
      {
        for (unsigned int c = 0; c < pixel.GetSize(); ++c)
        {
          pixel[c] = static_cast<typename TOutputImage::InternalPixelType>(from.Get()[c]);
        }
        to.Set(pixel);
      }
    }
    else
    {
      Superclass::DynamicThreadedGenerateData(region);
    }
  }

private:
  static_assert(Superclass::Dimension == TOutputImage::ImageDimension,
                "CudaCastImageFilter supports images of one dimension.");
};
} // namespace itk

#endif
