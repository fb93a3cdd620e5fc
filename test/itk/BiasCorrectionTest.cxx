// SPDX-License-Identifier: Apache-2.0
#include "factory/BiasEntries.h"
#include "support/BiasOnHost.h"
#include "support/BothPaths.h"
#include "support/Scans.h"

namespace test
{
namespace
{
template <typename TImage, typename TMaskPixel = unsigned char>
using N4 = itk::CudaN4BiasFieldCorrectionImageFilter<TImage, Rebind<TImage, TMaskPixel>>;
template <unsigned int VDimension>
using Lattice = itk::Image<itk::Vector<float, 1>, VDimension>;
using Measures = std::vector<std::vector<float>>;

/** The logarithm of a smooth shading, at a place whose coordinates run from -1 to 1. */
double
LogShading(const cuda::Vec<double, 3> & at)
{
  return 0.25 * at[0] - 0.2 * at[1] * at[1] + 0.15 * at[0] * at[1] + 0.2 * at[2];
}

/** A real scan of 10,000 or 35,000 pixels, on an oblique grid that does not start at index 0. */
template <typename TImage, typename TMaskPixel = unsigned char>
struct Scan
{
  using Floats = Rebind<TImage, float>;
  static constexpr unsigned int Dimension = TImage::ImageDimension;

  explicit Scan(double shading = 1)
  {
    constexpr int Stride = Dimension;
    const auto    scan = RealImage<Floats>();
    auto          size = scan->GetBufferedRegion().GetSize();
    std::transform(size.begin(), size.end(), size.begin(), [](auto length) { return length / Stride; });
    image = EmptyImage<TImage>(size);
    mask = EmptyImage<Rebind<TImage, TMaskPixel>>(size);
    for (std::size_t i = 0; i < size.CalculateProductOfElements(); ++i)
    {
      auto                 index = image->ComputeIndex(i);
      cuda::Vec<double, 3> at{};
      for (unsigned int axis = 0; axis < Dimension; ++axis)
      {
        index[axis] -= image->GetBufferedRegion().GetIndex(axis);
        at[axis] = 2.0 * index[axis] / (size[axis] - 1) - 1;
        index[axis] *= Stride;
      }
      const float value = scan->GetPixel(index);
      logShading.push_back(shading * LogShading(at));
      image->GetBufferPointer()[i] = static_cast<typename TImage::PixelType>(value * std::exp(logShading.back()));
      mask->GetBufferPointer()[i] = value > 60 ? 1 : value > 40 ? 2 : 0;
    }
  }

  [[nodiscard]] typename Floats::Pointer
  Confidence() const
  {
    const auto confidence = EmptyImage<Floats>(image->GetBufferedRegion().GetSize());
    FillWithNoise(SamplesOf(*confidence), -0.5, 2, 1);
    return confidence;
  }

