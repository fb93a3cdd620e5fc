// SPDX-License-Identifier: Apache-2.0
#include "factory/MeasureEntries.h"
#include "support/Filters.h"
#include "support/Tensors.h"

namespace test
{
namespace
{
using Hessians = TensorImage<double, 3>;
using Objectness = itk::CudaHessianToObjectnessMeasureImageFilter<Hessians, Float3D>;
using Vesselness = itk::CudaHessian3DToVesselnessMeasureImageFilter<float>;
template <typename TInput>
using MultiScale = itk::CudaMultiScaleHessianBasedMeasureImageFilter<TInput, Hessians, Float3D>;

template <typename T>
using GPUTensorsOfReals = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUTensorsOfReals, RealImageTypes);

TYPED_TEST(GPUTensorsOfReals, EigenvaluesInEveryOrder)
{
  constexpr unsigned int Dimension = TypeParam::ImageDimension;
  using Tensors = TensorImage<typename TypeParam::PixelType, Dimension>;
  using Filter = itk::CudaSymmetricEigenAnalysisImageFilter<
    Tensors,
    Rebind<TypeParam, itk::FixedArray<typename TypeParam::PixelType, Dimension>>>;
  for (const auto order : { itk::EigenValueOrderEnum::OrderByValue,
                            itk::EigenValueOrderEnum::OrderByMagnitude,
                            itk::EigenValueOrderEnum::DoNotOrder })
  {
    ExpectMatchesITK<Filter>(NoiseImage<Tensors>(),
                             DifferenceTolerance<typename TypeParam::PixelType>,
                             [order](auto & filter) { filter.OrderEigenValuesBy(order); });
  }
  const auto hard = HardTensors<Dimension>();
  const auto filter =
    NewFilter<itk::CudaSymmetricEigenAnalysisImageFilter<TensorImage<double, Dimension>,
                                                         Rebind<TypeParam, itk::FixedArray<double, Dimension>>>>(hard);
  EXPECT_LE(EigenvalueError(*hard, SamplesOf(UpdateOnGPU(*filter))), 1e-14);
}

TYPED_TEST(GPUTensorsOfReals, ObjectnessOfEveryDimension)
{
  using Tensors = TensorImage<typename TypeParam::PixelType, TypeParam::ImageDimension>;
  const auto tensors = NoiseImage<Tensors>(SmallSize<TypeParam::ImageDimension>(), 0.01);
  for (unsigned int i = 0; i < 2 * TypeParam::ImageDimension; ++i)
  {
    ExpectMatchesITK<itk::CudaHessianToObjectnessMeasureImageFilter<Tensors, TypeParam>>(
      tensors, MeasureTolerance, [i](auto & filter) {
        filter.SetObjectDimension(i / 2);
        filter.SetBrightObject(i % 2 == 0);
        filter.SetScaleObjectnessMeasure(i % 3 == 0);
        filter.SetAlpha(0.4);
        filter.SetBeta(0.7);
        filter.SetGamma(8);
        RequestPart(filter);
      });
  }
}

/** A bright tube with a Gaussian profile, along no axis. */
template <typename TImage>
typename TImage::Pointer
Tube(double radius)
{
  auto       image = EmptyImage<TImage>({ { 61, 40, 32 } });
  const auto center = image->template TransformIndexToPhysicalPoint<double>(CenterOf(*image));
  Paint(*image, [&](const auto & p) {
    return std::round(
      1000 * std::exp(-(std::pow(p[0] - center[0], 2) + std::pow(p[1] - center[1], 2)) / (2 * radius * radius)));
  });
  return image;
}

template <typename TFilter>
void
SetScales(TFilter & filter, typename TFilter::HessianToMeasureFilterType * measure, unsigned int steps = 5)
{
  filter.SetHessianToMeasureFilter(measure);
  filter.SetSigmaMinimum(1);
  filter.SetSigmaMaximum(5);
  filter.SetNumberOfSigmaSteps(steps);
  filter.GenerateScalesOutputOn();
}

template <typename T>
using GPUTube = TypedGPUTest<T>;
using TubeTypes = ::testing::Types<itk::Image<short, 3>, Float3D, itk::Image<double, 3>>;
TYPED_TEST_SUITE(GPUTube, TubeTypes);

TYPED_TEST(GPUTube, BestScaleFollowsTheRadius)
{
  for (const double radius : { 2.0, 3.0, 4.0 })
  {
    const auto tube = Tube<TypeParam>(radius);
    const auto filter = NewFilter<MultiScale<TypeParam>>(tube);
    SetScales(*filter, Objectness::New());
    filter->SetSigmaStepMethodToEquispaced();
    EXPECT_GT(UpdateOnGPU(*filter).GetPixel(CenterOf(*tube)), 100);
    EXPECT_EQ(filter->GetScalesOutput()->GetPixel(CenterOf(*tube)), radius);
  }
  ExpectMatchesITK<MultiScale<TypeParam>>(Tube<TypeParam>(3), MeasureTolerance, [](auto & filter) {
    SetScales(filter, Vesselness::CPUFilterType::New(), 3);
    filter.GenerateScalesOutputOff();
  });
}

using GPUMeasures = GPUTest;

TEST_F(GPUMeasures, Vesselness)
{
  ExpectMatchesITK<Vesselness>(NoiseImage<Hessians>(), MeasureTolerance, [](auto & filter) {
    filter.SetAlpha1(0.7);
    filter.SetAlpha2(1.5);
  });
}

/** The share of pixels that differ by more than the tolerance, as some do at a measure's discontinuities. */
double
ShareBeyondTolerance(const Samples & actual, const Samples & expected)
{
  double largest = 0;
  double beyond = 0;
  for (std::size_t i = 0; i < expected.count; ++i)
  {
    largest = std::max(largest, std::abs(expected[i]));
  }
  for (std::size_t i = 0; i < expected.count; ++i)
  {
    beyond += std::abs(actual[i] - expected[i]) <= MeasureTolerance.error * largest ? 0 : 1;
  }
  return beyond / static_cast<double>(expected.count);
}

template <typename TFilter, typename TMeasure>
void
ExpectAllOutputsMatch(bool nonNegative)
{
  const auto input = NoiseImage<typename TFilter::InputImageType>();
  const auto filter = NewFilter<TFilter>(input);
  const auto reference = NewReference<TFilter>(input);
  for (typename TFilter::CPUFilterType * each :
       { static_cast<typename TFilter::CPUFilterType *>(filter), reference.GetPointer() })
  {
    SetScales(*each, TMeasure::New(), 3);
    each->GenerateHessianOutputOn();
    each->SetNonNegativeHessianBasedMeasure(nonNegative);
  }
  reference->Update();
  EXPECT_LE(ShareBeyondTolerance(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(*reference->GetOutput())), 1e-4);
  // A measure that is all but zero can win at one scale or at none.
  EXPECT_LE(ShareBeyondTolerance(SamplesOf(*filter->GetScalesOutput()), SamplesOf(*reference->GetScalesOutput())),
            1e-3);
  EXPECT_LE(ShareBeyondTolerance(SamplesOf(*filter->GetHessianOutput()), SamplesOf(*reference->GetHessianOutput())),
            1e-3);
  ExpectSameInSlabs(*filter, 0, [&filter] { return SamplesOf(*filter->GetHessianOutput()); });
}

TEST_F(GPUMeasures, ScalesAndHessianOutputsMatchITK)
{
  using Double2D = itk::Image<double, 2>;
  using Hessians2D = TensorImage<double, 2>;
  ExpectAllOutputsMatch<MultiScale<Float3D>, Objectness::CPUFilterType>(true);
  ExpectAllOutputsMatch<itk::CudaMultiScaleHessianBasedMeasureImageFilter<Double2D, Hessians2D>,
                        itk::HessianToObjectnessMeasureImageFilter<Hessians2D, Double2D>>(false);
}

TEST_F(GPUMeasures, ConstantImageGivesZeros)
{
  const auto input = EmptyImage<Float3D>(SmallSize<3>());
  input->FillBuffer(1234.5F);
  const auto filter = NewFilter<MultiScale<Float3D>>(input);
  SetScales(*filter, Objectness::New());
  const std::vector<float> zeros(SamplesOf(*input).count);
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(zeros)));
  EXPECT_TRUE(IsIdentical(SamplesOf(*filter->GetScalesOutput()), SamplesOf(zeros)));
}

