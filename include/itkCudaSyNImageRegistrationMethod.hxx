// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaSyNImageRegistrationMethod_hxx
#define itkCudaSyNImageRegistrationMethod_hxx

#include "itkCudaFeatures/detail/DiscreteKernels.h"
#include "itkCudaFeatures/detail/Metrics.h"
#include "itkCudaFeatures/detail/Transforms.h"
#include "itkDisplacementFieldTransformParametersAdaptor.h"

namespace itk
{
namespace CudaFeatures::detail
{
/** A metric has no getter for the gradient filter that it sets up itself. */
template <typename TMetric>
struct DefaultGradientAccess : TMetric
{
  using TMetric::m_DefaultMovingImageGradientFilter;
};

template <typename TMetric>
std::string
WhyMetricOfSyNNeedsCPU(const TMetric * metric)
{
  bool isKnown = false;
  for (const std::string name : { "ANTSNeighborhoodCorrelation", "MattesMutualInformation", "MeanSquares" })
  {
    isKnown = isKnown || IsInstanceOf(metric, name + "ImageToImageMetricv4") ||
              IsInstanceOf(metric, "Cuda" + name + "ImageToImageMetricv4");
  }
  if (!isKnown)
  {
    return "a metric is not the neighbourhood correlation, Mattes' or mean squares";
  }
  if (metric->GetUseSampledPointSet())
  {
    return "a metric is sampled";
  }
  const auto & own = metric->*&DefaultGradientAccess<TMetric>::m_DefaultMovingImageGradientFilter;
  return metric->GetUseMovingImageGradientFilter() && metric->GetMovingImageGradientFilter() != own.GetPointer()
           ? "a metric's gradient filter has been replaced"
           : WhyMetricNeedsCPU(*metric);
}
} // namespace CudaFeatures::detail

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
void
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::GenerateData()
{
  // An observer's exception may have ended the last update.
  this->ReleaseCore();
  this->AllocateOutputs();
  for (this->m_CurrentLevel = 0; this->m_CurrentLevel < this->m_NumberOfLevels; ++this->m_CurrentLevel)
  {
    this->InitializeRegistrationAtEachLevel(this->m_CurrentLevel);
    this->m_CompositeTransform->RemoveTransform();
    this->StartOptimization();
    this->m_CompositeTransform->AddTransform(this->m_OutputTransform);
  }

  const TOutputTransform * const halves[] = { this->m_FixedToMiddleTransform, this->m_MovingToMiddleTransform };
  typename Field::Pointer        wholes[2];
  for (const int side : { 0, 1 })
  {
    if (m_Core && m_Newest != Newest::Host)
    {
      wholes[side] = this->MakeField();
      const auto pixels = CudaFeatures::detail::TypedImageAccess(*wholes[side]).AllocateForWriting();
      this->GetDriver().Resume([&](const Processor & processor) { m_Core->StoreWhole(processor, side, pixels); });
      continue;
    }
    const auto composer = ComposeDisplacementFieldsImageFilter<Field>::New();
    composer->SetDisplacementField(halves[1 - side]->GetInverseDisplacementField());
    composer->SetWarpingField(halves[side]->GetDisplacementField());
    composer->Update();
    wholes[side] = composer->GetOutput();
  }
  this->ReleaseCore();
  this->m_OutputTransform->SetDisplacementField(wholes[0]);
  this->m_OutputTransform->SetInverseDisplacementField(wholes[1]);
  this->GetTransformOutput()->Set(this->m_OutputTransform);
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
void
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::
  InitializeRegistrationAtEachLevel(SizeValueType level)
{
  m_AwaitsAdaptor = m_Core && this->m_TransformParametersAdaptorsPerLevel[level];
  if (m_Core)
  {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): SyN's own would adapt the fields on the host.
    Superclass::CPUFilterType::Superclass::InitializeRegistrationAtEachLevel(level);
  }
  else
  {
    Superclass::InitializeRegistrationAtEachLevel(level);
  }
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
void
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::
  StartOptimization()
{
  this->GetDriver().Run({ this->GetReasonToRunOnCPU(),
                          [this](const Processor & processor) { this->RunLevelOnGPU(processor); },
                          [this] { this->RunLevelOnCPU(); } });
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
void
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::RunLevelOnGPU(
  const Processor & processor)
{
  using namespace CudaFeatures::detail;
  const auto takeChanges = [&] {
    if (m_Newest == Newest::Host)
    {
      m_Core->Load(processor, this->GetFieldsOnHost());
      m_Newest = Newest::Both;
    }
  };
  const auto domain = this->GetCurrentLevelVirtualDomainImage();
  const auto grid = Field::New();
  grid->CopyInformation(domain);
  grid->SetRegions(domain->GetLargestPossibleRegion());
  if (!m_Core)
  {
    m_Core = std::make_unique<Core>(processor, PlacedGridOf(*grid), this->GetFieldsOnHost());
    m_Newest = Newest::Both;
  }
  takeChanges();
  if (m_AwaitsAdaptor)
  {
    m_Core->Regrid(processor, PlacedGridOf(*grid), BoxOf(grid->GetLargestPossibleRegion()).size);
    m_Newest = Newest::Device;
    m_AwaitsAdaptor = false;
  }
  m_Grid = grid;

  const auto hasIterationsLeft = [this] {
    return this->m_CurrentIteration < this->m_NumberOfIterationsPerLevel[this->m_CurrentLevel] && !this->m_IsConverged;
  };
  if (hasIterationsLeft())
  {
    const auto * ofFixed = this->GetFixedInitialTransform();
    m_Core->BeginLevel(processor,
                       this->GetTerms(),
                       { ofFixed != nullptr ? Describe(*ofFixed).chain : CudaFeatures::TransformChain{},
                         Describe(*this->m_CompositeTransform).chain });
    // ITK's metric has a field as its transform meanwhile, by which the observers of ANTs know that this is SyN.
    if (auto * metric = dynamic_cast<Metric *>(this->m_Metric.GetPointer()))
    {
      metric->SetMovingTransform(Superclass::DisplacementFieldTransformType::New());
    }
  }
  const auto monitor = Function::WindowConvergenceMonitoringFunction<typename Superclass::RealType>::New();
  monitor->SetWindowSize(this->m_ConvergenceWindowSize);
  while (hasIterationsLeft())
  {
    takeChanges();
    this->m_CurrentMetricValue = m_Core->Iterate(processor, this->GetStep());
    m_Newest = Newest::Device;
    ++this->m_CurrentIteration;
    monitor->AddEnergyValue(this->m_CurrentMetricValue);
    this->m_CurrentConvergenceValue = monitor->GetConvergenceValue();
    this->m_IsConverged = this->m_CurrentConvergenceValue < this->m_ConvergenceThreshold;
    this->InvokeEvent(IterationEvent());
  }
  // ITK's count ends one too high.
  ++this->m_CurrentIteration;
  m_Core->EndLevel();
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
void
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::RunLevelOnCPU()
{
  this->ReleaseCore();
  if (std::exchange(m_AwaitsAdaptor, false))
  {
    const auto & adaptor = this->m_TransformParametersAdaptorsPerLevel[this->m_CurrentLevel];
    for (const auto & half : { this->m_MovingToMiddleTransform, this->m_FixedToMiddleTransform })
    {
      adaptor->SetTransform(half);
      adaptor->AdaptTransformParameters();
    }
  }
  Superclass::StartOptimization();
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
auto
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::GetMetrics()
  const -> std::vector<const Metric *>
{
  const auto * several = dynamic_cast<const typename Superclass::MultiMetricType *>(this->m_Metric.GetPointer());
  if (several == nullptr)
  {
    return { dynamic_cast<const Metric *>(this->m_Metric.GetPointer()) };
  }
  std::vector<const Metric *> metrics;
  for (const auto & metric : several->GetMetricQueue())
  {
    metrics.push_back(dynamic_cast<const Metric *>(metric.GetPointer()));
  }
  return metrics;
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
std::string
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::
  GetReasonToRunOnCPU()
{
  using namespace CudaFeatures::detail;
  if (!this->m_DownsampleImagesForMetricDerivatives || this->m_AverageMidPointGradients)
  {
    return "it does not downsample its images, or averages the gradients of the two sides";
  }
  const std::vector<const Metric *> metrics = this->GetMetrics();
  for (std::size_t i = 0; i < metrics.size(); ++i)
  {
    if (const std::string reason = WhyMetricOfSyNNeedsCPU(metrics[i]); !reason.empty())
    {
      return reason;
    }
    if (!IsPlainMask(this->m_FixedImageMasks[i].GetPointer()) || !IsPlainMask(this->m_MovingImageMasks[i].GetPointer()))
    {
      return WhyMaskNeedsCPU;
    }
  }
  const auto * ofFixed = this->GetFixedInitialTransform();
  for (const std::string & refusal :
       { ofFixed != nullptr ? Describe(*ofFixed).refusal : "", Describe(*this->m_CompositeTransform).refusal })
  {
    if (!refusal.empty())
    {
      return refusal;
    }
  }
  return this->AreFieldsOnVirtualGrid() ? "" : "its fields do not lie on a virtual grid that starts at index 0";
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
bool
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::
  AreFieldsOnVirtualGrid()
{
  using Adaptor = DisplacementFieldTransformParametersAdaptor<TOutputTransform>;
  const auto domain = this->GetCurrentLevelVirtualDomainImage();
  const auto liesThere = [&domain](const Field * field) {
    return field->IsSameImageGeometryAs(domain) && domain->GetLargestPossibleRegion().GetIndex() == Index<Dimension>{};
  };
  if (m_AwaitsAdaptor)
  {
    const auto * any = this->m_TransformParametersAdaptorsPerLevel[this->m_CurrentLevel].GetPointer();
    if (!CudaFeatures::detail::IsExactly<Adaptor>(any))
    {
      return false;
    }
    const auto & adaptor = static_cast<const Adaptor &>(*any);
    const auto   grid = Field::New();
    grid->SetRegions(adaptor.GetRequiredSize());
    grid->SetOrigin(adaptor.GetRequiredOrigin());
    grid->SetSpacing(adaptor.GetRequiredSpacing());
    grid->SetDirection(adaptor.GetRequiredDirection());
    return liesThere(grid);
  }
  return m_Core ? liesThere(m_Grid)
                : liesThere(this->m_FixedToMiddleTransform->GetDisplacementField()) &&
                    liesThere(this->m_MovingToMiddleTransform->GetDisplacementField());
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
auto
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::GetTerms() const
  -> std::vector<Core::Term>
{
  using namespace CudaFeatures::detail;
  std::vector<Core::Term> terms;
  for (const Metric * metric : this->GetMetrics())
  {
    const std::size_t i = terms.size();
    terms.push_back({ SimilarityOf(*metric),
                      { MaskedImageOf(*this->m_FixedSmoothImages[i], this->m_FixedImageMasks[i].GetPointer()),
                        MaskedImageOf(*this->m_MovingSmoothImages[i], this->m_MovingImageMasks[i].GetPointer()) },
                      1,
                      metric->GetUseMovingImageGradientFilter() });
  }
  auto * several = dynamic_cast<typename Superclass::MultiMetricType *>(this->m_Metric.GetPointer());
  if (several != nullptr && !several->GetMetricWeights().empty())
  {
    const auto weights = several->GetMetricWeights();
    if (weights.size() != terms.size() || !(weights.sum() > NumericTraits<typename Superclass::RealType>::epsilon()))
    {
      itkExceptionMacro("The metrics need a weight each, with a positive sum, but have " << weights << '.');
    }
    for (std::size_t i = 0; i < terms.size(); ++i)
    {
      terms[i].weight = weights[i] / weights.sum();
    }
  }
  return terms;
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
auto
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::GetStep() const
  -> Core::Step
{
  const auto smoothingOf = [this](double variance) {
    constexpr double                      MaximumError = 0.001;
    CudaFeatures::detail::DiscreteKernels kernels;
    for (unsigned int axis = 0; variance > 0 && axis < Dimension; ++axis)
    {
      kernels.AddGaussian(
        variance, MaximumError, static_cast<unsigned int>(m_Grid->GetLargestPossibleRegion().GetSize(axis)));
    }
    return Core::Smoothing{ kernels.taps, variance < 0.5 ? 1 - 2 * variance : 1 };
  };
  Core::Step step{ this->m_LearningRate,
                   smoothingOf(this->GetGaussianSmoothingVarianceForTheUpdateField()),
                   smoothingOf(this->GetGaussianSmoothingVarianceForTheTotalField()) };
  if (!this->m_OptimizerWeightsAreIdentity && this->m_OptimizerWeights.Size() == Dimension)
  {
    step.weightsOfAxes = CudaFeatures::detail::PerAxis<double>(this->m_OptimizerWeights);
  }
  return step;
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
auto
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::GetFieldsOnHost()
  const -> Core::Fields
{
  const auto pixelsOf = [](const Field * field) {
    return field != nullptr ? CudaFeatures::detail::PlacedVolumeOf(*field).pixels : CudaFeatures::detail::Volume{};
  };
  const auto fieldsOf = [&](const TOutputTransform * half) {
    return std::array{ pixelsOf(half->GetDisplacementField()), pixelsOf(half->GetInverseDisplacementField()) };
  };
  return { fieldsOf(this->m_FixedToMiddleTransform), fieldsOf(this->m_MovingToMiddleTransform) };
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
auto
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::MakeField() const
  -> typename Field::Pointer
{
  auto field = Field::New();
  field->CopyInformation(m_Grid);
  field->SetRegions(m_Grid->GetLargestPossibleRegion());
  return field;
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
void
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::
  UpdateHalfWayTransforms()
{
  if (!m_Core || m_Newest != Newest::Device)
  {
    return;
  }
  typename Field::Pointer images[2][2];
  Core::Fields            fields;
  for (int i = 0; i < 4; ++i)
  {
    images[i / 2][i % 2] = this->MakeField();
    fields[i / 2][i % 2] = CudaFeatures::detail::TypedImageAccess(*images[i / 2][i % 2]).AllocateForWriting();
  }
  this->GetDriver().Resume([&](const Processor & processor) { m_Core->Store(processor, fields); });
  TOutputTransform * const halves[] = { this->m_FixedToMiddleTransform, this->m_MovingToMiddleTransform };
  for (const int side : { 0, 1 })
  {
    // Setting a field clears the inverse.
    halves[side]->SetDisplacementField(images[side][0]);
    halves[side]->SetInverseDisplacementField(images[side][1]);
  }
  m_Newest = Newest::Both;
}

template <typename TFixedImage,
          typename TMovingImage,
          typename TOutputTransform,
          typename TVirtualImage,
          typename TPointSet>
void
CudaSyNImageRegistrationMethod<TFixedImage, TMovingImage, TOutputTransform, TVirtualImage, TPointSet>::ReleaseCore()
{
  if (m_Core)
  {
    m_Core->EndLevel();
    this->UpdateHalfWayTransforms();
    m_Core.reset();
  }
  this->GetDriver().LeaveDevice();
}
} // namespace itk

#endif