  typename TImage::Pointer                     image;
  typename Rebind<TImage, TMaskPixel>::Pointer mask;
  std::vector<double>                          logShading;
};

template <typename TFilter>
void
SetLevels(TFilter & filter, const std::vector<unsigned int> & iterations, float threshold = 0)
{
  filter.SetNumberOfFittingLevels(iterations.size());
  filter.SetMaximumNumberOfIterations(itk::Array<unsigned int>(iterations.data(), iterations.size()));
  filter.SetConvergenceThreshold(threshold);
}

template <typename TFilter>
void
Observe(TFilter & filter, Measures & measures)
{
  filter.AddObserver(itk::IterationEvent(), [&](const itk::EventObject &) {
    measures.resize(filter.GetCurrentLevel() + 1);
    measures.back().push_back(filter.GetCurrentConvergenceMeasurement());
    EXPECT_EQ(filter.GetElapsedIterations(), measures.back().size());
  });
}

/** ITK's own measures move by 2% with its number of threads. */
constexpr double MeasureError = 0.04;

/** With one thread, the iteration at which ITK ends a level is the same on every machine. */
void
UpdateOnOneThread(itk::ProcessObject & reference)
{
  const auto threads = itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(1);
  EXPECT_NO_THROW(reference.Update());
  itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(threads);
}

void
ExpectSameMeasures(const Measures & actual, const Measures & expected)
{
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t level = 0; level < actual.size(); ++level)
  {
    ASSERT_EQ(actual[level].size(), expected[level].size()) << "level " << level;
    EXPECT_TRUE(IsClose(SamplesOf(actual[level]), SamplesOf(expected[level]), MeasureError)) << "level " << level;
  }
}

template <typename TFilter>
std::vector<float>
LogFieldOf(TFilter & filter)
{
  return on_host::Evaluate({ cuda::Vec<unsigned int, 3>::Filled(filter.GetSplineOrder()) },
                           cuda::detail::AccessTo(filter.GetLogBiasFieldControlPointLattice())->ForReading(),
                           cuda::detail::BoxOf(filter.GetInput()->GetBufferedRegion()).size);
}

constexpr double FieldTolerance = 2e-3;

void
ExpectSameLogField(const std::vector<float> & actual, const std::vector<float> & expected)
{
  ASSERT_EQ(actual.size(), expected.size());
  double largest = 0, squares = 0;
  for (std::size_t i = 0; i < actual.size(); ++i)
  {
    largest = std::max<double>(largest, std::abs(actual[i] - expected[i]));
    squares += std::pow(actual[i] - expected[i], 2);
  }
  EXPECT_LE(largest, FieldTolerance);
  EXPECT_LE(std::sqrt(squares / actual.size()), 3e-4);
}

template <unsigned int VDimension>
void
ExpectSameGrid(const itk::ImageBase<VDimension> & actual, const itk::ImageBase<VDimension> & expected)
{
  EXPECT_EQ(actual.GetLargestPossibleRegion(), expected.GetLargestPossibleRegion());
  EXPECT_EQ(actual.GetBufferedRegion(), expected.GetBufferedRegion());
  EXPECT_TRUE(actual.IsSameImageGeometryAs(&expected, 1e-5, 0));
}

/** Compares all that the two filters show, after an update of each. */
template <typename TFilter, typename TReference>
void
ExpectSameUpdate(TFilter & filter, TReference & reference)
{
  UpdateOnOneThread(reference);
  const auto & output = UpdateOnGPU(filter);
  ExpectSameGrid(output, *reference.GetOutput());
  EXPECT_TRUE(IsClose(SamplesOf(output), SamplesOf(*reference.GetOutput()), FieldTolerance, 0.02));
  ExpectSameLogField(LogFieldOf(filter), LogFieldOf(reference));
  ExpectSameGrid(*filter.GetLogBiasFieldControlPointLattice(), *reference.GetLogBiasFieldControlPointLattice());
  EXPECT_EQ(filter.GetCurrentLevel(), reference.GetCurrentLevel());
  EXPECT_EQ(filter.GetElapsedIterations(), reference.GetElapsedIterations());
  EXPECT_NEAR(
    filter.GetCurrentConvergenceMeasurement() / reference.GetCurrentConvergenceMeasurement(), 1, MeasureError);
}

template <typename TImage, typename TMaskPixel, typename TConfigure>
void
ExpectN4MatchesITK(const Scan<TImage, TMaskPixel> & scan, const TConfigure & configure)
{
  const auto filter = NewFilter<N4<TImage, TMaskPixel>>(scan.image);
  const auto reference = NewReference<N4<TImage, TMaskPixel>>(scan.image);
  for (auto * each : { reference.GetPointer(), static_cast<decltype(reference.GetPointer())>(filter.GetPointer()) })
  {
    each->SetMaskImage(scan.mask);
    configure(*each);
  }
  ExpectSameUpdate(*filter, *reference);
}

/** Runs the operators on the host with the settings of ITK's filter, which `configure` makes. */
template <typename TImage, typename TConfigure>
void
ExpectOperatorsMatchITK(const Scan<TImage> & scan, const TConfigure & configure)
{
  const auto reference = NewReference<N4<TImage>>(scan.image);
  Measures   expected;
  reference->SetMaskImage(scan.mask);
  configure(*reference);
  Observe(*reference, expected);
  UpdateOnOneThread(*reference);

  const auto         iterations = reference->GetMaximumNumberOfIterations();
  cuda::N4Parameters parameters{ { iterations.begin(), iterations.end() },
                                 cuda::detail::PerAxis<unsigned int>(reference->GetNumberOfControlPoints()),
                                 reference->GetSplineOrder(),
                                 reference->GetNumberOfHistogramBins(),
                                 reference->GetBiasFieldFullWidthAtHalfMaximum(),
                                 reference->GetWienerFilterNoise() };
  if (reference->GetUseMaskLabel())
  {
    parameters.maskLabel = reference->GetMaskLabel();
  }
  const auto pixelsOf = [](const auto * image) {
    const Samples samples = image == nullptr ? Samples{} : SamplesOf(*image);
    return on_host::AnyPixels{ const_cast<void *>(samples.data), samples.type };
  };
  const auto found = on_host::Correct(parameters,
                                      { { {}, cuda::detail::BoxOf(scan.image->GetBufferedRegion()).size },
                                        pixelsOf(reference->GetInput()),
                                        pixelsOf(reference->GetMaskImage()),
                                        pixelsOf(reference->GetConfidenceImage()) },
                                      reference->GetConvergenceThreshold());
  ExpectSameMeasures(found.measures, expected);
  ExpectSameLogField(found.logField, LogFieldOf(*reference));
}

/** Sets every parameter to something unusual. */
template <typename TFilter>
void
SetUnusual(TFilter & filter, unsigned int order)
{
  auto points = TFilter::ArrayType::Filled(order + 1);
  points[1] += 2;
  SetLevels(filter, { 5, 0, 3 });
  filter.SetSplineOrder(order);
  filter.SetNumberOfControlPoints(points);
  filter.SetNumberOfHistogramBins(64 * order);
  filter.SetBiasFieldFullWidthAtHalfMaximum(0.2F);
  filter.SetWienerFilterNoise(0.03F);
  filter.UseMaskLabelOn();
}

TEST(N4Operators, StopAtITKsIterations)
{
  const auto configure = [](auto & filter) { SetLevels(filter, { 30, 30, 10 }, 0.002F); };
  ExpectOperatorsMatchITK(Scan<Float2D>(), configure);
  ExpectOperatorsMatchITK(Scan<Float3D>(), configure);
}

TEST(N4Operators, MatchITKWithConfidenceAndOtherOrders)
{
  const Scan<Float2D> scan;
  for (const unsigned int order : { 1, 2, 4, 5 })
  {
    SCOPED_TRACE(order);
    ExpectOperatorsMatchITK(scan, [&](auto & filter) {
      SetUnusual(filter, order);
      SetLevels(filter, { 5, 3 });
      filter.SetConfidenceImage(scan.Confidence());
    });
  }
}

TEST(N4Operators, MeasureHasITKsRounding)
{
  std::vector<float> values(400'000);
  for (std::size_t i = 0; i < values.size(); ++i)
  {
    values[i] = 1 + 1e-3F * std::sin(1e-5F * static_cast<float>(i)) + 2e-4F * std::sin(0.1F * static_cast<float>(i));
  }
  // The first sums are in the precision that ITK has, and the others are exact.
  float  count = 0, mean = 0, squares = 0;
  double sum = 0, sumOfSquares = 0;
  for (const float value : values)
  {
    ++count;
    squares = static_cast<float>(squares + (value - mean) * (value - mean) * (count - 1.0) / count);
    mean = static_cast<float>(mean * (1 - 1.0 / count) + value / count);
    sum += value - 1;
    sumOfSquares += std::pow(value - 1, 2);
  }
  const float rounded = std::sqrt(squares / (count - 1)) / mean;
  ASSERT_GT(std::abs(rounded / std::sqrt(sumOfSquares / count - std::pow(sum / count, 2)) - 1), 0.02);
  values.insert(values.begin() + 1000, 50, NAN);
  // The means may differ in their last bit.
  EXPECT_NEAR(cuda::detail::VariationAsInITK(values.data(), values.size()), rounded, 1.2e-7);
}

template <typename T>
using GPUN4OfReals = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUN4OfReals, RealImageTypes);

TYPED_TEST(GPUN4OfReals, StopsAtITKsIterationsAndShowsThemToObservers)
{
  Measures    measures[2];
  std::size_t filters = 0;
  ExpectN4MatchesITK(Scan<TypeParam>(), [&](auto & filter) {
    SetLevels(filter, { 50, 50, 50 }, 0.001F);
    Observe(filter, measures[filters++]);
  });
  ExpectSameMeasures(measures[1], measures[0]);
  EXPECT_LT(measures[0].back().size(), 50U);
}

using GPUN4 = GPUTest;

TEST_F(GPUN4, MatchesITKWithTheSettingsOfANTs)
{
  ExpectN4MatchesITK(Scan<Float3D, float>(), [](auto & filter) { SetLevels(filter, { 50, 50, 50, 50 }); });
}

TEST_F(GPUN4, MatchesITKWithConfidenceALabelAndOtherOrders)
{
  const Scan<Float2D, float> slice;
  const Scan<Float3D>        volume;
  for (const unsigned int order : { 1, 2, 3, 4, 5 })
  {
    SCOPED_TRACE(order);
    ExpectN4MatchesITK(slice, [&](auto & filter) {
      SetUnusual(filter, order);
      filter.SetMaskLabel(2);
    });
    ExpectN4MatchesITK(volume, [&](auto & filter) {
      SetUnusual(filter, order);
      filter.SetConfidenceImage(volume.Confidence());
    });
  }
}

TEST_F(GPUN4, MatchesITKWithPixelsThatAreNotPositiveAndNoMask)
{
  const Scan<Float2D> scan;
  std::fill_n(scan.image->GetBufferPointer() + 500, 900, 0);
  scan.image->GetBufferPointer()[2000] = -2;
  ExpectN4MatchesITK(scan, [](auto & filter) {
    filter.SetMaskImage(nullptr);
    SetLevels(filter, { 10, 10 });
  });
}

TEST_F(GPUN4, FollowsTheLinkedITKWhereTheFirstPixelsAreTheDarkest)
{
  const Scan<Float2D> scan;
  for (const int i : { 0, 1, 2 })
  {
    scan.image->GetBufferPointer()[40 * i] = 0.01F * static_cast<float>(i + 1);
    scan.mask->GetBufferPointer()[40 * i] = 1;
  }
  ExpectN4MatchesITK(scan, [](auto & filter) { SetLevels(filter, { 3 }); });
}

TEST_F(GPUN4, BuildsOnTheLastUpdateAsITKDoes)
{
  const Scan<Float2D> scan;
  const auto          filter = NewFilter<N4<Float2D>>(scan.image);
  const auto          reference = NewReference<N4<Float2D>>(scan.image);
  SetLevels(*filter, { 4, 4 });
  SetLevels(*reference, { 4, 4 });
  for (int update = 0; update < 2; ++update)
  {
    scan.image->Modified();
    ExpectSameUpdate(*filter, *reference);
  }
}

TEST_F(GPUN4, ObserversSeeTheLatticeAndMayEndALevel)
{
  std::vector<Lattice<2>::ConstPointer> lattices;
  ExpectN4MatchesITK(Scan<Float2D>(), [&](auto & filter) {
    SetLevels(filter, { 2, 9 });
    filter.AddObserver(itk::IterationEvent(), [&](const itk::EventObject &) {
      lattices.emplace_back(filter.GetLogBiasFieldControlPointLattice());
      filter.SetConvergenceThreshold(filter.GetCurrentLevel());
    });
  });
  ASSERT_EQ(lattices.size(), 6U);
  for (std::size_t i = 0; i < 3; ++i)
  {
    ExpectSameGrid(*lattices[i + 3], *lattices[i]);
    EXPECT_TRUE(IsClose(SamplesOf(*lattices[i + 3]), SamplesOf(*lattices[i]), 1e-3));
  }
}

/** The share of a known shading that is left, by its deviation in the mask. The scan's own field is taken off. */
template <typename TImage>
double
ShadingLeft(bool onGPU)
{
  const Scan<TImage> plain(0), shaded;
  const auto         fieldOf = [&](const Scan<TImage> & scan) {
    const auto filter = NewFilter<N4<TImage>>(scan.image);
    filter->SetMaskImage(scan.mask);
    filter->SetGPUEnabled(onGPU);
    SetLevels(*filter, { 50, 50 });
    filter->Update();
    return LogFieldOf(*filter);
  };
  const auto own = fieldOf(plain), found = fieldOf(shaded);
  const auto deviation = [&](double removed) {
    double count = 0, sum = 0, squares = 0;
    for (std::size_t i = 0; i < own.size(); ++i)
    {
      const double counts = shaded.mask->GetBufferPointer()[i] != 0 ? 1 : 0;
      const double left = shaded.logShading[i] - removed * (found[i] - own[i]);
      count += counts;
      sum += counts * left;
      squares += counts * left * left;
    }
    return std::sqrt(squares / count - std::pow(sum / count, 2));
  };
  return deviation(1) / deviation(0);
}

TEST_F(GPUN4, RemovesAKnownShadingAsWellAsITK)
{
  for (const auto shadingLeft : { ShadingLeft<Float2D>, ShadingLeft<Float3D> })
  {
    const double left = shadingLeft(true);
    EXPECT_LT(left, 0.3);
    EXPECT_NEAR(left, shadingLeft(false), 0.002);
  }
}

TEST_F(GPUN4, HasTheSameBitsEachTimeAndDownloadsNothingInBetween)
{
  const Scan<Float3D> scan;
  const auto          run = [&](bool observed) {
    const auto filter = NewFilter<N4<Float3D>>(scan.image);
    Measures   measures;
    filter->SetMaskImage(scan.mask);
    SetLevels(*filter, { 20, 20 });
    if (observed)
    {
      Observe(*filter, measures);
    }
    return Float3D::Pointer(&UpdateOnGPU(*filter));
  };
  const auto first = run(true);
  cuda::ResetStatistics();
  EXPECT_TRUE(IsIdentical(SamplesOf(*run(false)), SamplesOf(*first)));
  // The image and the mask go up. The last measure's ratios and the output come down.
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded / SamplesOf(*first).count, 5U);
  EXPECT_EQ(cuda::GetStatistics().bytesDownloaded / SamplesOf(*first).count, 8U);
}

