// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaStencilImageFilter_h
#define itkCudaStencilImageFilter_h

#include "CudaImageFeatures/FunctorStencil.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkCudaFeatures/detail/Neighborhood.h"

namespace itk
{
/** \class CudaStencilImageFilter
 * \brief Applies a functor of the user's own to the neighbourhood of each pixel, on a GPU or else on the CPU.
 *
 * TFunctor is trivially copyable. It has a `static constexpr int Radius`, any parameters, and a call operator as
 * described at CudaFeatures::StencilOperator. One line in a .cu file compiles its kernel:
 *
 * \code
 * #include "CudaImageFeatures/Stencil.cuh"
 * ITK_CUDA_FEATURES_INSTANTIATE_STENCIL(short, float, 3, MyFunctor); // input pixel, output pixel, dimension
 * \endcode
 *
 * In that line, and as the functor's result, a vector pixel of fixed length is a CudaFeatures::Vec.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage, typename TOutputImage, typename TFunctor>
class ITK_TEMPLATE_EXPORT CudaStencilImageFilter
  : public CudaFeaturesImageFilter<ImageToImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaStencilImageFilter);

  using Self = CudaStencilImageFilter;
  using Superclass = CudaFeaturesImageFilter<ImageToImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaStencilImageFilter);

  using FunctorType = TFunctor;
  using BoundaryType = CudaFeatures::Boundary<CudaFeatures::detail::ImageComponent<TInputImage>>;

  void
  SetFunctor(const FunctorType & functor)
  {
    m_Functor = functor;
    this->Modified();
  }
  itkGetConstReferenceMacro(Functor, FunctorType);

  /** What the functor sees beyond the edge of the image; zero flux by default. */
  void
  SetBoundary(const BoundaryType & boundary)
  {
    m_Boundary = boundary;
    this->Modified();
  }
  itkGetConstReferenceMacro(Boundary, BoundaryType);

protected:
  CudaStencilImageFilter() = default;
  ~CudaStencilImageFilter() override = default;

  void
  GenerateInputRequestedRegion() override
  {
    Superclass::GenerateInputRequestedRegion();
    CudaFeatures::detail::PadRequestedRegion(this->GetInput(), TFunctor::Radius);
    if (this->GetInput() != nullptr && m_Boundary.kind == CudaFeatures::BoundaryKind::Periodic)
    {
      const_cast<TInputImage *>(this->GetInput())->SetRequestedRegionToLargestPossibleRegion();
    }
  }

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override
  {
    return CudaFeatures::FitsCurrentDevice(OperatorType(m_Functor))
             ? ""
             : "a stencil's neighbourhood does not fit in the GPU's shared memory";
  }

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override
  {
    this->RunStencil(update, OperatorType(m_Functor), m_Boundary);
  }

  void
  GenerateDataOnCPU() override
  {
    this->AllocateOutputs();
    CudaFeatures::detail::ApplyWithThreads(*this, OperatorType(m_Functor), m_Boundary);
  }

private:
  static_assert(std::is_same_v<typename TInputImage::PixelType, typename TInputImage::InternalPixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, typename TOutputImage::InternalPixelType>,
                "CudaStencilImageFilter supports scalar pixels and vector pixels of fixed length.");

  template <typename TImage,
            typename TComponent = CudaFeatures::detail::ImageComponent<TImage>,
            typename TPixel = typename TImage::PixelType>
  using KernelPixel = std::conditional_t<std::is_arithmetic_v<TPixel>,
                                         TComponent,
                                         CudaFeatures::Vec<TComponent, sizeof(TPixel) / sizeof(TComponent)>>;
  using OperatorType =
    CudaFeatures::FunctorOperator<KernelPixel<TInputImage>, KernelPixel<TOutputImage>, Superclass::Dimension, TFunctor>;

  FunctorType  m_Functor{};
  BoundaryType m_Boundary{};
};
} // namespace itk

#endif
