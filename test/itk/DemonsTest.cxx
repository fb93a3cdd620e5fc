// SPDX-License-Identifier: Apache-2.0
#include "factory/FiniteDifferenceEntries.h"
#include "factory/RegistrationEntries.h"
#include "itkImageFileReader.h"
#include "itkNiftiImageIO.h"
#include "support/Fields.h"

namespace test
{
namespace
{
using Short2D = itk::Image<std::int16_t, 2>;
using Demons3D = itk::CudaDemonsRegistrationFilter<Float3D, Float3D, Field<3>>;
using Demons2D = itk::CudaDemonsRegistrationFilter<Short2D, Float2D, Field<2>>;
using Diffeomorphic3D = itk::CudaDiffeomorphicDemonsRegistrationFilter<Float3D, Float3D, Field<3>>;
using Symmetric2D = itk::CudaFastSymmetricForcesDemonsRegistrationFilter<Float2D, Short2D, Field<2, double>>;
using Warp3D = itk::CudaWarpImageFilter<Float3D, Float3D, Field<3>>;
using Jacobian3D = itk::CudaDisplacementFieldJacobianDeterminantFilter<Field<3>>;
using Gradient = itk::ESMDemonsRegistrationFunctionEnums::Gradient;
using GPUDemons = GPUTest;

/** A filter and ITK's own, on the same images. */
template <typename TFilter>
struct Pair
{
  using FixedImage = typename TFilter::FixedImageType;
  using MovingImage = typename TFilter::MovingImageType;
  using FieldType = typename TFilter::DisplacementFieldType;

  explicit Pair(const typename FixedImage::Pointer &  fixedImage = PatternImage<FixedImage>(0),
                const typename MovingImage::Pointer & movingImage = PatternImage<MovingImage>(1.5))
    : fixed(fixedImage)
    , moving(movingImage)
  {
    Set([this](auto & filter) {
      filter.SetFixedImage(fixed);
      filter.SetMovingImage(moving);
    });
  }

  template <typename TConfigure>
  Pair &
  Set(const TConfigure & configure)
  {
    configure(*reference);
    configure(static_cast<typename TFilter::CPUFilterType &>(*ours));
    return *this;
  }

  /** This also keeps points off the whole and half pixels, where the rounding of ITK's doubles decides. */
  Pair &
  StartFromWaves()
  {
    const auto initial = WavyField<FieldType>(*fixed, 0.8);
    return Set([&initial](auto & filter) { filter.SetInitialDisplacementField(initial); });
  }

  void
  ExpectSame()
  {
    reference->Update();
    EXPECT_TRUE(IsCloseField(UpdateOnGPU(*ours), *reference->GetOutput()));
    EXPECT_EQ(ours->GetElapsedIterations(), reference->GetElapsedIterations());
    EXPECT_NEAR(ours->GetMetric(), reference->GetMetric(), 1e-4 * reference->GetMetric());
    EXPECT_NEAR(ours->GetRMSChange(), reference->GetRMSChange(), 1e-4 * reference->GetRMSChange());
  }

