// SPDX-License-Identifier: Apache-2.0
#include "factory/FiniteDifferenceEntries.h"
#include "itkStreamingImageFilter.h"
#include "support/BothPaths.h"

namespace test
{
namespace
{
using Gradient3D = itk::CudaGradientImageFilter<Float3D>;
constexpr Tolerance FloatTolerance = DifferenceTolerance<float>;

/** Not one of the conditions that the kernels know, though it derives from one. */
template <typename TImage>
struct NegatingCondition : itk::ZeroFluxNeumannBoundaryCondition<TImage>
{
  using Base = itk::ZeroFluxNeumannBoundaryCondition<TImage>;
  using Base::operator();

  typename Base::OutputPixelType
  operator()(const typename Base::OffsetType &                      point,
             const typename Base::OffsetType &                      overlap,
             const typename Base::NeighborhoodType *                data,
             const typename Base::NeighborhoodAccessorFunctorType & accessor) const override
  {
    return -Base::operator()(point, overlap, data, accessor);
  }
};

enum class Condition
{
  ZeroFlux,
  Constant,
  Periodic,
  Own
};

template <typename TFilter>
void
SetCondition(TFilter & filter, Condition kind)
{
  using Image = typename TFilter::InputImageType;
  std::unique_ptr<itk::ImageBoundaryCondition<Image>> condition =
    std::make_unique<itk::ZeroFluxNeumannBoundaryCondition<Image>>();
  if (kind == Condition::Constant)
  {
    auto constant = std::make_unique<itk::ConstantBoundaryCondition<Image>>();
    constant->SetConstant(101);
    condition = std::move(constant);
  }
  else if (kind == Condition::Periodic)
  {
    condition = std::make_unique<itk::PeriodicBoundaryCondition<Image>>();
  }
  else if (kind == Condition::Own)
  {
    condition = std::make_unique<NegatingCondition<Image>>();
  }
  if constexpr (cuda::detail::ShowsBoundaryCondition<itk::GradientImageFilter<Image>>)
  {
    filter.SetBoundaryCondition(std::move(condition));
  }
  else
  {
    filter.OverrideBoundaryCondition(condition.release());
  }
}

template <typename T>
using GPUGradientOfEveryType = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUGradientOfEveryType, ImageTypes);

TYPED_TEST(GPUGradientOfEveryType, MatchesITKWithEveryBoundary)
{
  for (const bool wholeTexels : { false, true })
  {
    const auto input = NoiseImage<TypeParam>(SmallSize<TypeParam::ImageDimension>(wholeTexels));
    for (const Condition kind : { Condition::ZeroFlux, Condition::Constant, Condition::Periodic, Condition::Own })
    {
      SCOPED_TRACE(static_cast<int>(kind));
      ExpectMatchesITK<itk::CudaGradientImageFilter<TypeParam>>(
        input, FloatTolerance, [kind](auto & filter) { SetCondition(filter, kind); });
    }
    ExpectMatchesITK<itk::CudaGradientImageFilter<TypeParam, double, double>>(input, DifferenceTolerance<double>);
  }
}

using GPUGradient = GPUTest;

TEST_F(GPUGradient, RampHasItsPhysicalSlope)
{
  const auto input = EmptyImage<Float3D>(SmallSize<3>());
  Paint(*input, [](const auto & p) { return 2 * p[0] - 3 * p[1] + 0.5 * p[2]; });
  const auto slope = UpdateOnGPU(*NewFilter<Gradient3D>(input)).GetPixel(CenterOf(*input));
  EXPECT_NEAR(slope[0], 2, 1e-5);
  EXPECT_NEAR(slope[1], -3, 1e-5);
  EXPECT_NEAR(slope[2], 0.5, 1e-5);
}

TEST_F(GPUGradient, OtherPixelAndImageClasses)
{
  const auto input = NoiseImage<Float3D>();
  ExpectMatchesITK<itk::CudaGradientImageFilter<Float3D, float, float, itk::VectorImage<float, 3>>>(input,
                                                                                                    FloatTolerance);
  ExpectMatchesITK<itk::CudaGradientImageFilter<Float3D, float, double>>(input, DifferenceTolerance<double>);
  ExpectMatchesITK<itk::CudaGradientImageFilter<itk::Image<char, 2>>>(NoiseImage<itk::Image<char, 2>>(),
                                                                      FloatTolerance);
}

using GradientAsVectors = BothPathsTest;
INSTANTIATE_ON_BOTH_PATHS(GradientAsVectors);

TEST_P(GradientAsVectors, MatchesITKsCovariantVectors)
{
  const auto input = NoiseImage<Float3D>();
  for (const Condition kind : { Condition::Periodic, Condition::Own })
  {
    const auto filter =
      NewFilter<itk::CudaGradientImageFilter<Float3D, float, float, itk::Image<itk::Vector<float, 3>, 3>>>(input);
    const auto reference = NewReference<Gradient3D>(input);
    const auto configure = [kind](auto & each) {
      SetCondition(each, kind);
      RequestPart(each);
      each.UseImageSpacingOff();
    };
    configure(*filter);
    configure(*reference);
    reference->Update();
    EXPECT_TRUE(IsClose(SamplesOf(Run(*filter)), SamplesOf(*reference->GetOutput()), 1e-6));
  }
}

TEST_F(GPUGradient, SmallStepsOnLargeIntegersSurvive)
{
  using Image = itk::Image<unsigned int, 3>;
  const auto input = EmptyImage<Image>(SmallSize<3>());
  FillWithNoise(SamplesOf(*input), 4'294'967'000.0, 4'294'967'295.0, 1);
  ExpectMatchesITK<itk::CudaGradientImageFilter<Image>>(input, FloatTolerance);
}

TEST_F(GPUGradient, RandomGeometries)
{
  for (unsigned int seed = 0; seed < 60; ++seed)
  {
    SCOPED_TRACE(seed);
    std::mt19937 engine(seed);
    const auto   upTo = [&engine](itk::SizeValueType most) { return 1 + engine() % most; };
    const auto   input = NoiseImage<Float3D>({ { upTo(70) * (seed % 2 == 0 ? 4 : 1), upTo(20), upTo(20) } });
    auto         region = input->GetLargestPossibleRegion();
    for (unsigned int axis = seed % 3; axis < 3; ++axis)
    {
      const itk::SizeValueType size = upTo(region.GetSize(axis));
      region.SetIndex(
        axis, region.GetIndex(axis) + static_cast<itk::IndexValueType>(upTo(region.GetSize(axis) - size + 1) - 1));
      region.SetSize(axis, size);
    }
    const auto bits = engine();
    ExpectMatchesITK<Gradient3D>(input, FloatTolerance, [&](auto & filter) {
      filter.SetUseImageSpacing((bits & 1U) != 0);
      filter.SetUseImageDirection((bits & 2U) != 0);
      SetCondition(filter, static_cast<Condition>(bits / 4 % 4));
      filter.GetOutput()->SetRequestedRegion(region);
    });
  }
}

TEST_F(GPUGradient, AxesOfOnePixelOrOfVeryMany)
{
  for (const auto & size : { itk::Size<3>{ { 1, 1, 1 } },
                             { { 70001, 1, 2 } },
                             { { 1, 900'001, 2 } },
                             { { 4, 600'001, 1 } },
                             { { 4, 1, 300'001 } } })
  {
    SCOPED_TRACE(size);
    ExpectMatchesITK<Gradient3D>(NoiseImage<Float3D>(size), FloatTolerance);
  }
}

TEST_F(GPUGradient, StreamingGivesTheSameBits)
{
  const auto input = NoiseImage<Float3D>();
  const auto whole = NewFilter<Gradient3D>(input);
  const auto streamed = NewFilter<Gradient3D>(input);
  const auto streamer = NewFilter<itk::StreamingImageFilter<Gradient3D::OutputImageType, Gradient3D::OutputImageType>>(
    streamed->GetOutput());
  streamer->SetNumberOfStreamDivisions(5);
  streamer->Update();
  EXPECT_TRUE(streamed->GetRanOnGPU());
  EXPECT_TRUE(IsIdentical(SamplesOf(*streamer->GetOutput()), SamplesOf(UpdateOnGPU(*whole))));
}

TEST_F(GPUGradient, ConditionSetThroughTheParentIsHonoured)
{
  ExpectMatchesITK<Gradient3D>(NoiseImage<Float3D>(), FloatTolerance, [](Gradient3D::CPUFilterType & filter) {
    SetCondition(filter, Condition::Periodic);
  });
}

TEST_F(GPUGradient, NaNReachesOnlyItsNeighbours)
{
  const auto input = NoiseImage<Float3D>();
  input->SetPixel(CenterOf(*input), NAN);
  const auto filter = NewFilter<Gradient3D>(input);
  filter->UseImageDirectionOff();
  const Samples output = SamplesOf(UpdateOnGPU(*filter));
  const auto *  values = static_cast<const float *>(output.data);
  EXPECT_EQ(std::count_if(values, values + output.count, [](float value) { return std::isnan(value); }), 6);
}

TEST(GradientWithoutGPU, RunsITKsCodeWithItsOwnBoundary)
{
  const auto input = NoiseImage<Float3D>();
  const auto filter = NewFilter<Gradient3D>(input);
  const auto reference = NewReference<Gradient3D>(input);
  SetCondition(*filter, Condition::Periodic);
  SetCondition(*reference, Condition::Periodic);
  filter->GPUEnabledOff();
  filter->Update();
  reference->Update();
  EXPECT_FALSE(filter->GetRanOnGPU());
  EXPECT_TRUE(IsIdentical(SamplesOf(*filter->GetOutput()), SamplesOf(*reference->GetOutput())));
}
} // namespace
} // namespace test
