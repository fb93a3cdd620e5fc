// SPDX-License-Identifier: Apache-2.0
#include "factory/SmoothingEntries.h"
#include "itkIndexRange.h"
#include "itkShrinkImageFilter.h"
#include "support/Messages.h"
#include "support/Registrations.h"

namespace test
{
namespace
{
enum class Metric
{
  Neighborhoods,
  Mattes,
  MeanSquares
};

/** One registration, with the module's class or with ITK's. */
template <typename TImage>
struct Problem
{
  static constexpr unsigned int Dimension = TImage::ImageDimension;
  using Ours = itk::CudaSyNImageRegistrationMethod<TImage, TImage>;
  using Method = typename Ours::CPUFilterType;
  using Transform = typename Method::OutputTransformType;
  using Field = typename Method::DisplacementFieldType;
  using ImageMetric = typename Method::ImageMetricType;

  Problem(bool isOurs, Metric kind, const std::vector<itk::SizeValueType> & iterations, bool isStraight = false)
    : method(NewOneOf<Ours>(isOurs))
    , metric(NewMetric(kind))
  {
    const auto size = TImage::SizeType::Filled(Dimension == 2 ? 40 : 14);
    const auto fixed = Waves<TImage>(size, 0, 0, isStraight);
    method->SetFixedImage(fixed);
    method->SetMovingImage(Waves<TImage>(size + TImage::SizeType::Filled(3), 1, 0.1));
    method->SetMetric(metric);
    method->SetGaussianSmoothingVarianceForTheTotalField(0);
    const auto levels = static_cast<unsigned int>(iterations.size());
    method->SetNumberOfLevels(levels);
    method->SetNumberOfIterationsPerLevel(itk::Array<itk::SizeValueType>(iterations.data(), levels));
    method->SetSmoothingSigmasPerLevel(itk::Array<double>(levels, 0.0));
    typename Method::TransformParametersAdaptorsContainerType adaptors;
    for (unsigned int level = 0; level < levels; ++level)
    {
      // With even factors, pixels would lie on the borders between those of the level before.
      const auto shrink = NewFilter<itk::ShrinkImageFilter<TImage, TImage>>(fixed);
      shrink->SetShrinkFactors(level + 1 < levels ? 3 : 1);
      shrink->UpdateOutputInformation();
      method->SetShrinkFactorsPerDimension(level, shrink->GetShrinkFactors());
      const auto adaptor = itk::DisplacementFieldTransformParametersAdaptor<Transform>::New();
      adaptor->SetRequiredSize(shrink->GetOutput()->GetLargestPossibleRegion().GetSize());
      adaptor->SetRequiredOrigin(shrink->GetOutput()->GetOrigin());
      adaptor->SetRequiredSpacing(shrink->GetOutput()->GetSpacing());
      adaptor->SetRequiredDirection(shrink->GetOutput()->GetDirection());
      adaptors.emplace_back(adaptor);
    }
    method->SetTransformParametersAdaptorsPerLevel(adaptors);
    method->GetModifiableTransform()->SetDisplacementField(Bent(*fixed, 0));
    method->AddObserver(itk::IterationEvent(), [this](const itk::EventObject &) {
      history.push_back(method->GetCurrentMetricValue());
      counts.push_back(method->GetCurrentIteration());
    });
  }

  static typename ImageMetric::Pointer
  NewMetric(Metric kind)
  {
    typename ImageMetric::Pointer made;
    if (kind == Metric::Mattes)
    {
      const auto mattes = NewOneOf<itk::CudaMattesMutualInformationImageToImageMetricv4<TImage, TImage>>(false);
      mattes->SetNumberOfHistogramBins(16);
      made = mattes;
    }
    else if (kind == Metric::MeanSquares)
    {
      made = NewOneOf<itk::CudaMeanSquaresImageToImageMetricv4<TImage, TImage>>(false);
    }
    else
    {
      made = NewOneOf<itk::CudaANTSNeighborhoodCorrelationImageToImageMetricv4<TImage, TImage>>(false);
    }
    made->SetUseMovingImageGradientFilter(false);
    made->SetUseFixedImageGradientFilter(false);
    return made;
  }

  static typename Field::Pointer
  Bent(const itk::ImageBase<Dimension> & grid, double length)
  {
    auto field = Field::New();
    field->CopyInformation(&grid);
    field->SetRegions(grid.GetLargestPossibleRegion());
    field->Allocate();
    Paint(*field, [length](const auto & point) {
      return itk::MakeFilled<typename Field::PixelType>(length * std::sin(point[1] / 4));
    });
    return field;
  }

