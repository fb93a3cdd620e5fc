// SPDX-License-Identifier: Apache-2.0
#include "factory/DiffusionEntries.h"
#include "itkMinMaxCurvatureFlowFunction.h"
#include "support/CudaImageStandIn.h"
#include "support/Filters.h"
#include "support/Messages.h"
#include "support/Scans.h"

namespace test
{
namespace
{
using Diffusion = itk::CudaGradientAnisotropicDiffusionImageFilter<Float3D, Float3D>;
using CurvatureDiffusion = itk::CudaCurvatureAnisotropicDiffusionImageFilter<Float3D, Float3D>;
using Flow = itk::CudaCurvatureFlowImageFilter<Float3D, Float3D>;

constexpr Tolerance Stable{ 1e-5, 0, 2e-7 };
constexpr Tolerance Chaotic{ 5e-5, 0, 2e-7 };

auto
Iterations(unsigned int count)
{
  return [count](auto & filter) {
    filter.SetNumberOfIterations(count);
    filter.SetTimeStep(0.04);
  };
}

template <typename T>
using GPUDiffusionOfReals = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUDiffusionOfReals, RealImageTypes);

TYPED_TEST(GPUDiffusionOfReals, MatchesITK)
{
  for (const bool wholeTexels : { false, true })
  {
    const auto input = NoiseImage<TypeParam>(SmallSize<TypeParam::ImageDimension>(wholeTexels));
    ExpectMatchesITK<itk::CudaGradientAnisotropicDiffusionImageFilter<TypeParam, TypeParam>>(
      input, Stable, Iterations(4));
    ExpectMatchesITK<itk::CudaCurvatureAnisotropicDiffusionImageFilter<TypeParam, TypeParam>>(
      input, Chaotic, Iterations(5));
    ExpectMatchesITK<itk::CudaCurvatureFlowImageFilter<TypeParam, TypeParam>>(input, Stable, Iterations(3));
  }
}

using GPUDiffusion = GPUTest;

TEST_F(GPUDiffusion, FiftyIterationsOnARealScan)
{
  const auto slice = RealImage<Float2D>();
  ExpectMatchesITK<itk::CudaGradientAnisotropicDiffusionImageFilter<Float2D, Float2D>>(slice, Stable, Iterations(50));
  ExpectMatchesITK<itk::CudaCurvatureFlowImageFilter<Float2D, Float2D>>(slice, Stable, Iterations(50));
  ExpectMatchesITK<itk::CudaCurvatureAnisotropicDiffusionImageFilter<Float2D, Float2D>>(
    slice, { HUGE_VAL, 0, 1e-3 }, Iterations(50));
}

TEST_F(GPUDiffusion, EverySetterAndRegion)
{
  using Short3D = itk::Image<short, 3>;
  const auto input = NoiseImage<Short3D>();
  for (unsigned int i = 0; i < 6; ++i)
  {
    SCOPED_TRACE(i);
    ExpectMatchesITK<itk::CudaGradientAnisotropicDiffusionImageFilter<Short3D, Float3D>>(
      input, Stable, [i](auto & filter) {
        Iterations(i)(filter);
        filter.SetConductanceParameter(i == 1 ? 0 : 0.5 * i);
        filter.SetUseImageSpacing(i != 2);
        filter.SetConductanceScalingUpdateInterval(i == 5 ? 2 : 1);
        if (i == 3)
        {
          filter.SetFixedAverageGradientMagnitude(9000);
        }
        if (i == 4)
        {
          RequestPart(filter);
        }
      });
  }
  // ITK enlarges the flow's requested region at each update, so each filter gets only one.
  const auto noise = NoiseImage<Float3D>();
  const auto flow = NewFilter<Flow>(noise);
  const auto reference = NewReference<Flow>(noise);
  const auto configure = [](auto & filter) {
    Iterations(2)(filter);
    RequestPart(filter);
  };
  configure(*flow);
  configure(*reference);
  reference->Update();
  EXPECT_TRUE(IsClose(SamplesOf(UpdateOnGPU(*flow)), SamplesOf(*reference->GetOutput()), Stable.error));
}

TEST_F(GPUDiffusion, VectorPixels)
{
  using Colours = itk::Image<itk::Vector<float, 3>, 2>;
  using Pairs = itk::Image<itk::Vector<double, 2>, 3>;
  ExpectMatchesITK<itk::CudaVectorGradientAnisotropicDiffusionImageFilter<Colours, Colours>>(
    NoiseImage<Colours>(), Stable, Iterations(20));
  ExpectMatchesITK<itk::CudaVectorGradientAnisotropicDiffusionImageFilter<Pairs, Pairs>>(
    NoiseImage<Pairs>(), { 1e-12 }, Iterations(3));
}

TEST_F(GPUDiffusion, GradientVectorFlow)
{
  using Plane = itk::Image<itk::CovariantVector<float, 2>, 2>;
  using Field = itk::Image<itk::CovariantVector<double, 3>, 3>;
  ExpectMatchesITK<itk::CudaGradientVectorFlowImageFilter<Plane, Plane>>(
    NoiseImage<Plane>(SmallSize<2>(), 0.002), Stable, [](auto & filter) { filter.SetIterationNum(50); });
  const auto field = NoiseImage<Field>(SmallSize<3>(), 0.01);
  ExpectMatchesITK<itk::CudaGradientVectorFlowImageFilter<Field, Field>>(field, { 1e-12 }, [](auto & filter) {
    filter.SetIterationNum(3);
    filter.SetNoiseLevel(500);
  });
  const auto filter = NewFilter<itk::CudaGradientVectorFlowImageFilter<Field, Field>>(field);
  cuda::ResetStatistics();
  UpdateOnGPU(*filter);
  filter->Update();
  EXPECT_EQ(filter->GetTimeStep(), 1.0 / 1600);
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded, SamplesOf(*field).count * sizeof(double));
}