TEST_F(GPUN4, StaysOnTheDeviceInAChainUnderTheGlobalReleaseFlag)
{
  const auto run = [](bool releases) {
    const auto first = NewFilter<N4<Float3D>>(Scan<Float3D>().image);
    const auto second = NewFilter<N4<Float3D>>(first->GetOutput());
    SetLevels(*first, { 2 });
    SetLevels(*second, { 2 });
    cuda::ResetStatistics();
    itk::DataObject::SetGlobalReleaseDataFlag(releases);
    EXPECT_NO_THROW(UpdateOnGPU(*second));
    EXPECT_EQ(itk::DataObject::GetGlobalReleaseDataFlag(), releases);
    itk::DataObject::GlobalReleaseDataFlagOff();
    return Float3D::Pointer(second->GetOutput());
  };
  const auto chained = run(true);
  EXPECT_EQ(cuda::GetStatistics().bytesUploaded / SamplesOf(*chained).count, sizeof(float));
  EXPECT_TRUE(IsIdentical(SamplesOf(*chained), SamplesOf(*run(false))));
}

TEST_F(GPUN4, AnAbortedUpdateLeavesNothingToBuildOn)
{
  const Scan<Float2D> scan;
  const auto          filter = NewFilter<N4<Float2D>>(scan.image), fresh = NewFilter<N4<Float2D>>(scan.image);
  filter->AddObserver(itk::IterationEvent(), [&](const itk::EventObject &) { filter->AbortGenerateDataOn(); });
  EXPECT_THROW(filter->Update(), itk::ProcessAborted);
  filter->RemoveAllObservers();
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(UpdateOnGPU(*fresh))));
}

