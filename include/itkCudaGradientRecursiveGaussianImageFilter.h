// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaGradientRecursiveGaussianImageFilter_h
#define itkCudaGradientRecursiveGaussianImageFilter_h

#include "itkCudaFeatures/detail/Repairs.h"
#include "itkCudaFeaturesGaussianImageFilter.h"
#include "itkGradientRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaGradientRecursiveGaussianImageFilter
 * \brief GradientRecursiveGaussianImageFilter on a GPU.
 *
 * The output holds float or double. Each component of a vector pixel gets a gradient of its own.
 *
 * As in ITK, every derivative takes the last value of SigmaArray, and the smoothing across it the others in order.
 *
 * \ingroup CudaImageFeatures
 */
template <
  typename TInputImage,
  typename TOutputImage = typename TInputImage::template RebindImageType<
    CovariantVector<typename NumericTraits<typename TInputImage::PixelType>::RealType, TInputImage::ImageDimension>>>
class ITK_TEMPLATE_EXPORT CudaGradientRecursiveGaussianImageFilter
  : public CudaFeaturesGaussianImageFilter<GradientRecursiveGaussianImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGradientRecursiveGaussianImageFilter);

  using Self = CudaGradientRecursiveGaussianImageFilter;
  using Superclass = CudaFeaturesGaussianImageFilter<GradientRecursiveGaussianImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGradientRecursiveGaussianImageFilter);

protected:
  CudaGradientRecursiveGaussianImageFilter() = default;
  ~CudaGradientRecursiveGaussianImageFilter() override = default;

  [[nodiscard]] double
  GetLargestSigma(unsigned int axis) const override
  {
    const auto         sigmas = this->GetSigmaArray();
    const unsigned int last = Superclass::Dimension - 1;
    return std::max({ sigmas[last], sigmas[axis], sigmas[axis > 0 ? axis - 1 : last] });
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunProgram(update,
                     CudaFeatures::GradientRecursiveGaussian(this->GetGrid(this->GetUseImageDirection()),
                                                             Superclass::ToSigmas(this->GetSigmaArray()),
                                                             this->GetNormalizeAcrossScale()));
  }

  void
  GenerateDataOnCPU() override
  {
    using namespace CudaFeatures::detail;
    // In a VectorImage, ITK rotates the first component's gradient alone, and reads the others from beyond it.
    if constexpr (IsVariableLength<typename TOutputImage::PixelType> && HasPlainBuffer<TOutputImage>)
    {
      if (this->GetUseImageDirection() && this->GetOutput()->GetNumberOfComponentsPerPixel() > Superclass::Dimension)
      {
        const auto alongAxes = WithoutFactory<typename Superclass::CPUFilterType>::New();
        alongAxes->SetSigmaArray(this->GetSigmaArray());
        alongAxes->SetNormalizeAcrossScale(this->GetNormalizeAcrossScale());
        alongAxes->UseImageDirectionOff();
        UpdateInside(*this, *alongAxes);
        this->GraftOutput(alongAxes->GetOutput());

        using Component = typename TOutputImage::InternalPixelType;
        const auto direction = DirectionOf(*this->GetOutput());
        auto &     values = *this->GetOutput()->GetPixelContainer();
        for (SizeValueType i = 0; i < values.Size(); i += Superclass::Dimension)
        {
          CudaFeatures::Vec<double, Superclass::Dimension> gradient{};
          std::copy_n(&values[i], Superclass::Dimension, gradient.values);
          std::copy_n(Cast<Component>(Multiply(direction, gradient)).values, Superclass::Dimension, &values[i]);
        }
        return;
      }
    }
    Superclass::GenerateDataOnCPU();
  }

private:
  static_assert(CudaFeatures::RequireRealOutput<typename Superclass::OutputComponent>::Value);
};
} // namespace itk

#endif