TEST_F(GPUDiffusion, IntensitiesOfAnySizeScaleTheResult)
{
  const auto run = [](double scale) {
    const auto input = EmptyImage<Float3D>(SmallSize<3>());
    FillWithNoise(SamplesOf(*input), 0, scale, 1);
    const auto filter = NewFilter<Diffusion>(input);
    Iterations(3)(*filter);
    const Samples       output = SamplesOf(UpdateOnGPU(*filter));
    std::vector<double> unscaled(output.count);
    for (std::size_t i = 0; i < output.count; ++i)
    {
      unscaled[i] = output[i] / scale;
    }
    return unscaled;
  };
  // ITK's own conductance overflows or vanishes at the ends.
  for (const double scale : { 1e-25, 1e-20, 1e20, 1e25 })
  {
    EXPECT_TRUE(IsClose(SamplesOf(run(scale)), SamplesOf(run(1)), 1e-5)) << scale;
  }
}

TEST_F(GPUDiffusion, OneUploadOneDownloadAndTwoImages)
{
  const auto        input = NoiseImage<Float3D>({ { 101, 90, 80 } });
  const std::size_t bytes = SamplesOf(*input).count * sizeof(float);
  const auto        filter = NewFilter<CurvatureDiffusion>(input);
  Iterations(7)(*filter);
  filter->AddObserver(itk::IterationEvent(), [](const itk::EventObject &) {});
  filter->ObserversReadOutputOff();
  cuda::ReleaseCachedMemory();
  cuda::ResetStatistics();
  UpdateOnGPU(*filter);
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded, bytes);
  EXPECT_EQ(cuda::GetStatistics().bytesDownloaded, bytes + 7 * sizeof(double)) << "with the average of each iteration";
  EXPECT_LE(cuda::GetStatistics().peakDeviceBytes, 2 * bytes + bytes / 100);
}

TEST_F(GPUDiffusion, InPlaceWholeAndInSlabs)
{
  const auto apart = NewFilter<Flow>(NoiseImage<Float3D>());
  Iterations(3)(*apart);
  const Samples expected = SamplesOf(UpdateOnGPU(*apart));
  for (const std::size_t bytes : { cuda::NoMemoryLimit, std::size_t{ 40'000 } })
  {
    const MemoryLimit limit(bytes);
    const auto        input = NoiseImage<Float3D>();
    const float *     buffer = input->GetBufferPointer();
    const auto        filter = NewFilter<Flow>(input);
    Iterations(3)(*filter);
    filter->InPlaceOn();
    EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), expected));
    EXPECT_EQ(filter->GetOutput()->GetBufferPointer(), buffer);
  }
}

/** Has `scenario` drive ITK's filter and ours, and expects them to tell the same story. */
template <typename TFilter = Diffusion, typename TScenario>
void
ExpectSameStory(const TScenario & scenario)
{
  const auto input = NoiseImage<typename TFilter::InputImageType>();
  const auto tell = [&scenario](auto & filter) {
    std::vector<double> story;
    Iterations(4)(filter);
    scenario(filter, story);
    story.push_back(static_cast<double>(filter.GetElapsedIterations()));
    story.push_back(filter.GetOutput()->GetBufferPointer()[5000]);
    return story;
  };
  const auto filter = NewFilter<TFilter>(input);
  const auto ours = tell(*filter);
  EXPECT_TRUE(filter->GetRanOnGPU());
  EXPECT_TRUE(IsClose(SamplesOf(ours), SamplesOf(tell(*NewReference<TFilter>(input))), 1e-5));
}