TEST_F(GPUN4, LeavesOutPixelsThatAreNotFinite)
{
  const Scan<Float2D> scan;
  const auto          fieldNow = [&] {
    const auto filter = NewFilter<N4<Float2D>>(scan.image);
    filter->SetMaskImage(scan.mask);
    UpdateOnGPU(*filter);
    return LogFieldOf(*filter);
  };
  const std::size_t middle = SamplesOf(*scan.image).count / 2;
  std::fill_n(scan.mask->GetBufferPointer() + middle, 3, 0);
  const auto expected = fieldNow();
  std::fill_n(scan.mask->GetBufferPointer() + middle, 3, 1);
  std::copy_n(std::vector{ NAN, HUGE_VALF, -HUGE_VALF }.data(), 3, scan.image->GetBufferPointer() + middle);
  EXPECT_EQ(fieldNow(), expected);
}

TEST_F(GPUN4, SaysWhatNeedsTheCPUAndThenShowsITKsState)
{
  const Scan<Float2D> scan;
  const auto          filter = NewFilter<N4<Float2D>>(scan.image);
  SetLevels(*filter, { 3 });
  UpdateOnGPU(*filter);
  filter->SetNumberOfHistogramBins(5000);
  EXPECT_TRUE(Throws("4096 bins", [&] { filter->Update(); }));
  SetLevels(*filter, { 1, 1 });
  filter->SetNumberOfFittingLevels(itk::MakeVector(1U, 2U));
  EXPECT_TRUE(Throws("levels of N4 differ", [&] { filter->Update(); }));
  filter->GPUEnabledOff();
  filter->Update();
  EXPECT_EQ(filter->GetCurrentLevel(), 2U);
  EXPECT_EQ(filter->GetElapsedIterations(), 2U);
}