  typename Method::Pointer        method;
  typename ImageMetric::Pointer   metric;
  std::vector<double>             history;
  std::vector<itk::SizeValueType> counts;
};

/** The pixels are about 1 long, so these are the tolerances in voxels. */
template <typename TField>
void
ExpectSameField(const TField * actual, const TField * expected)
{
  ASSERT_TRUE(actual->IsSameImageGeometryAs(expected));
  const Samples found = SamplesOf(*actual);
  const Samples wanted = SamplesOf(*expected);
  double        squares = 0;
  double        worst = 0;
  double        longest = 0;
  for (std::size_t i = 0; i < wanted.count; ++i)
  {
    squares += std::pow(found[i] - wanted[i], 2);
    worst = std::max(worst, std::abs(found[i] - wanted[i]));
    longest = std::max(longest, std::abs(wanted[i]));
  }
  EXPECT_GT(longest, 0.02);
  EXPECT_LE(std::sqrt(squares / static_cast<double>(wanted.count)), 1e-4);
  EXPECT_LE(worst, 1e-2);
}

template <typename TTransform>
void
ExpectSameTransform(const TTransform * actual, const TTransform * expected)
{
  ExpectSameField(actual->GetDisplacementField(), expected->GetDisplacementField());
  ExpectSameField(actual->GetInverseDisplacementField(), expected->GetInverseDisplacementField());
}

template <typename TImage, typename TConfigure>
void
ExpectEqualsITK(Metric                                  kind,
                const std::vector<itk::SizeValueType> & iterations,
                const TConfigure &                      configure,
                bool                                    isStraight = false,
                bool                                    endsOnGPU = true)
{
  SCOPED_TRACE("metric " + std::to_string(static_cast<int>(kind)));
  Problem<TImage> ours(true, kind, iterations, isStraight);
  Problem<TImage> reference(false, kind, iterations, isStraight);
  for (auto * problem : { &ours, &reference })
  {
    configure(*problem);
    problem->method->Update();
  }
  EXPECT_EQ(dynamic_cast<typename Problem<TImage>::Ours &>(*ours.method).GetRanOnGPU(), endsOnGPU);
  ASSERT_EQ(ours.counts, reference.counts);
  EXPECT_EQ(ours.method->GetCurrentIteration(), reference.method->GetCurrentIteration());
  EXPECT_TRUE(IsClose(SamplesOf(ours.history), SamplesOf(reference.history), 1e-5));
  ExpectSameTransform(ours.method->GetTransform(), reference.method->GetTransform());
  ExpectSameTransform(ours.method->GetModifiableMovingToMiddleTransform(),
                      reference.method->GetModifiableMovingToMiddleTransform());
}

constexpr Metric AllMetrics[] = { Metric::Neighborhoods, Metric::Mattes, Metric::MeanSquares };
const auto       AsItIs = [](auto &) {};

using SyN = RegistrationTest;

TEST_P(SyN, IterationsEqualITK)
{
  for (const Metric kind : AllMetrics)
  {
    ExpectEqualsITK<Double3D>(kind, { 2 }, AsItIs);
    ExpectEqualsITK<Float2D>(kind, { 2 }, AsItIs);
    ExpectEqualsITK<Float2D>(kind, { 1 }, AsItIs, true);
  }
  ExpectEqualsITK<Double3D>(Metric::MeanSquares, { 2 }, AsItIs, true);
}

TEST_P(SyN, LevelsAndTheirConvergenceEqualITK)
{
  ExpectEqualsITK<Float2D>(Metric::Neighborhoods, { 30, 6 }, [](auto & problem) {
    problem.method->SetConvergenceWindowSize(4);
    problem.method->SetConvergenceThreshold(1e-3);
  });
  ExpectEqualsITK<Double3D>(Metric::MeanSquares, { 3, 0 }, AsItIs);
}

TEST_P(SyN, MasksEqualITK)
{
  for (const Metric kind : AllMetrics)
  {
    for (const int masks : { 1, 2, 3 })
    {
      SCOPED_TRACE("masks " + std::to_string(masks));
      ExpectEqualsITK<Float2D>(kind, { 3 }, [masks](auto & problem) {
        problem.metric->SetFixedImageMask((masks & 1) != 0 ? BallMask<2>(12, 1) : nullptr);
        problem.metric->SetMovingImageMask((masks & 2) != 0 ? BallMask<2>(11, -2) : nullptr);
      });
    }
  }
}

TEST_P(SyN, WeightsAndSmoothingEqualITK)
{
  ExpectEqualsITK<Double3D>(Metric::MeanSquares, { 2 }, [](auto & problem) {
    itk::OptimizerParameters<double> weights(3, 1.0);
    weights[1] = 0.2;
    problem.method->SetOptimizerWeights(weights);
    problem.method->SetGaussianSmoothingVarianceForTheUpdateField(0.3);
    problem.method->SetGaussianSmoothingVarianceForTheTotalField(0.6);
  });
  ExpectEqualsITK<Float2D>(Metric::Neighborhoods, { 3 }, [](auto & problem) {
    const auto several = Problem<Float2D>::Method::MultiMetricType::New();
    several->AddMetric(problem.metric);
    several->AddMetric(problem.NewMetric(Metric::Mattes));
    itk::Array<double> weights(2, 1.0);
    weights[1] = 3;
    several->SetMetricWeights(weights);
    problem.method->SetMetric(several);
    problem.method->SetFixedImage(1, Waves<Float2D>({ { 33, 45 } }, 0, 0.5));
    problem.method->SetMovingImage(1, Waves<Float2D>({ { 50, 40 } }, 1, -0.5));
    problem.method->SetGaussianSmoothingVarianceForTheTotalField(0.2);
  });
}

TEST_P(SyN, InitialTransformsEqualITK)
{
  ExpectEqualsITK<Double3D>(Metric::MeanSquares, { 2 }, [](auto & problem) {
    const auto composite = itk::CompositeTransform<double, 3>::New();
    for (const double amount : { 1.0, -0.7 })
    {
      const auto field = Problem<Double3D>::Transform::New();
      field->SetDisplacementField(problem.Bent(*CenteredImage<Double3D>({ { 30, 11, 16 } }), amount));
      composite->AddTransform(SlightAffine<double, 3>(amount));
      composite->AddTransform(field);
    }
    composite->AddTransform(SlightAffine<double, 3>(0.5));
    problem.method->SetMovingInitialTransform(composite);
    problem.method->SetFixedInitialTransform(SlightAffine<double, 3>(-1));
  });
}

TEST_P(SyN, ImagesThatHardlyOverlapEqualITK)
{
  ExpectEqualsITK<Float2D>(Metric::MeanSquares, { 3 }, [](auto & problem) {
    const auto apart = SlightAffine<double, 2>();
    apart->Translate(itk::MakeVector(25.0, 13.0));
    problem.method->SetMovingInitialTransform(apart);
  });
}

TEST_P(SyN, ASavedStateGoesOnAsInITK)
{
  ExpectEqualsITK<Float2D>(Metric::Neighborhoods, { 2 }, [](auto & problem) {
    Problem<Float2D> before(problem.method->GetNameOfClass()[0] == 'C', Metric::MeanSquares, { 3, 1 });
    before.method->Update();
    problem.method->SetFixedToMiddleTransform(before.method->GetModifiableFixedToMiddleTransform());
    problem.method->SetMovingToMiddleTransform(before.method->GetModifiableMovingToMiddleTransform());
  });
}

TEST_P(SyN, ObserversSeeAndChangeTheHalfWayTransforms)
{
  ExpectEqualsITK<Float2D>(Metric::MeanSquares, { 2, 3 }, [](auto & problem) {
    problem.method->AddObserver(itk::IterationEvent(), [&problem](const itk::EventObject &) {
      auto & method = *problem.method;
      // The start of a level is an iteration event too.
      if (method.GetCurrentLevel() + method.GetCurrentIteration() == 0)
      {
        return;
      }
      const auto & field = *std::as_const(method).GetFixedToMiddleTransform()->GetInverseDisplacementField();
      problem.history.push_back(field.GetPixel(CenterOf(field))[0]);
      if (method.GetCurrentIteration() == 2)
      {
        auto & other = *method.GetModifiableMovingToMiddleTransform()->GetModifiableDisplacementField();
        other.GetPixel(CenterOf(other))[1] += 0.1;
        method.SetLearningRate(method.GetLearningRate() / 2);
      }
    });
  });
}

TEST_P(SyN, TheCPUTakesOverAtALevel)
{
  const auto disable = [](auto & problem) {
    problem.method->AddObserver(itk::IterationEvent(), [&problem](const itk::EventObject &) {
      if (auto * ours = dynamic_cast<Problem<Float2D>::Ours *>(problem.method.GetPointer()))
      {
        ours->GPUEnabledOff();
      }
    });
  };
  ExpectEqualsITK<Float2D>(Metric::MeanSquares, { 3, 2 }, disable, false, false);
}

INSTANTIATE_ON_BOTH_PATHS(SyN);

using GPUSyN = GPUTest;

TEST_F(GPUSyN, GaussianGradientsEqualITK)
{
  const auto smoothly = [](auto & problem) { problem.metric->SetUseMovingImageGradientFilter(true); };
  ExpectEqualsITK<Double3D>(Metric::MeanSquares, { 2 }, smoothly);
  ExpectEqualsITK<Float2D>(Metric::Neighborhoods, { 2 }, smoothly);
}

// The correlation ignores contrast, so it amplifies what the smoothing of a level leaves in an empty background.
TEST_F(GPUSyN, TailsOfTheRecursiveGaussianAreRightToTheirOwnSize)
{
  using Smoothing = itk::CudaSmoothingRecursiveGaussianImageFilter<Double3D, Double3D>;
  const auto image = CenteredImage<Double3D>({ { 90, 75, 70 } });
  image->SetSpacing(itk::MakeVector(1.0, 1.0, 1.0));
  const auto middle = image->TransformIndexToPhysicalPoint<double>(CenterOf(*image));
  Paint(*image, [&](const auto & point) {
    return point.EuclideanDistanceTo(middle) < 11 ? 0.7 + 0.3 * std::sin(point[0]) : 0;
  });
  for (const double sigma : { 1, 2, 3 })
  {
    const auto filter = NewFilter<Smoothing>(image);
    const auto reference = NewReference<Smoothing>(image);
    filter->SetSigma(sigma);
    reference->SetSigma(sigma);
    reference->Update();
    const Samples found = SamplesOf(UpdateOnGPU(*filter));
    const Samples wanted = SamplesOf(*reference->GetOutput());
    // The tails pass through 0, so their size is the largest in a cube of the correlation's size. Below 1e-10 they are
    // too faint for it.
    double worst = 0;
    for (auto cube = Double3D::RegionType(CenterOf(*image), { { 5, 5, 5 } });
         image->GetBufferedRegion().IsInside(cube);)
    {
      double error = 0;
      double size = 1e-10;
      for (const auto & index : itk::ImageRegionIndexRange<3>(cube))
      {
        const auto i = static_cast<std::size_t>(image->ComputeOffset(index));
        error = std::max(error, std::abs(found[i] - wanted[i]));
        size = std::max(size, std::abs(wanted[i]));
      }
      worst = std::max(worst, error / size);
      cube.SetIndex(cube.GetIndex() + itk::Offset<3>{ { 1, -1, cube.GetIndex(0) % 2 } });
    }
    EXPECT_LE(worst, 1e-5) << sigma;
  }
}

TEST_F(GPUSyN, ALevelThatDoesNotFitRunsOnTheCPU)
{
  const Messages messages;
  cuda::SetRequireGPU(false);
  const MemoryLimit limit(300'000);
  ExpectEqualsITK<Double3D>(Metric::MeanSquares, { 3, 1 }, AsItIs, false, false);
}

TEST_F(GPUSyN, EveryRunGivesTheSameBits)
{
  std::vector<std::unique_ptr<Problem<Double3D>>> runs;
  for (int i = 0; i < 2; ++i)
  {
    auto & method = *runs
                       .emplace_back(std::make_unique<Problem<Double3D>>(
                         true, Metric::Mattes, std::vector<itk::SizeValueType>{ 20, 20 }))
                       ->method;
    method.Update();
  }
  EXPECT_TRUE(IsIdentical(SamplesOf(*runs[0]->method->GetTransform()->GetDisplacementField()),
                          SamplesOf(*runs[1]->method->GetTransform()->GetDisplacementField())));
}

TEST_F(GPUSyN, WhatTheKernelsLackIsNamed)
{
  const Problem<Float2D> averaging(true, Metric::Mattes, { 1 });
  averaging.method->SetAverageMidPointGradients(true);
  EXPECT_TRUE(Throws("averages the gradients", [&] { averaging.method->Update(); }));
  const Problem<Float2D> sampled(true, Metric::Mattes, { 1 });
  sampled.method->SetMetricSamplingStrategy(itk::ImageRegistrationMethodv4Enums::MetricSamplingStrategy::REGULAR);
  EXPECT_TRUE(Throws("a metric is sampled", [&] { sampled.method->Update(); }));
}
} // namespace
} // namespace test