  typename FixedImage::Pointer             fixed;
  typename MovingImage::Pointer            moving;
  typename TFilter::Pointer                ours = New<TFilter>();
  typename TFilter::CPUFilterType::Pointer reference = NewReference<TFilter>(nullptr);
};

void
UseNearestNeighbors(Demons3D::CPUFilterType & filter)
{
  dynamic_cast<Demons3D::DemonsRegistrationFunctionType &>(*filter.GetDifferenceFunction())
    .SetMovingImageInterpolator(itk::NearestNeighborInterpolateImageFunction<Float3D>::New());
}

template <typename TFilter>
using GPUEveryDemons = TypedGPUTest<TFilter>;
using Filters = ::testing::Types<Demons3D, Demons2D, Diffeomorphic3D, Symmetric2D>;
TYPED_TEST_SUITE(GPUEveryDemons, Filters);

TYPED_TEST(GPUEveryDemons, MatchesITKFromAnInitialField)
{
  Pair<TypeParam>().StartFromWaves().ExpectSame();
}

TYPED_TEST(GPUEveryDemons, MatchesITKWithEachSmoothing)
{
  for (const double sigma : { 0.5, 1.8, 3.0 })
  {
    SCOPED_TRACE(sigma);
    Pair<TypeParam>()
      .StartFromWaves()
      .Set([sigma](auto & filter) {
        auto sigmas = filter.GetStandardDeviations();
        sigmas[1] = sigma;
        filter.SetUpdateFieldStandardDeviations(sigmas);
        filter.SmoothUpdateFieldOn();
        filter.SetStandardDeviations(sigma);
        filter.SetNumberOfIterations(3);
      })
      .ExpectSame();
  }
  Pair<TypeParam>()
    .StartFromWaves()
    .Set([](auto & filter) {
      filter.SmoothDisplacementFieldOff();
      filter.SetIntensityDifferenceThreshold(2.5);
      filter.SetNumberOfIterations(2);
    })
    .ExpectSame();
}

TYPED_TEST(GPUEveryDemons, HaltsAndResumesAsITKDoes)
{
  Pair<TypeParam> converging;
  converging.StartFromWaves().ExpectSame();
  const double lastChange = converging.reference->GetRMSChange();
  converging.Set([lastChange](auto & filter) { filter.SetMaximumRMSError(1.2 * lastChange); }).ExpectSame();
  EXPECT_LT(converging.ours->GetElapsedIterations(), 10U);

  Pair<TypeParam> stopped;
  stopped.StartFromWaves()
    .Set([](auto & filter) {
      filter.AddObserver(itk::IterationEvent(), [&filter](const auto &) { filter.StopRegistration(); });
    })
    .ExpectSame();
  EXPECT_EQ(stopped.ours->GetElapsedIterations(), 1U);

  Pair<TypeParam> resumed;
  resumed.StartFromWaves().ours->ManualReinitializationOn();
  resumed.ours->SetNumberOfIterations(3);
  UpdateOnGPU(*resumed.ours);
  resumed.ours->SetNumberOfIterations(10);
  resumed.ExpectSame();
}

TYPED_TEST(GPUEveryDemons, SurvivesAFieldThatPointsFarAwayOrNowhere)
{
  Pair<TypeParam> pair;
  const auto      initial = WavyField<typename TypeParam::DisplacementFieldType>(*pair.fixed, 1);
  Spoil(*initial);
  pair.ours->SetInitialDisplacementField(initial);
  pair.ours->SmoothDisplacementFieldOff();
  pair.ours->SetNumberOfIterations(1);
  EXPECT_FALSE(std::isfinite(SamplesOf(UpdateOnGPU(*pair.ours))[0]));
  const double metric = pair.ours->GetMetric();
  EXPECT_LT(metric, 200 * 200);
  // Smoothing spreads NaN to every pixel, and then no iteration has anything to measure.
  pair.ours->SmoothDisplacementFieldOn();
  pair.ours->SetNumberOfIterations(20);
  EXPECT_TRUE(std::isnan(SamplesOf(UpdateOnGPU(*pair.ours))[1]));
  EXPECT_LT(pair.ours->GetMetric(), 200 * 200);
}

TEST_F(GPUDemons, MatchesITKFromZero)
{
  Pair<Demons3D>().ExpectSame();
  Pair<Demons2D>().ExpectSame();
  Pair<Diffeomorphic3D>().ExpectSame();
}

TEST_F(GPUDemons, MatchesITKWithAMovingImageOnAnotherGrid)
{
  for (const bool movingGradient : { false, true })
  {
    SCOPED_TRACE(movingGradient);
    Pair<Demons3D> pair(PatternImage<Float3D>(0), PatternImage<Float3D>(1.5, { { 33, 31, 20 } }));
    MoveOffGrid(*pair.moving);
    pair.Set([movingGradient](auto & filter) { filter.SetUseMovingImageGradient(movingGradient); }).ExpectSame();
  }
}

TEST_F(GPUDemons, MatchesITKInAPartOfTheImage)
{
  Pair<Demons3D> pair;
  pair.StartFromWaves().Set([](auto & filter) {
    RequestPart(filter);
    // ITK's smoothing throws on a part.
    filter.SmoothDisplacementFieldOff();
    filter.SetNumberOfIterations(2);
  });
  pair.ExpectSame();
}

TEST_F(GPUDemons, RunsInPlace)
{
  Pair<Diffeomorphic3D> pair;
  pair.StartFromWaves().reference->Update();
  const auto * initial = pair.ours->GetInput()->GetBufferPointer();
  pair.ours->InPlaceOn();
  EXPECT_TRUE(IsCloseField(UpdateOnGPU(*pair.ours), *pair.reference->GetOutput()));
  EXPECT_EQ(pair.ours->GetOutput()->GetBufferPointer(), initial);
}

TEST_F(GPUDemons, MatchesITKWithEachGradient)
{
  for (const Gradient gradient : { Gradient::Fixed, Gradient::WarpedMoving, Gradient::MappedMoving })
  {
    SCOPED_TRACE(gradient);
    const auto configure = [gradient](auto & filter) { filter.SetUseGradientType(gradient); };
    Pair<Diffeomorphic3D>().StartFromWaves().Set(configure).ExpectSame();
    Pair<Symmetric2D>().StartFromWaves().Set(configure).ExpectSame();
  }
}

TEST_F(GPUDemons, MatchesITKWithEachExponential)
{
  Pair<Diffeomorphic3D>().Set([](auto & filter) { filter.UseFirstOrderExpOn(); }).ExpectSame();
  for (const double length : { 0.2, 2.0, 0.0 })
  {
    SCOPED_TRACE(length);
    Pair<Diffeomorphic3D>()
      .Set([length](auto & filter) {
        filter.SetMaximumUpdateStepLength(length);
        filter.SetNumberOfIterations(length > 0 ? 5 : 1);
      })
      .ExpectSame();
  }
}

TEST_F(GPUDemons, ShowsObserversTheMetricAndTheField)
{
  Pair<Diffeomorphic3D>                               pair;
  std::vector<std::pair<double, Field<3>::PixelType>> seen;
  pair
    .Set([&](auto & filter) {
      filter.AddObserver(itk::IterationEvent(), [&](const auto &) {
        seen.emplace_back(filter.GetMetric(), filter.GetOutput()->GetPixel(CenterOf(*pair.fixed)));
        filter.SetStandardDeviations(filter.GetElapsedIterations() < 5 ? 1.0 : 2.0);
      });
    })
    .ExpectSame();
  ASSERT_EQ(seen.size(), 20U);
  for (std::size_t i = 0; i < 10; ++i)
  {
    EXPECT_NEAR(seen[10 + i].first, seen[i].first, 1e-4 * seen[i].first);
    EXPECT_LT((seen[10 + i].second - seen[i].second).GetNorm(), 1e-4);
  }
}

TEST_F(GPUDemons, ItsFunctionReportsEachIteration)
{
  const auto expectSame = [](auto pair) {
    std::vector<double> seen;
    pair
      .Set([&seen](auto & filter) {
        using Function = typename std::decay_t<decltype(filter)>::DemonsRegistrationFunctionType;
        const auto * function = dynamic_cast<const Function *>(filter.GetDifferenceFunction().GetPointer());
        filter.SetNumberOfIterations(3);
        filter.AddObserver(itk::IterationEvent(), [&seen, &filter, function](const auto &) {
          EXPECT_EQ(function->GetFixedImage(), filter.GetFixedImage());
          seen.insert(seen.end(), { function->GetMetric(), function->GetRMSChange() });
        });
      })
      .ExpectSame();
    ASSERT_EQ(seen.size(), 12U);
    for (std::size_t i = 0; i < 6; ++i)
    {
      EXPECT_NEAR(seen[6 + i], seen[i], 1e-4 * seen[i]);
    }
  };
  expectSame(Pair<Demons3D>());
  expectSame(Pair<Diffeomorphic3D>());
}

TEST_F(GPUDemons, GoesOnFromWhatAnObserverLeaves)
{
  const auto other = PatternImage<Float3D>(0.7);
  Pair<Demons3D>()
    .Set([&other](auto & filter) {
      filter.SetNumberOfIterations(4);
      filter.AddObserver(itk::IterationEvent(), [&filter, &other](const auto &) {
        Field<3> & field = *filter.GetOutput();
        std::for_each_n(field.GetBufferPointer(), field.GetBufferedRegion().GetNumberOfPixels(), [](auto & vector) {
          vector[2] /= 2;
        });
        filter.SetMovingImage(other);
      });
    })
    .ExpectSame();
}

TEST_F(GPUDemons, MovesEachImageOnceAndRepeatsItsBits)
{
  Pair<Demons3D>      pair;
  std::vector<double> metrics;
  pair.ours->AddObserver(itk::IterationEvent(), [&](const auto &) { metrics.push_back(pair.ours->GetMetric()); });
  pair.ours->ObserversReadOutputOff();
  cuda::ResetStatistics();
  const auto & field = UpdateOnGPU(*pair.ours);
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded, 2 * BytesOf(*pair.fixed));
  EXPECT_EQ(cuda::GetStatistics().bytesDownloaded, BytesOf(field) + 10 * sizeof(cuda::DemonsSums));
  ASSERT_EQ(metrics.size(), 10U);
  EXPECT_LT(metrics.back(), metrics.front() / 10);