const auto readsAndChanges = [](auto & filter, std::vector<double> & story) {
  filter.AddObserver(itk::IterationEvent(), [&](const itk::EventObject &) {
    story.push_back(filter.GetOutput()->GetBufferPointer()[3000]);
    story.push_back(100 * filter.GetProgress());
    filter.SetConductanceParameter(filter.GetConductanceParameter() + 1);
    filter.SetNumberOfIterations(filter.GetElapsedIterations() == 2 ? 5 : filter.GetNumberOfIterations());
  });
  filter.Update();
};

TEST_F(GPUDiffusion, ObserversReadTheOutputAndChangeParameters)
{
  ExpectSameStory(readsAndChanges);
  using DeviceImage = CudaImageStandIn<float, 3>;
  ExpectSameStory<itk::CudaGradientAnisotropicDiffusionImageFilter<DeviceImage, DeviceImage>>(readsAndChanges);
  const MemoryLimit limit(60'000);
  ExpectSameStory(readsAndChanges);
}

TEST_F(GPUDiffusion, WhatObserversWriteCounts)
{
  const auto pinsAPixel = [](auto & filter, std::vector<double> & story) {
    filter.AddObserver(itk::IterationEvent(), [&](const itk::EventObject &) {
      float * pixels = filter.GetOutput()->GetBufferPointer();
      story.push_back(pixels[5001]);
      pixels[5000] = pixels[5001] + 300;
    });
    filter.Update();
  };
  ExpectSameStory(pinsAPixel);
  ExpectSameStory<Flow>(pinsAPixel);
  using DeviceImage = CudaImageStandIn<float, 3>;
  ExpectSameStory<itk::CudaGradientAnisotropicDiffusionImageFilter<DeviceImage, DeviceImage>>(pinsAPixel);
  const MemoryLimit limit(60'000);
  ExpectSameStory(pinsAPixel);
}

TEST_F(GPUDiffusion, HaltsAbortsAndResumesAsITKDoes)
{
  ExpectSameStory([](auto & filter, std::vector<double> &) {
    filter.SetMaximumRMSError(0.1);
    filter.Update();
  });
  ExpectSameStory([](auto & filter, std::vector<double> & story) {
    filter.ManualReinitializationOn();
    filter.SetConductanceScalingUpdateInterval(3);
    filter.Update();
    story.push_back(filter.GetOutput()->GetBufferPointer()[3000]);
    filter.SetNumberOfIterations(7);
    filter.Update();
  });
  ExpectSameStory([](auto & filter, std::vector<double> & story) {
    const auto tag = filter.AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
      filter.SetAbortGenerateData(filter.GetElapsedIterations() == 1);
    });
    EXPECT_THROW(filter.Update(), itk::ProcessAborted);
    story.push_back(static_cast<double>(filter.GetElapsedIterations()));
    story.push_back(filter.GetOutput()->GetBufferPointer()[3000]);
    filter.RemoveObserver(tag);
    filter.Update();
  });
}

TEST_F(GPUDiffusion, AReplacedFunctionRunsOnTheCPU)
{
  const auto replace = [](auto & filter) {
    const auto function = itk::MinMaxCurvatureFlowFunction<Float3D>::New();
    function->SetStencilRadius(1);
    filter.SetDifferenceFunction(function);
  };
  const auto filter = NewFilter<Flow>(NoiseImage<Float3D>());
  replace(*filter);
  EXPECT_TRUE(Throws("has been replaced", [&] { filter->Update(); }));
  ExpectSameStory<Flow>([&replace](auto & each, std::vector<double> &) {
    each.AddObserver(itk::IterationEvent(), [&](const itk::EventObject &) { replace(each); });
    each.Update();
  });
}

TEST_F(GPUDiffusion, BadParametersGetITKsWarningOrAnError)
{
  const Messages messages;
  const auto     filter = NewFilter<CurvatureDiffusion>(NoiseImage<Float3D>());
  filter->SetTimeStep(0.2);
  UpdateOnGPU(*filter);
  EXPECT_EQ(messages.Count("unstable time step"), 1);
  EXPECT_EQ(messages.Count("may introduce instability"), 1);
  filter->SetConductanceScalingUpdateInterval(0);
  EXPECT_TRUE(Throws("at least 1", [&] { filter->Update(); }));
}
} // namespace
} // namespace test
