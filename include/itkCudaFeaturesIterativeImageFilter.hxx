// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeaturesIterativeImageFilter_hxx
#define itkCudaFeaturesIterativeImageFilter_hxx

namespace itk
{
template <typename TParent>
CudaFeatures::Grid
CudaFeaturesIterativeImageFilter<TParent>::GetGridOfFunction() const
{
  double coefficients[Superclass::Dimension];
  this->GetDifferenceFunction()->GetScaleCoefficients(coefficients);
  CudaFeatures::Grid grid{ Superclass::Dimension };
  std::transform(
    std::begin(coefficients), std::end(coefficients), grid.spacing.values, [](double scale) { return 1 / scale; });
  return grid;
}

template <typename TParent>
void
CudaFeaturesIterativeImageFilter<TParent>::GenerateData()
{
  // There is nothing to go on from where a failure or a chain has taken the output's pixels.
  this->m_IsInitialized = this->m_IsInitialized && this->OutputHasPixels();
  Superclass::GenerateData();
}

template <typename TParent>
void
CudaFeaturesIterativeImageFilter<TParent>::GenerateDataOnGPU(const GPUUpdate & update)
{
  const bool           resumes = this->m_IsInitialized;
  const IdentifierType firstIteration = resumes ? this->GetElapsedIterations() : 0;
  const auto           end = [](std::unique_ptr<Iteration> * iteration) { iteration->reset(); };
  const std::unique_ptr<std::unique_ptr<Iteration>, decltype(end)> ending(&m_Iteration, end);
  m_Iteration = this->BeginOnGPU(update, resumes);
  m_Update = &update;
  m_OutputIsCurrent = false;
  try
  {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): this is ITK's loop, and the superclass is what called here.
    TParent::GenerateData();
    if (m_Iteration && !m_OutputIsCurrent)
    {
      m_Iteration->Store(update.output);
    }
  }
  catch (const ProcessAborted &)
  {
    this->Publish();
    throw;
  }
  catch (const CudaFeatures::UnavailableError & error)
  {
    this->m_IsInitialized = resumes;
    if (this->GetElapsedIterations() == firstIteration)
    {
      throw;
    }
    // Starting again would repeat what observers have seen.
    throw CudaFeatures::Error(error.what());
  }
}

template <typename TParent>
void
CudaFeaturesIterativeImageFilter<TParent>::GenerateDataOnCPU()
{
  if (this->m_IsInitialized)
  {
    // The iterations so far may have run on the GPU.
    TParent::AllocateUpdateBuffer();
  }
  Superclass::GenerateDataOnCPU();
}

template <typename TParent>
void
CudaFeaturesIterativeImageFilter<TParent>::AllocateOutputs()
{
  if (!m_Iteration && !this->m_IsInitialized)
  {
    TParent::AllocateOutputs();
  }
}

template <typename TParent>
void
CudaFeaturesIterativeImageFilter<TParent>::CopyInputToOutput()
{
  if (!m_Iteration)
  {
    TParent::CopyInputToOutput();
  }
}

template <typename TParent>
void
CudaFeaturesIterativeImageFilter<TParent>::AllocateUpdateBuffer()
{
  if (!m_Iteration)
  {
    TParent::AllocateUpdateBuffer();
  }
}

template <typename TParent>
bool
CudaFeaturesIterativeImageFilter<TParent>::Halt()
{
  // An observer may have changed something that only the CPU can do.
  if (m_Iteration && this->OutputHasPixels() && this->HasInputsForCPU() && !this->GetReasonToRunOnCPU().empty())
  {
    this->Publish();
    m_Iteration.reset();
    TParent::AllocateUpdateBuffer();
  }
  const bool halts = TParent::Halt();
  if (!halts && m_Iteration && m_OutputIsCurrent)
  {
    this->Reload();
  }
  return halts;
}

template <typename TParent>
auto
CudaFeaturesIterativeImageFilter<TParent>::CalculateChange() -> TimeStepType
{
  return m_Iteration ? TimeStepType{} : TParent::CalculateChange();
}

template <typename TParent>
void
CudaFeaturesIterativeImageFilter<TParent>::ApplyUpdate(const TimeStepType & dt)
{
  if (!m_Iteration)
  {
    TParent::ApplyUpdate(dt);
    return;
  }
  this->StepOnGPU();
  m_OutputIsCurrent = false;
  if (this->PublishesIterations())
  {
    this->Publish();
  }
  this->GetOutput()->Modified();
}

template <typename TParent>
void
CudaFeaturesIterativeImageFilter<TParent>::Publish()
{
  if (m_Iteration && !m_OutputIsCurrent && this->OutputHasPixels())
  {
    m_Iteration->Store(CudaFeatures::detail::AccessTo(this->GetOutput())->ForWriting());
    m_OutputIsCurrent = true;
  }
}

template <typename TParent>
void
CudaFeaturesIterativeImageFilter<TParent>::Reload()
{
  const auto images = this->GetImages();
  auto       inputs = m_Update->inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i)
  {
    // An input with no pixels of its own is still where a chain left it.
    if (const auto current = images.inputs[i] ? images.inputs[i]->ForReading() : inputs[i]; current.data != nullptr)
    {
      inputs[i] = current;
    }
  }
  const std::vector outputs{ images.outputs.front()->ForWriting() };
  // The old iteration goes first, since the device may not have room for both.
  m_Iteration.reset();
  m_Iteration = this->BeginOnGPU({ m_Update->executor, inputs, outputs }, true);
}
} // namespace itk

#endif