  const Pair<Demons3D> again;
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*again.ours)), SamplesOf(field)));
  EXPECT_EQ(again.ours->GetMetric(), metrics.back());
}

TEST_F(GPUDemons, ChainsIntoTheWarpAndTheJacobian)
{
  const Pair<Diffeomorphic3D> pair;
  const auto                  expectChained = [&pair](auto & next) {
    pair.ours->GetOutput()->ReleaseDataFlagOff();
    const Float3D::Pointer apart = &UpdateOnGPU(next);
    apart->DisconnectPipeline();
    pair.ours->GetOutput()->ReleaseDataFlagOn();
    pair.ours->Modified();
    cuda::ResetStatistics();
    EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(next)), SamplesOf(*apart)));
    EXPECT_EQ(cuda::GetStatistics().bytesDownloaded, BytesOf(*apart) + 10 * sizeof(cuda::DemonsSums));
  };
  const auto warp = NewFilter<Warp3D>(pair.moving);
  warp->SetOutputParametersFromImage(pair.fixed);
  warp->SetDisplacementField(pair.ours->GetOutput());
  expectChained(*warp);
  expectChained(*NewFilter<Jacobian3D>(pair.ours->GetOutput()));
}

TEST(Demons, KeepsAFieldThatIsToBeReleasedOnTheCPU)
{
  const auto expectSame = [](auto pair) {
    pair.ours->SetGPUEnabled(false);
    pair.ours->ReleaseDataFlagOn();
    pair.Set([](auto & filter) { filter.Update(); });
    EXPECT_TRUE(IsIdentical(SamplesOf(*pair.ours->GetOutput()), SamplesOf(*pair.reference->GetOutput())));
    EXPECT_TRUE(pair.ours->GetReleaseDataFlag());
  };
  expectSame(Pair<Demons2D>());
  expectSame(Pair<Symmetric2D>());
}