using N4Errors = BothPathsTest;
INSTANTIATE_ON_BOTH_PATHS(N4Errors);

TEST_P(N4Errors, NameAnEmptyMaskAndAConstantImage)
{
  const Scan<Float2D> scan;
  const auto          filter = NewFilter<N4<Float2D>>(scan.image);
  SetLevels(*filter, { 1 });
  filter->SetMaskImage(scan.mask);
  filter->UseMaskLabelOn();
  filter->SetMaskLabel(9);
  EXPECT_TRUE(Throws("the mask is empty", [&] { Run(*filter); }));
  filter->SetMaskLabel(1);
  Run(*filter);
  scan.image->FillBuffer(5);
  scan.image->GetBufferPointer()[0] = 6;
  scan.image->Modified();
  EXPECT_TRUE(Throws("constant within the mask", [&] { Run(*filter); }));
}

template <typename TLattice>
typename TLattice::Pointer
NoiseLattice(const typename TLattice::SizeType & size)
{
  const auto lattice = NoiseImage<TLattice>(size);
  lattice->SetRegions(size);
  return lattice;
}

/** The lattice has one axis of each kind: a closed cubic one, a linear one and, in 3D, a quintic one. */
template <typename TFilter>
void
SetSpline(TFilter & filter)
{
  constexpr unsigned int Dimension = TFilter::ImageDimension;
  const auto             grid = EmptyImage<itk::Image<float, Dimension>>(SmallSize<Dimension>());
  filter.SetSize(SmallSize<Dimension>());
  filter.SetOrigin(grid->GetOrigin() + grid->GetSpacing());
  filter.SetSpacing(grid->GetSpacing() * 2);
  filter.SetDirection(grid->GetInverseDirection());
  filter.SetSplineOrder(typename TFilter::ArrayType(std::array{ 3U, 1U, 5U }.data()));
  filter.SetCloseDimension(typename TFilter::ArrayType(std::array{ 1U, 0U, 0U }.data()));
}

