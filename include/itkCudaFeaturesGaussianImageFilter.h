// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesGaussianImageFilter_h
#define itkCudaFeaturesGaussianImageFilter_h

#include "CudaImageFeatures/MultiScaleMeasure.h"
#include "itkCudaFeaturesImageFilter.h"

namespace itk
{
/** \class CudaFeaturesGaussianImageFilter
 * \brief The base of this module's filters that use recursive Gaussians.
 *
 * A sigma above CudaFeatures::MaximumRecursiveSigma pixels is an exception, on the CPU too.
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaFeaturesGaussianImageFilter : public CudaFeaturesImageFilter<TParent>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesGaussianImageFilter);

  using Self = CudaFeaturesGaussianImageFilter;
  using Superclass = CudaFeaturesImageFilter<TParent>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(CudaFeaturesGaussianImageFilter);

  /** Off by default. On allows an error of up to 1e-3 of the largest value: doubles and 32-bit integers are filtered in
   * float like all other pixels, and a multiscale measure takes rougher eigenvalues. The CPU path ignores it. */
  itkSetMacro(Approximate, bool);
  itkGetConstMacro(Approximate, bool);
  itkBooleanMacro(Approximate);

protected:
  CudaFeaturesGaussianImageFilter() = default;
  ~CudaFeaturesGaussianImageFilter() override = default;

  /** The largest sigma that is applied along an axis, in physical units. A subclass overrides it to have it checked. */
  [[nodiscard]] virtual double
  GetLargestSigma(unsigned int) const
  {
    return 0;
  }

  void
  VerifyInputInformation() const override
  {
    Superclass::VerifyInputInformation();
    try
    {
      for (unsigned int axis = 0; axis < Superclass::Dimension; ++axis)
      {
        CudaFeatures::detail::ValidateRecursiveSigma(
          this->GetLargestSigma(axis), this->GetInput()->GetSpacing()[axis], axis);
      }
    }
    catch (const CudaFeatures::Error & error)
    {
      itkExceptionMacro(<< error.what());
    }
  }

  [[nodiscard]] CudaFeatures::Grid
  GetGrid(bool useDirection = false) const
  {
    return CudaFeatures::detail::GridOf(*this->GetInput(), true, useDirection);
  }

  template <typename TArray>
  static CudaFeatures::Vec<double, 3>
  ToSigmas(const TArray & array)
  {
    return CudaFeatures::detail::PerAxis<double>(array);
  }

  /** Most subclasses implement GenerateDataOnGPU by calling this. */
  void
  RunProgram(const typename Superclass::GPUUpdate & update, CudaFeatures::GaussianProgram program) const
  {
    CudaFeatures::detail::ValidateLinesForITK(program, this->GetGrid(), update.output.box.size);
    program.approximate = m_Approximate;
    CudaFeatures::detail::Run(update.executor, program, update.input, update.output);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Approximate: " << (m_Approximate ? "On" : "Off") << '\n';
  }

private:
  bool m_Approximate{ false };
};
} // namespace itk

#endif
