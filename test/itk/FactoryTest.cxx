// SPDX-License-Identifier: Apache-2.0
#include "itkCudaGradientImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaImageFeaturesFactory.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkGradientRecursiveGaussianImageFilter.h"
#include "itkHessianRecursiveGaussianImageFilter.h"
#include "itkVectorGradientMagnitudeImageFilter.h"
#include "support/Filters.h"
#include "support/Messages.h"
#include "support/Pipelines.h"
#include "support/Scans.h"

namespace test
{
namespace
{
using Factory = itk::CudaImageFeaturesFactory;

struct Registration
{
  Registration() = default;
  ~Registration() { Factory::UnRegisterOneFactory(); }
  ITK_DISALLOW_COPY_AND_MOVE(Registration);
  Factory * factory = Factory::RegisterOneFactory();
};

template <typename TFilter>
bool
IsOverridden()
{
  return std::string(TFilter::New()->GetNameOfClass()).rfind("Cuda", 0) == 0;
}

template <typename T>
using FactoryOfEveryType = ::testing::Test;
TYPED_TEST_SUITE(FactoryOfEveryType, ImageTypes);

TYPED_TEST(FactoryOfEveryType, OverridesUntilUnregistered)
{
  EXPECT_FALSE(IsOverridden<itk::GradientImageFilter<TypeParam>>());
  {
    const Registration registration;
    EXPECT_EQ(Factory::RegisterOneFactory(), registration.factory);
    EXPECT_TRUE(IsOverridden<itk::GradientImageFilter<TypeParam>>());
  }
  EXPECT_FALSE(IsOverridden<itk::GradientImageFilter<TypeParam>>());
}

TEST(Factory, HoldsOnlyFiltersThatGiveITKsResultAndTakesMore)
{
  const Registration registration;
  EXPECT_TRUE(IsOverridden<itk::HessianRecursiveGaussianImageFilter<Float3D>>());
  EXPECT_TRUE((IsOverridden<itk::VectorGradientMagnitudeImageFilter<itk::Image<itk::Vector<float, 2>, 2>>>()));
  EXPECT_FALSE((IsOverridden<itk::VectorGradientMagnitudeImageFilter<itk::Image<itk::Vector<float, 3>, 3>>>()));
  using Unusual = itk::CudaGradientMagnitudeImageFilter<Float2D, itk::Image<double, 2>>;
  EXPECT_FALSE(IsOverridden<Unusual::CPUFilterType>());
  registration.factory->Override<Unusual>();
  EXPECT_TRUE(IsOverridden<Unusual::CPUFilterType>());
}

TEST(Factory, HasWhatTheLevelSetsAskFor)
{
  const Registration registration;
  using Advection = itk::Image<itk::FixedArray<float, 3>, 3>;
  EXPECT_TRUE((IsOverridden<itk::GradientRecursiveGaussianImageFilter<Float3D, Advection>>()));
}

struct Trace
{
  Trace() { cuda::SetTrace(true); }
  ~Trace() { cuda::SetTrace(false); }
  ITK_DISALLOW_COPY_AND_MOVE(Trace);
  Messages messages;
};

TEST(Factory, TraceNamesAMissingOverrideOnce)
{
  const Registration registration;
  const Trace        trace;
  for (int i = 0; i < 2; ++i)
  {
    itk::GradientMagnitudeImageFilter<pipelines::Shorts, pipelines::Shorts>::New();
    itk::CastImageFilter<itk::Image<long, 3>, Float3D>::New();
    itk::CastImageFilter<itk::Image<float, 4>, itk::Image<float, 4>>::New();
    itk::SmoothingRecursiveGaussianImageFilter<pipelines::Shorts>::New();
  }
  EXPECT_EQ(trace.messages.Count(), 1) << ::testing::PrintToString(trace.messages.All());
  EXPECT_EQ(trace.messages.Count(
              "->Override<itk::CudaGradientMagnitudeImageFilter<itk::Image<short, 3>, itk::Image<short, 3>>>();"),
            1);
}

TEST(Factory, LeavesACastBetweenHostImagesOnTheCPUEvenIfAGPUIsRequired)
{
  const Registration registration;
  const Trace        trace;
  const bool         wasRequired = cuda::GetRequireGPU();
  cuda::SetRequireGPU(true);
  EXPECT_NO_THROW(
    (NewFilter<itk::CastImageFilter<pipelines::Shorts, Float3D>>(NoiseImage<pipelines::Shorts>())->Update()));
  cuda::SetRequireGPU(wasRequired);
  EXPECT_EQ(trace.messages.Count(), 1);
  EXPECT_EQ(trace.messages.Count("itk::CudaCastImageFilter<itk::Image<short, 3>, itk::Image<float, 3>> ran on the CPU"),
            1);
  EXPECT_EQ(trace.messages.Count("0 bytes up and 0 down, because its images are on the host"), 1);
}

using GPUFactory = GPUTest;

/** Runs a program in plain ITK, then with the factory, and then with release flags too. */
template <typename TProgram>
void
ExpectWholePipeline(const TProgram & program, int stages, Tolerance tolerance)
{
  const auto         scan = RealImage<pipelines::Shorts>();
  const auto         expected = program(scan);
  const Registration registration;
  const auto         throughHost = program(scan);
  EXPECT_TRUE(IsClose(SamplesOf(*throughHost), SamplesOf(*expected), tolerance.error, tolerance.share));

  const Trace trace;
  cuda::ResetStatistics();
  const std::size_t pixels = SamplesOf(*scan).count;
  itk::DataObject::GlobalReleaseDataFlagOn();
  const auto chained = program(scan);
  itk::DataObject::GlobalReleaseDataFlagOff();
  EXPECT_TRUE(IsIdentical(SamplesOf(*chained), SamplesOf(*throughHost)));
  EXPECT_EQ(trace.messages.Count(" ran on the GPU"), stages);
  EXPECT_EQ(trace.messages.Count(), stages) << ::testing::PrintToString(trace.messages.All());
  // In whole images: halos and the results of reductions add a little.
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded / (pixels * sizeof(short)), 1U);
  EXPECT_EQ(cuda::GetStatistics().bytesDownloaded / pixels, cuda::SizeOf(SamplesOf(*chained).type));
}

TEST_F(GPUFactory, EdgePotentialPipeline)
{
  ExpectWholePipeline(pipelines::EdgePotential, 4, { 1e-4 });
}
TEST_F(GPUFactory, RidgesPipeline)
{
  ExpectWholePipeline(pipelines::Ridges, 4, { 0 });
}
TEST_F(GPUFactory, VesselsPipeline)
{
  ExpectWholePipeline(pipelines::Vessels, 5, { 0, 1e-5 });
}
TEST_F(GPUFactory, DisplayPipeline)
{
  ExpectWholePipeline(pipelines::Display, 3, { 0 });
}

template <typename TComposite>
void
ExpectCompositeUsesTheGPU(double tolerance)
{
  const auto input = NoiseImage<Float3D>();
  const auto reference = NewFilter<TComposite>(input);
  reference->Update();
  const Registration registration;
  cuda::ResetStatistics();
  const auto composite = NewFilter<TComposite>(input);
  composite->Update();
  EXPECT_GT(cuda::GetStatistics().bytesUploaded, 0U);
  EXPECT_TRUE(IsClose(SamplesOf(*composite->GetOutput()), SamplesOf(*reference->GetOutput()), tolerance));
}

TEST_F(GPUFactory, ReachesInsideITKsComposites)
{
  ExpectCompositeUsesTheGPU<itk::UnsharpMaskImageFilter<Float3D, itk::Image<double, 3>>>(1e-5);
  // Not an entry itself, but its passes are.
  ExpectCompositeUsesTheGPU<itk::SmoothingRecursiveGaussianImageFilter<Float3D, itk::Image<double, 3>>>(1e-5);
  ExpectCompositeUsesTheGPU<
    itk::HessianRecursiveGaussianImageFilter<Float3D, itk::Image<itk::SymmetricSecondRankTensor<float, 3>, 3>>>(1e-5);
}

TEST_F(GPUFactory, GPUEnabledOffCoversInnerFilters)
{
  const Registration registration;
  const auto         filter = NewFilter<itk::CudaSmoothingRecursiveGaussianImageFilter<Float3D>>(NoiseImage<Float3D>());
  filter->GPUEnabledOff();
  cuda::ResetStatistics();
  filter->Update();
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded, 0U);
}
} // namespace
} // namespace test