TEST_F(GPUMeasures, OneUploadOneDownloadAndMemoryThatDoesNotGrow)
{
  const auto input = NoiseImage<Float3D>();
  const auto filter = NewFilter<MultiScale<Float3D>>(input);
  const auto statisticsWith = [&filter](unsigned int steps) {
    SetScales(*filter, Vesselness::New(), steps);
    filter->GenerateScalesOutputOff();
    cuda::ReleaseCachedMemory();
    cuda::ResetStatistics();
    UpdateOnGPU(*filter);
    return cuda::GetStatistics();
  };
  const cuda::Statistics many = statisticsWith(12);
  EXPECT_EQ(many.bytesUploaded, SamplesOf(*input).count * sizeof(float));
  EXPECT_EQ(many.bytesDownloaded, many.bytesUploaded);
  EXPECT_EQ(many.peakDeviceBytes, statisticsWith(2).peakDeviceBytes);
}

TEST_F(GPUMeasures, AbortsBetweenScales)
{
  const auto filter = NewFilter<MultiScale<Float3D>>(NoiseImage<Float3D>());
  EXPECT_TRUE(Throws("is not set", [&] { filter->Update(); }));
  SetScales(*filter, Objectness::New(), 10);
  filter->AddObserver(itk::ProgressEvent(), [&filter](const itk::EventObject &) {
    filter->SetAbortGenerateData(filter->GetProgress() > 0.25F);
  });
  EXPECT_THROW(filter->Update(), itk::ProcessAborted);
  EXPECT_LT(filter->GetProgress(), 0.5F);
}

class OwnMeasure : public Objectness::CPUFilterType
{
public:
  using Pointer = itk::SmartPointer<OwnMeasure>;
  itkFactorylessNewMacro(OwnMeasure);

protected:
  void
  AfterThreadedGenerateData() override
  {
    this->GetOutput()->FillBuffer(42);
  }
};

TEST_F(GPUMeasures, AnyOtherMeasureIsRunByITK)
{
  const auto input = NoiseImage<Float3D>({ { 8, 8, 8 } });
  const auto filter = NewFilter<MultiScale<Float3D>>(input);
  SetScales(*filter, OwnMeasure::New());
  EXPECT_TRUE(Throws("neither objectness nor vesselness", [&] { filter->Update(); }));
  cuda::SetRequireGPU(false);
  filter->Update();
  EXPECT_FALSE(filter->GetRanOnGPU());
  EXPECT_EQ(filter->GetOutput()->GetPixel(CenterOf(*input)), 42);
}
} // namespace
} // namespace test