TEST_F(GPUDemons, TakesAnImageFromAChain)
{
  Pair<Demons3D> pair;
  const auto     warp = NewFilter<Warp3D>(pair.moving);
  warp->SetOutputParametersFromImage(pair.fixed);
  warp->SetDisplacementField(WavyField<Field<3>>(*pair.fixed, 0));
  warp->ReleaseDataFlagOn();
  pair.ours->SetMovingImage(warp->GetOutput());
  cuda::ResetStatistics();
  pair.ExpectSame();
  EXPECT_EQ(cuda::GetStatistics().bytesDownloaded, BytesOf(*pair.ours->GetOutput()) + 10 * sizeof(cuda::DemonsSums));

  // ITK's steps would find no moving image on the host.
  pair.ours->ObserversReadOutputOff();
  pair.ours->AddObserver(itk::IterationEvent(), [&pair](const auto &) { UseNearestNeighbors(*pair.ours); });
  EXPECT_TRUE(Throws("chain", [&pair] { pair.ours->Update(); }));
}

TEST_F(GPUDemons, FallsBackWithTheReason)
{
  const auto expectFallback = [](Pair<Demons3D> & pair, const std::string & reason) {
    cuda::SetRequireGPU(true);
    EXPECT_TRUE(Throws(reason, [&pair] { pair.ours->Update(); }));
    cuda::SetRequireGPU(false);
    pair.Set([](auto & filter) { filter.Update(); });
    EXPECT_FALSE(pair.ours->GetRanOnGPU());
    EXPECT_TRUE(IsIdentical(SamplesOf(*pair.ours->GetOutput()), SamplesOf(*pair.reference->GetOutput())));
    EXPECT_NEAR(pair.ours->GetMetric(), pair.reference->GetMetric(), 1e-9);
  };
  Pair<Demons3D> nearest;
  nearest.Set(UseNearestNeighbors);
  expectFallback(nearest, "interpolator");

  struct Subclass : Demons3D::DemonsRegistrationFunctionType
  {};
  Pair<Demons3D> replaced;
  replaced.ours->SetDifferenceFunction(new Subclass);
  replaced.ours->GetDifferenceFunction()->UnRegister();
  expectFallback(replaced, "replaced");

  Pair<Demons3D>    large;
  const MemoryLimit limit(6 * BytesOf(*large.fixed));
  expectFallback(large, "memory");
}

