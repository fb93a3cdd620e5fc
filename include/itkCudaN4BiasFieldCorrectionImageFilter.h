// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaN4BiasFieldCorrectionImageFilter_h
#define itkCudaN4BiasFieldCorrectionImageFilter_h

#include "CudaImageFeatures/N4.h"
#include "itkCudaFeaturesImageFilter.h"
#include "itkN4BiasFieldCorrectionImageFilter.h"

namespace itk
{
/** \class CudaN4BiasFieldCorrectionImageFilter
 * \brief N4BiasFieldCorrectionImageFilter on a GPU.
 *
 * Each level ends at the same iteration as in ITK. That takes a download in each iteration, unless the convergence
 * threshold is 0 and nothing observes IterationEvent.
 *
 * Unlike ITK's filter, this one throws if the mask is empty or the image is constant within it. On the GPU, pixels that
 * are not finite do not count. Fitting levels that differ between the axes run on the CPU.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TInputImage,
          typename TMaskImage = Image<unsigned char, TInputImage::ImageDimension>,
          typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaN4BiasFieldCorrectionImageFilter
  : public CudaFeaturesImageFilter<N4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaN4BiasFieldCorrectionImageFilter);

  using Self = CudaN4BiasFieldCorrectionImageFilter;
  using Superclass = CudaFeaturesImageFilter<N4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  using typename Superclass::BiasFieldControlPointLatticeType;
  using typename Superclass::RealType;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaN4BiasFieldCorrectionImageFilter);

  [[nodiscard]] const BiasFieldControlPointLatticeType *
  GetLogBiasFieldControlPointLattice() const override
  {
    return m_State ? m_State->lattice.GetPointer() : Superclass::GetLogBiasFieldControlPointLattice();
  }

  [[nodiscard]] unsigned int
  GetElapsedIterations() const override
  {
    return m_State ? m_State->elapsedIterations : Superclass::GetElapsedIterations();
  }

  [[nodiscard]] RealType
  GetCurrentConvergenceMeasurement() const override
  {
    return m_State ? m_State->measurement : Superclass::GetCurrentConvergenceMeasurement();
  }

  [[nodiscard]] unsigned int
  GetCurrentLevel() const override
  {
    return m_State ? m_State->level : Superclass::GetCurrentLevel();
  }

protected:
  CudaN4BiasFieldCorrectionImageFilter() = default;
  ~CudaN4BiasFieldCorrectionImageFilter() override = default;

  [[nodiscard]] typename Superclass::Images
  GetImages() const override;

  [[nodiscard]] std::string
  GetReasonToRunOnCPU() const override;

  void
  GenerateDataOnGPU(const typename Superclass::GPUUpdate & update) override;

  void
  GenerateDataOnCPU() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  using N4Iteration = CudaFeatures::detail::N4Iteration;
  using Executor = CudaFeatures::detail::Executor;
  using LatticePointer = typename BiasFieldControlPointLatticeType::ConstPointer;
  static constexpr unsigned int Dimension = TInputImage::ImageDimension;
  static_assert(CudaFeatures::detail::RequireScalarPixels<TInputImage>::Value);
  static_assert(CudaFeatures::detail::RequireScalarPixels<TMaskImage>::Value);
  static_assert(CudaFeatures::detail::RequireScalarPixels<TOutputImage>::Value);

  /** This stands for ITK's members, which are private. */
  struct State
  {
    LatticePointer lattice;
    unsigned int   level = 0;
    unsigned int   elapsedIterations = 0;
    RealType       measurement = 0;
  };

  [[nodiscard]] CudaFeatures::N4Parameters
  GetParameters() const;

  /** Whether the linked ITK misses the least pixel where that comes first. */
  static bool
  ITKSkipsRisingMinimum();

  void
  RunLevel(const Executor & executor, N4Iteration & iteration, bool isLast);

  /** ITK places the lattice at the image's origin only until the first level ends. */
  void
  FetchLattice(const Executor & executor, const N4Iteration & iteration, bool isAtImage);

  /** Throws what the GPU would. */
  void
  ValidatePixelsOnCPU() const;

  /** This is empty unless the GPU took the last update. */
  std::optional<State> m_State;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaN4BiasFieldCorrectionImageFilter.hxx"
#endif

#endif