TEST(ControlPointOperators, MatchITK)
{
  const auto lattice = NoiseLattice<Lattice<3>>({ { 7, 5, 9 } });
  const auto reference = NewReference<itk::CudaBSplineControlPointImageFilter<Lattice<3>>>(lattice);
  SetSpline(*reference);
  reference->Update();
  const auto found = on_host::Evaluate({ { 3, 1, 5 }, { true, false, false } },
                                       cuda::detail::AccessTo(lattice.GetPointer())->ForReading(),
                                       cuda::detail::BoxOf(reference->GetOutput()->GetBufferedRegion()).size);
  EXPECT_TRUE(IsClose(SamplesOf(found), SamplesOf(*reference->GetOutput()), 1e-6));
}

template <typename TLattice>
void
ExpectControlPointsMatchITK(const typename TLattice::SizeType & points)
{
  using Filter = itk::CudaBSplineControlPointImageFilter<TLattice>;
  const auto lattice = NoiseLattice<TLattice>(points);
  const auto reference = NewReference<Filter>(lattice);
  const auto run = [&] {
    const auto filter = NewFilter<Filter>(lattice);
    SetSpline(*filter);
    return typename TLattice::Pointer(&UpdateOnGPU(*filter));
  };
  SetSpline(*reference);
  reference->Update();
  const auto whole = run();
  ExpectSameGrid(*whole, *reference->GetOutput());
  EXPECT_TRUE(IsClose(SamplesOf(*whole), SamplesOf(*reference->GetOutput()), 1e-6));
  const MemoryLimit limit(SamplesOf(*whole).count * sizeof(float) / 2);
  EXPECT_TRUE(IsIdentical(SamplesOf(*run()), SamplesOf(*whole)));
}

using GPUControlPoints = GPUTest;

TEST_F(GPUControlPoints, MatchITKWholeAndInPieces)
{
  ExpectControlPointsMatchITK<Lattice<3>>({ { 7, 5, 9 } });
  ExpectControlPointsMatchITK<itk::Image<itk::Vector<float, 2>, 2>>({ { 4, 90 } });
}

TEST_F(GPUControlPoints, NeedASizeAndEnoughPoints)
{
  const auto filter =
    NewFilter<itk::CudaBSplineControlPointImageFilter<Lattice<2>>>(NoiseLattice<Lattice<2>>({ 3, 4 }));
  EXPECT_TRUE(Throws("Size must be specified", [&] { filter->Update(); }));
  filter->SetSize({ 9, 9 });
  EXPECT_TRUE(Throws("no more control points than its order", [&] { filter->Update(); }));
}
} // namespace
} // namespace test
