// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaN4BiasFieldCorrectionImageFilter_hxx
#define itkCudaN4BiasFieldCorrectionImageFilter_hxx

#include "itkCudaFeatures/detail/Repairs.h"
#include "itkCudaFeatures/detail/Work.h"
#include "itkImageBufferRange.h"

namespace itk
{
template <typename TInputImage, typename TMaskImage, typename TOutputImage>
auto
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::GetImages() const ->
  typename Superclass::Images
{
  auto images = Superclass::GetImages();
  images.AddInput(CudaFeatures::detail::AccessTo(this->GetMaskImage()));
  images.AddInput(CudaFeatures::detail::AccessTo(this->GetConfidenceImage()));
  return images;
}

template <typename TInputImage, typename TMaskImage, typename TOutputImage>
std::string
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::GetReasonToRunOnCPU() const
{
  const auto iterations = this->GetMaximumNumberOfIterations();
  for (unsigned int axis = 0; axis < Dimension; ++axis)
  {
    if (std::max(this->GetNumberOfFittingLevels()[axis], 1U) != iterations.size())
    {
      return "the fitting levels of N4 differ between the axes, or from its list of iterations";
    }
    if (this->GetInput()->GetLargestPossibleRegion().GetSize(axis) == 1)
    {
      return "an axis of the image for N4 has one pixel";
    }
  }
  if (iterations[0] == 0 || !(this->GetConvergenceThreshold() < NumericTraits<RealType>::max()))
  {
    return "the first level of N4 has no iteration";
  }
  if (!(this->GetBiasFieldFullWidthAtHalfMaximum() > 0 && this->GetWienerFilterNoise() > 0) ||
      this->GetNumberOfHistogramBins() < 2)
  {
    return "N4 has fewer than two bins, or a width or a noise that is not positive";
  }
  return {};
}

template <typename TInputImage, typename TMaskImage, typename TOutputImage>
CudaFeatures::N4Parameters
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::GetParameters() const
{
  using CudaFeatures::detail::PerAxis;
  const auto                 iterations = this->GetMaximumNumberOfIterations();
  const auto *               lattice = this->GetLogBiasFieldControlPointLattice();
  CudaFeatures::N4Parameters parameters{ { iterations.begin(), iterations.end() },
                                         lattice != nullptr
                                           ? PerAxis<unsigned int>(lattice->GetBufferedRegion().GetSize())
                                           : PerAxis<unsigned int>(this->GetNumberOfControlPoints()),
                                         this->GetSplineOrder(),
                                         this->GetNumberOfHistogramBins(),
                                         this->GetBiasFieldFullWidthAtHalfMaximum(),
                                         this->GetWienerFilterNoise() };
  if (this->GetUseMaskLabel())
  {
    parameters.maskLabel = this->GetMaskLabel();
  }
  parameters.skipsRisingMinimum = ITKSkipsRisingMinimum();
  return parameters;
}

template <typename TInputImage, typename TMaskImage, typename TOutputImage>
bool
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::ITKSkipsRisingMinimum()
{
  static const bool skips = [] {
    // These are the filter's own types as a rule, so nothing more is compiled.
    using Input = Image<typename TInputImage::PixelType, Dimension>;
    using Probe = N4BiasFieldCorrectionImageFilter<Input,
                                                   Image<typename TMaskImage::PixelType, Dimension>,
                                                   Image<typename TOutputImage::PixelType, Dimension>>;
    const auto image = Input::New();
    image->SetRegions(Input::SizeType::Filled(2));
    image->Allocate();
    image->FillBuffer(50);
    image->GetBufferPointer()[0] = 10;
    image->GetBufferPointer()[1] = 100;
    const auto probe = CudaFeatures::detail::WithoutFactory<Probe>::New();
    probe->SetInput(image);
    probe->SetSplineOrder(1);
    probe->SetNumberOfControlPoints(Probe::ArrayType::Filled(2));
    probe->SetMaximumNumberOfIterations(typename Probe::VariableSizeArrayType(1, 1));
    // ITK's filter fails under the global flag, which releases the images that it still needs.
    const bool releases = DataObject::GetGlobalReleaseDataFlag();
    const auto restore = [](const bool * flag) { DataObject::SetGlobalReleaseDataFlag(*flag); };
    const std::unique_ptr<const bool, decltype(restore)> restoring(&releases, restore);
    DataObject::GlobalReleaseDataFlagOff();
    probe->Update();
    // A first pixel that is missed is sharpened to the brightest, which takes a field of a tenth.
    return probe->GetLogBiasFieldControlPointLattice()->GetBufferPointer()[0][0] < -1;
  }();
  return skips;
}

template <typename TInputImage, typename TMaskImage, typename TOutputImage>
void
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::GenerateDataOnGPU(
  const typename Superclass::GPUUpdate & update)
{
  const CudaFeatures::N4Parameters parameters = this->GetParameters();
  N4Iteration                      iteration(
    update.executor, parameters, { update.input, update.inputs[1], update.inputs[2], update.output });
  const auto range = iteration.GetRange();
  if (CudaFeatures::detail::IsGuest() && range[0] >= range[1])
  {
    throw CudaFeatures::UnavailableError("The mask of N4 is empty, or the image is constant within it.");
  }
  CudaFeatures::detail::ValidateN4Range(range);
  // ITK never clears its lattice.
  const LatticePointer earlier = this->GetLogBiasFieldControlPointLattice();
  if (earlier)
  {
    iteration.BuildOn(CudaFeatures::detail::AccessTo(earlier.GetPointer())->ForReading());
  }
  m_State = State{ earlier };
  try
  {
    for (unsigned int & level = m_State->level; level < parameters.iterations.size(); ++level)
    {
      if (level > 0)
      {
        iteration.Refine();
      }
      this->RunLevel(update.executor, iteration, level + 1 == parameters.iterations.size());
    }
    this->FetchLattice(update.executor, iteration, false);
    iteration.Finish();
  }
  catch (...)
  {
    // The next try must not build on this one.
    m_State->lattice = earlier;
    throw;
  }
}

template <typename TInputImage, typename TMaskImage, typename TOutputImage>
void
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::RunLevel(const Executor & executor,
                                                                                      N4Iteration &    iteration,
                                                                                      bool             isLast)
{
  State & state = *m_State;
  state.elapsedIterations = 0;
  state.measurement = NumericTraits<RealType>::max();
  // An observer may change the limits.
  const auto most = [&] { return this->GetMaximumNumberOfIterations()[state.level]; };
  while (state.elapsedIterations++ < most() && state.measurement > this->GetConvergenceThreshold())
  {
    iteration.Step();
    const bool isObserved = this->HasObserver(IterationEvent());
    if (isObserved || this->GetConvergenceThreshold() > 0 || (isLast && state.elapsedIterations == most()))
    {
      state.measurement = iteration.MeasureChange();
    }
    if (isObserved)
    {
      this->FetchLattice(executor, iteration, state.level == 0);
      this->InvokeEvent(IterationEvent());
    }
  }
}

template <typename TInputImage, typename TMaskImage, typename TOutputImage>
void
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::FetchLattice(const Executor &    executor,
                                                                                          const N4Iteration & iteration,
                                                                                          bool                isAtImage)
{
  using Lattice = BiasFieldControlPointLatticeType;
  const auto                    onDevice = iteration.GetLattice();
  const TInputImage &           input = *this->GetInput();
  const auto &                  region = input.GetLargestPossibleRegion();
  const double                  order = this->GetSplineOrder();
  typename Lattice::SizeType    size;
  typename Lattice::SpacingType spacing;
  for (unsigned int axis = 0; axis < Dimension; ++axis)
  {
    size[axis] = onDevice.box.size[axis];
    spacing[axis] = static_cast<RealType>(input.GetSpacing()[axis] * (region.GetSize(axis) - 1)) /
                    static_cast<RealType>(size[axis] - order);
  }
  auto origin = typename Lattice::PointType{} + input.GetDirection() * (spacing * ((1 - order) / 2));
  for (unsigned int axis = 0; isAtImage && axis < Dimension; ++axis)
  {
    origin[axis] += input.GetOrigin()[axis] + input.GetSpacing()[axis] * region.GetIndex(axis);
  }
  const auto lattice = Lattice::New();
  lattice->SetRegions(size);
  lattice->SetSpacing(spacing);
  lattice->SetOrigin(origin);
  lattice->SetDirection(input.GetDirection());
  lattice->Allocate();
  executor.Copy(onDevice, { lattice->GetBufferPointer(), onDevice.box, onDevice.pixel });
  m_State->lattice = lattice;
}

template <typename TInputImage, typename TMaskImage, typename TOutputImage>
void
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::GenerateDataOnCPU()
{
  if (!CudaFeatures::detail::IsGuest())
  {
    this->ValidatePixelsOnCPU();
  }
  m_State.reset();
  Superclass::GenerateDataOnCPU();
}

template <typename TInputImage, typename TMaskImage, typename TOutputImage>
void
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::ValidatePixelsOnCPU() const
{
  using MaskPixel = typename TMaskImage::PixelType;
  const auto input = MakeImageBufferRange(this->GetInput());
  const auto mask = MakeImageBufferRange(this->GetMaskImage());
  const auto confidence = MakeImageBufferRange(this->GetConfidenceImage());
  if ((!mask.empty() && mask.size() != input.size()) || (!confidence.empty() && confidence.size() != input.size()))
  {
    // ITK names this fault itself.
    return;
  }
  const bool      selectsLabel = this->GetUseMaskLabel();
  const MaskPixel label = selectsLabel ? this->GetMaskLabel() : MaskPixel{};
  double          least = HUGE_VAL;
  double          greatest = -HUGE_VAL;
  for (std::size_t i = 0; i < input.size() && least >= greatest; ++i)
  {
    const double value = input[i];
    if ((mask.empty() || (mask[i] == label) == selectsLabel) && (confidence.empty() || confidence[i] > 0) &&
        std::isfinite(value))
    {
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
  }
  CudaFeatures::detail::ValidateN4Range({ least, greatest });
}

template <typename TInputImage, typename TMaskImage, typename TOutputImage>
void
CudaN4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>::PrintSelf(std::ostream & os,
                                                                                       Indent         indent) const
{
  Superclass::PrintSelf(os, indent);
  if (m_State)
  {
    os << indent << "CurrentLevel on the GPU: " << m_State->level << '\n';
    os << indent << "ElapsedIterations on the GPU: " << m_State->elapsedIterations << '\n';
    os << indent << "CurrentConvergenceMeasurement on the GPU: " << m_State->measurement << '\n';
  }
}
} // namespace itk

#endif
