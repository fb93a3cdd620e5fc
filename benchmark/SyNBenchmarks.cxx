// SPDX-License-Identifier: Apache-2.0
#include "../examples/RegisterWithSyN/Registration.h"
#include "Pipeline.h"
#include "Report.h"
#include "itkCudaImageFeaturesFactory.h"

#include <chrono>

// The two steps that a registration repeats, on a head and a deformed copy, with the waits that ITK's loops need.
namespace bench
{
namespace
{
using example::Volume;

/** The head between 0 and 1, with its rows moved along x by up to `bend` voxels. */
Volume::Pointer
BentHead(double bend)
{
  const auto head = Head();
  auto       bent = Volume::New();
  bent->CopyInformation(head);
  bent->SetRegions(head->GetBufferedRegion());
  bent->Allocate();
  const auto last = static_cast<itk::IndexValueType>(head->GetBufferedRegion().GetSize(0)) - 1;
  for (itk::ImageRegionIteratorWithIndex<Volume> it(bent, bent->GetBufferedRegion()); !it.IsAtEnd(); ++it)
  {
    auto index = it.GetIndex();
    index[0] =
      std::clamp(index[0] + std::lround(bend * std::sin(static_cast<double>(index[1] + index[2]) / 20)), 0L, last);
    // A real scan's air is not empty, and so costs as much as the head.
    it.Set(static_cast<float>(head->GetPixel(index)) / 255 + 0.002F * static_cast<float>(std::rand() % 8));
  }
  return bent;
}

/** Gives the mean time of the iterations at the full size. */
Timed
PrepareSyN()
{
  return [fixed = BentHead(0), moving = BentHead(3)](std::string &) {
    itk::CudaImageFeaturesFactory::RegisterOneFactory();
    const auto                                         syn = example::MakeSyN(fixed, moving, example::Affine::New());
    std::vector<std::chrono::steady_clock::time_point> ends;
    syn->AddObserver(itk::IterationEvent(), [&](const itk::EventObject &) {
      if (syn->GetCurrentLevel() + 1 == example::Levels && syn->GetCurrentIteration() > 0)
      {
        ends.push_back(std::chrono::steady_clock::now());
      }
    });
    syn->Update();
    itk::CudaImageFeaturesFactory::UnRegisterOneFactory();
    return std::chrono::duration<double>(ends.back() - ends.front()).count() / static_cast<double>(ends.size() - 1);
  };
}

Timed
PrepareMattes(bool findsDerivative)
{
  using Metric = itk::MattesMutualInformationImageToImageMetricv4<Volume, Volume>;
  itk::CudaImageFeaturesFactory::RegisterOneFactory();
  const auto metric = Metric::New();
  itk::CudaImageFeaturesFactory::UnRegisterOneFactory();
  const auto fixed = BentHead(0);
  const auto points = Metric::VirtualPointSetType::New();
  for (itk::SizeValueType i = 0; i < fixed->GetBufferedRegion().GetNumberOfPixels() / 4; ++i)
  {
    auto point =
      fixed->TransformIndexToPhysicalPoint<float>(fixed->ComputeIndex(static_cast<itk::OffsetValueType>(4 * i)));
    std::for_each(
      point.begin(), point.end(), [](float & x) { x += 0.001F * static_cast<float>(std::rand() % 1000 - 500); });
    points->SetPoint(i, point);
  }
  const auto affine = example::Affine::New();
  metric->SetFixedImage(fixed);
  metric->SetMovingImage(BentHead(3));
  metric->SetMovingTransform(affine);
  metric->SetNumberOfHistogramBins(32);
  metric->UseMovingImageGradientFilterOff();
  metric->SetVirtualSampledPointSet(points);
  metric->UseSampledPointSetOn();
  metric->UseVirtualSampledPointSetOn();
  metric->Initialize();
  static_cast<void>(metric->GetValue());
  return [=](std::string &) {
    affine->Rotate(0, 1, 0.002);
    itk::Array<double> derivative;
    double             value = 0;
    return Seconds(
      [&] { findsDerivative ? metric->GetValueAndDerivative(value, derivative) : void(metric->GetValue()); });
  };
}
} // namespace

void
AddSyNBenchmarks()
{
  constexpr auto Milliseconds = Target::Kind::Milliseconds;
  Add(
    "registration/SyN, an iteration with correlation of radius 2, 181x217x181", 3, PrepareSyN, { { Milliseconds, 4 } });
  Add("registration/Mattes' value, a quarter of 181x217x181", 31, [] { return PrepareMattes(false); });
  Add("registration/Mattes' value and derivative, a quarter of 181x217x181",
      31,
      [] { return PrepareMattes(true); },
      { { Milliseconds, 0.5 } });
}
} // namespace bench
