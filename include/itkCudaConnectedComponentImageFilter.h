// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaConnectedComponentImageFilter_h
#define itkCudaConnectedComponentImageFilter_h

#include "CudaImageFeatures/Components.h"
#include "itkConnectedComponentImageFilter.h"
#include "itkCudaFeaturesMaskImageFilter.h"

namespace itk
{
/** \class CudaConnectedComponentImageFilter
 * \brief ConnectedComponentImageFilter on a GPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TMaskImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaConnectedComponentImageFilter
  : public CudaFeaturesMaskImageFilter<ConnectedComponentImageFilter<TInputImage, TOutputImage, TMaskImage>,
                                       CudaFeatures::ConnectedComponentParameters>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaConnectedComponentImageFilter);

  using Self = CudaConnectedComponentImageFilter;
  using Superclass = CudaFeaturesMaskImageFilter<ConnectedComponentImageFilter<TInputImage, TOutputImage, TMaskImage>,
                                                 CudaFeatures::ConnectedComponentParameters>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaConnectedComponentImageFilter);

  using typename Superclass::LabelType;

  const LabelType &
  GetObjectCount() const override
  {
    return this->GetRanOnGPU() ? m_CountOnGPU : Superclass::GetObjectCount();
  }

protected:
  CudaConnectedComponentImageFilter() = default;
  ~CudaConnectedComponentImageFilter() override = default;

  [[nodiscard]] CudaFeatures::ConnectedComponentParameters
  GetParameters() const override
  {
    return { this->GetFullyConnected(), this->GetBackgroundValue() };
  }

  [[nodiscard]] typename Superclass::Images
  GetImages() const override
  {
    auto images = Superclass::GetImages();
    images.AddInput(CudaFeatures::detail::AccessTo(this->GetMaskImage()));
    return images;
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    std::uint32_t count = 0;
    Run(update.executor, this->GetParameters(), update.input, update.output, update.inputs[1], { &count });
    constexpr auto Most = static_cast<std::uint64_t>(NumericTraits<typename TOutputImage::PixelType>::max());
    if (count > Most)
    {
      throw CudaFeatures::Error("There are " + std::to_string(count) +
                                " objects, but the output's pixel type holds only " + std::to_string(Most) +
                                " labels.");
    }
    m_CountOnGPU = count;
  }

private:
  static_assert(CudaFeatures::detail::RequireScalarPixels<TMaskImage>::Value);

  LabelType m_CountOnGPU{};
};
} // namespace itk

#endif