TEST_F(GPUDemons, GoesOnOnTheCPUWhenAnObserverReplacesTheInterpolator)
{
  Pair<Demons3D>()
    .Set([](auto & filter) {
      filter.SetNumberOfIterations(2);
      filter.AddObserver(itk::IterationEvent(), [&filter](const auto &) { UseNearestNeighbors(filter); });
    })
    .ExpectSame();
}

template <typename TFilter>
void
ExpectLauncherMatches(cuda::DemonsParameters::Kind kind)
{
  Pair<TFilter> pair;
  pair.StartFromWaves().reference->SetNumberOfIterations(5);
  pair.reference->Update();

  const cuda::DemonsParameters parameters{ kind, GridOfBuffer(*pair.fixed), GridOfBuffer(*pair.moving), 5 };
  const cuda::Extent           size = SizeOfBuffer(*pair.fixed);
  const DeviceBuffer           fixed(SamplesOf(*pair.fixed));
  const DeviceBuffer           moving(SamplesOf(*pair.moving));
  const DeviceBuffer           field(SamplesOf(*pair.reference->GetInput()));
  const DeviceBuffer           sums(sizeof(cuda::DemonsSums));
  const DeviceBuffer           scratch(cuda::DemonsScratchBytes<float, float, float>(parameters, size, size));
  const auto                   launch = [&](const cuda::Scratch & room) {
    cuda::LaunchDemons<float, float>(parameters,
                                     { fixed.Get(), size },
                                     { moving.Get(), size },
                                     field.Get(),
                                     room,
                                     nullptr,
                                     sums.Get<cuda::DemonsSums>());
  };
  EXPECT_TRUE(Throws<cuda::Error>("scratch", [&] { launch({ scratch.Get(), 512 }); }));
  launch(scratch.AsScratch());
  const auto result = ImageLike<Field<3>>(*pair.fixed);
  const auto values = field.Download();
  std::copy(values.begin(), values.end(), result->GetBufferPointer()->data());
  EXPECT_TRUE(IsCloseField(*result, *pair.reference->GetOutput()));
  const double metric = pair.reference->GetMetric();
  EXPECT_NEAR(sums.Download<cuda::DemonsSums>().front().Metric(), metric, 1e-4 * metric);
}

TEST_F(GPUDemons, LauncherMatchesITK)
{
  ExpectLauncherMatches<Demons3D>(cuda::DemonsParameters::Kind::Classic);
  ExpectLauncherMatches<Diffeomorphic3D>(cuda::DemonsParameters::Kind::Diffeomorphic);
}

using GPULargeDemons = GPUTest;

