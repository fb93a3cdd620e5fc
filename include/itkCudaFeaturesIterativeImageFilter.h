// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesIterativeImageFilter_h
#define itkCudaFeaturesIterativeImageFilter_h

#include "CudaImageFeatures/detail/Iteration.h"
#include "itkCudaFeaturesImageFilter.h"

namespace itk
{
/** \class CudaFeaturesIterativeImageFilter
 * \brief The base of this module's subclasses of DenseFiniteDifferenceImageFilter.
 *
 * The loop is ITK's own, with its events, halting, progress and aborts; only its steps go to the device, where the
 * image stays from the first to the last. The output holds float or double.
 *
 * A subclass implements BeginOnGPU() and StepOnGPU().
 *
 * \ingroup CudaImageFeatures
 */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaFeaturesIterativeImageFilter : public CudaFeaturesImageFilter<TParent>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaFeaturesIterativeImageFilter);

  using Self = CudaFeaturesIterativeImageFilter;
  using Superclass = CudaFeaturesImageFilter<TParent>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using typename TParent::TimeStepType;

  itkOverrideGetNameOfClassMacro(CudaFeaturesIterativeImageFilter);

protected:
  using Iteration = CudaFeatures::detail::Iteration;
  using typename Superclass::GPUUpdate;
  static_assert(CudaFeatures::RequireRealOutput<typename Superclass::OutputComponent>::Value);

  CudaFeaturesIterativeImageFilter() { this->GetDriver().iterates = true; }
  ~CudaFeaturesIterativeImageFilter() override = default;

  /** Takes what the steps need to the device. With `resumes`, they go on from the pixels in `update.output`. */
  virtual std::unique_ptr<Iteration>
  BeginOnGPU(const GPUUpdate & update, bool resumes) = 0;

  /** Stands for CalculateChange and ApplyUpdate. */
  virtual void
  StepOnGPU() = 0;

  /** Whether the inputs that ITK's own steps read are on the host, so that the loop can move there midway. */
  [[nodiscard]] virtual bool
  HasInputsForCPU() const
  {
    return true;
  }

  /** What BeginOnGPU returned, or null while the loop is not on the GPU. */
  [[nodiscard]] Iteration *
  GetIteration() const
  {
    return m_Iteration.get();
  }

  /** Whether the difference function is exactly a TFunction, as ITK made it. A subclass may compute anything. */
  template <typename TFunction>
  [[nodiscard]] bool
  HasFunction() const
  {
    const auto * function = this->GetDifferenceFunction().GetPointer();
    return function != nullptr && typeid(*function) == typeid(TFunction) && function->GetRadius() == m_RadiusOfITK;
  }

  /** Most subclasses implement BeginOnGPU by calling this. */
  [[nodiscard]] std::unique_ptr<Iteration>
  BeginAlternation(const GPUUpdate & update, bool resumes) const
  {
    return std::make_unique<CudaFeatures::detail::Alternation>(
      update.executor, resumes ? update.output : update.input, update.output, this->GetNumberOfIterations());
  }

  /** Returns a grid with the spacing that ITK's loop has given the function. */
  [[nodiscard]] CudaFeatures::Grid
  GetGridOfFunction() const;

  [[nodiscard]] bool
  GetNeedsHostPixels() const override
  {
    return this->GetManualReinitialization() || this->m_IsInitialized || this->PublishesIterations();
  }

  void
  GenerateData() override;
  void
  GenerateDataOnGPU(const GPUUpdate & update) override;
  void
  GenerateDataOnCPU() override;

  // The steps of ITK's loop.
  void
  AllocateOutputs() override;
  void
  CopyInputToOutput() override;
  void
  AllocateUpdateBuffer() override;
  bool
  Halt() override;
  TimeStepType
  CalculateChange() override;
  void
  ApplyUpdate(const TimeStepType & dt) override;

private:
  [[nodiscard]] bool
  PublishesIterations() const
  {
    return this->GetObserversReadOutput() && this->HasObserver(IterationEvent());
  }

  [[nodiscard]] bool
  OutputHasPixels() const
  {
    return this->GetOutput()->GetBufferedRegion().GetNumberOfPixels() > 0;
  }

  /** Brings the output up to date, unless it is on its way to the next filter. */
  void
  Publish();

  /** Goes on from what observers have left in the output and the inputs. */
  void
  Reload();

  const typename TParent::RadiusType m_RadiusOfITK{ this->GetDifferenceFunction()->GetRadius() };
  /** This points to the update in progress, and is valid only while there is an iteration. */
  const GPUUpdate *          m_Update{ nullptr };
  std::unique_ptr<Iteration> m_Iteration;
  bool                       m_OutputIsCurrent{ false };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkCudaFeaturesIterativeImageFilter.hxx"
#endif

#endif