TEST_F(GPULargeDemons, GivesEqualSlicesTheSameFieldPast2To31Values)
{
  constexpr cuda::Extent       Size{ 1024, 1024, 700 };
  constexpr std::size_t        SliceBytes = Size[0] * Size[1] * sizeof(float);
  constexpr std::size_t        ImageBytes = SliceBytes * Size[2];
  const cuda::DemonsParameters parameters{ cuda::DemonsParameters::Kind::Diffeomorphic, { { 3 } }, { { 3 } }, 2 };
  const std::size_t            scratchBytes = cuda::DemonsScratchBytes<float, float, float>(parameters, Size, Size);
  std::size_t                  available = 0;
  std::size_t                  total = 0;
  ASSERT_EQ(cudaMemGetInfo(&available, &total), cudaSuccess);
  if (available < 6 * ImageBytes + scratchBytes)
  {
    GTEST_SKIP() << "The device has too little memory.";
  }
  const DeviceBuffer fixed(ImageBytes);
  const DeviceBuffer moving(ImageBytes);
  const DeviceBuffer field(3 * ImageBytes);
  const DeviceBuffer scratch(scratchBytes);
  for (const DeviceBuffer * image : { &fixed, &moving })
  {
    const DeviceBuffer slice(SamplesOf(*PatternImage<Float2D>(image == &fixed ? 0 : 1.5, { { Size[0], Size[1] } })));
    for (std::size_t offset = 0; offset < ImageBytes; offset += SliceBytes)
    {
      ASSERT_EQ(cudaMemcpy(image->Get<char>() + offset, slice.Get(), SliceBytes, cudaMemcpyDefault), cudaSuccess);
    }
  }
  ASSERT_EQ(cudaMemset(field.Get(), 0, 3 * ImageBytes), cudaSuccess);
  cuda::LaunchDemons<float, float>(
    parameters, { fixed.Get(), Size }, { moving.Get(), Size }, field.Get(), scratch.AsScratch());

  const auto sliceAt = [&field](std::size_t z) {
    std::vector<float> values(3 * SliceBytes / sizeof(float));
    EXPECT_EQ(cudaMemcpy(values.data(), field.Get() + z * values.size(), 3 * SliceBytes, cudaMemcpyDefault),
              cudaSuccess);
    return values;
  };
  const std::vector<float> first = sliceAt(0);
  EXPECT_GT(*std::max_element(first.begin(), first.end()), 0.1);
  EXPECT_TRUE(IsIdentical(SamplesOf(sliceAt(Size[2] - 1)), SamplesOf(first)));
}

/** The fixed image is a head that a known field has warped, and that field is the answer. */
template <typename TFilter>
Field<3>::Pointer
ExpectRecoversAScan()
{
  const auto reader = itk::ImageFileReader<Float3D>::New();
  reader->SetImageIO(itk::NiftiImageIO::New());
  reader->SetFileName(TEST_DATA_DIR "/Input/KmeansTest_T1UCharRaw.nii.gz");
  reader->Update();
  const Float3D::Pointer head = reader->GetOutput();
  const auto             truth = WavyField<Field<3>>(*head, 3, 0.03);
  const auto             warp = NewReference<Warp3D>(head);
  warp->SetOutputParametersFromImage(head);
  warp->SetDisplacementField(truth);
  warp->Update();
  Pair<TFilter> pair(warp->GetOutput(), head);
  pair.Set([](auto & filter) { filter.SetNumberOfIterations(20); }).ExpectSame();

  const auto missInTissue = [&](const Field<3> & field) {
    double sum = 0;
    for (std::size_t i = 0; i < SamplesOf(*head).count; ++i)
    {
      const bool isTissue = pair.fixed->GetBufferPointer()[i] > 30;
      sum += isTissue ? (field.GetBufferPointer()[i] - truth->GetBufferPointer()[i]).GetNorm() : 0;
    }
    return sum;
  };
  const double miss = missInTissue(*pair.ours->GetOutput());
  EXPECT_LT(miss, 1.001 * missInTissue(*pair.reference->GetOutput()));
  EXPECT_LT(miss, missInTissue(*WavyField<Field<3>>(*head, 0)) / 2);
  return pair.ours->GetOutput();
}

TEST_F(GPUDemons, RecoversAKnownWarpOfAScan)
{
  ExpectRecoversAScan<Demons3D>();
}

TEST_F(GPUDemons, RecoversAKnownWarpOfAScanWithoutFolding)
{
  const auto field = ExpectRecoversAScan<Diffeomorphic3D>();
  // The Jacobian filter of ITK 5 ignores the direction, so the vectors are turned to the grid's axes for it.
  const auto toGrid = field->GetInverseDirection();
  std::for_each_n(field->GetBufferPointer(), field->GetBufferedRegion().GetNumberOfPixels(), [&toGrid](auto & vector) {
    vector = toGrid * itk::Vector<double, 3>(vector);
  });
  field->SetDirection(Field<3>::DirectionType::GetIdentity());
  const auto   jacobian = NewFilter<Jacobian3D>(field);
  const auto & determinants = UpdateOnGPU(*jacobian);
  const auto * first = determinants.GetBufferPointer();
  EXPECT_GT(*std::min_element(first, first + SamplesOf(determinants).count), 0);
}
} // namespace
} // namespace test
