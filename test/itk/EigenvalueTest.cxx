// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/HessianMeasure.h"
#include "CudaImageFeatures/VectorGradientMagnitude.h"
#include "support/TileHarness.h"
#include "itkHessian3DToVesselnessMeasureImageFilter.h"
#include "itkHessianToObjectnessMeasureImageFilter.h"
#include "itkSymmetricEigenAnalysisImageFilter.h"
#include "support/Filters.h"
#include "support/Tensors.h"

namespace test
{
namespace
{
using Tensors = TensorImage<double, 3>;

template <unsigned int VDimension, bool VApproximate>
struct QuickOperator : cuda::detail::TensorOperator<double, cuda::Vec<double, VDimension>, VDimension>
{
  template <typename TNeighborhood>
  cuda::Vec<double, VDimension>
  operator()(const TNeighborhood & at) const
  {
    using namespace cuda::detail;
    const auto tensor = this->TensorAt(at);
    const int  exponent = CommonExponent(tensor);
    auto       values = Cast<double>(QuickEigenvalues<VApproximate>(Narrowed(tensor, exponent)));
    for (double & value : values.values)
    {
      value = std::ldexp(value, exponent);
    }
    return values;
  }
};

template <unsigned int VDimension>
void
ExpectAccurate()
{
  const auto tensors = HardTensors<VDimension>();
  EXPECT_LE(EigenvalueError(
              *tensors, SamplesOf(RunThroughTiles(cuda::EigenvaluesOperator<double, double, VDimension>(), tensors))),
            1e-14);
  EXPECT_LE(EigenvalueError(*tensors, SamplesOf(RunThroughTiles(QuickOperator<VDimension, false>(), tensors))), 1e-6);
  EXPECT_LE(EigenvalueError(*tensors, SamplesOf(RunThroughTiles(QuickOperator<VDimension, true>(), tensors))), 5e-4);
}

TEST(EigenvaluesOnHost, AccurateOnHardTensors)
{
  ExpectAccurate<2>();
  ExpectAccurate<3>();
}

TEST(EigenvaluesOnHost, UnsortedOrderIsITKs)
{
  const auto tensors = NoiseImage<Tensors>();
  const auto filter =
    NewFilter<itk::SymmetricEigenAnalysisImageFilter<Tensors, itk::Image<itk::FixedArray<double, 3>, 3>>>(tensors);
  filter->OrderEigenValuesBy(itk::EigenValueOrderEnum::DoNotOrder);
  filter->Update();
  const cuda::EigenvaluesOperator<double, double, 3> unsorted(cuda::EigenvalueOrder::AsFound);
  EXPECT_TRUE(IsClose(SamplesOf(RunThroughTiles(unsorted, tensors)), SamplesOf(*filter->GetOutput()), 1e-13));
  const cuda::EigenvaluesOperator<double, float, 3> toFloat(cuda::EigenvalueOrder::AsFound);
  EXPECT_TRUE(IsClose(SamplesOf(RunThroughTiles(toFloat, tensors)), SamplesOf(*filter->GetOutput()), 1e-6));
}

template <typename T>
typename TensorImage<T, 3>::Pointer
NoiseOfScale(double scale)
{
  auto tensors = EmptyImage<TensorImage<T, 3>>({ { 20, 15, 10 } });
  FillWithNoise(SamplesOf(*tensors), -scale, scale, 1);
  return tensors;
}

TEST(EigenvaluesOnHost, FloatTensorsOfAnyScale)
{
  for (const double scale : { 1e-36, 1e-20, 1.0, 1e20, 1e38 })
  {
    const auto tensors = NoiseOfScale<float>(scale);
    for (const auto order : { cuda::EigenvalueOrder::ByValue, cuda::EigenvalueOrder::ByMagnitude })
    {
      EXPECT_TRUE(IsClose(SamplesOf(RunThroughTiles(cuda::EigenvaluesOperator<float, float, 3>(order), tensors)),
                          SamplesOf(RunThroughTiles(cuda::EigenvaluesOperator<float, double, 3>(order), tensors)),
                          1e-6))
        << scale;
    }
  }
}

TEST(EigenvaluesOnHost, ObjectnessOfAnyScale)
{
  using Double3D = itk::Image<double, 3>;
  for (const double scale : { 1e-100, 1e-20, 1e20, 1e100 })
  {
    const auto           tensors = NoiseOfScale<double>(scale);
    const auto           filter = NewFilter<itk::HessianToObjectnessMeasureImageFilter<Tensors, Double3D>>(tensors);
    cuda::HessianMeasure measure;
    measure.gamma = scale;
    filter->SetGamma(scale);
    filter->Update();
    EXPECT_TRUE(IsClose(SamplesOf(RunThroughTiles(cuda::HessianMeasureOperator<double, double, 3>(measure), tensors)),
                        SamplesOf(*filter->GetOutput()),
                        1e-5))
      << scale;
  }
}

TEST(EigenvaluesOnHost, VectorGradientMagnitudeInFloatAtAnyScale)
{
  const auto field = EmptyImage<itk::Image<itk::Vector<float, 3>, 3>>({ { 20, 15, 10 } });
  for (const bool principal : { false, true })
  {
    for (const double scale : { principal ? 1e-18 : 1e-30, 1.0, principal ? 1e18 : 1e38 })
    {
      FillWithNoise(SamplesOf(*field), -scale, scale, 1);
      const cuda::VectorGradientMagnitudeOperator<float, float, 3>  inFloat(principal, { 0.7, 1.1, 3 });
      const cuda::VectorGradientMagnitudeOperator<float, double, 3> inDouble(principal, { 0.7, 1.1, 3 });
      EXPECT_TRUE(
        IsClose(SamplesOf(RunThroughTiles(inFloat, field)), SamplesOf(RunThroughTiles(inDouble, field)), 1e-6))
        << scale;
    }
  }
}

TEST(EigenvaluesOnHost, NarrowingAgreesWithACast)
{
  using cuda::detail::Narrowed;
  for (const double value : { 0.0, -1.0, 0.1, 1 - 1e-12, -3.4e38, 2e-38, HUGE_VAL })
  {
    EXPECT_EQ(Narrowed(value), static_cast<float>(value));
  }
  EXPECT_EQ(Narrowed(-1e300), -HUGE_VALF);
  EXPECT_EQ(Narrowed(1e-300), 0);
  EXPECT_EQ(Narrowed(0x1.8p600, 599), 3);
  EXPECT_TRUE(std::isnan(Narrowed(std::nan(""), 1022)));
}

TEST(EigenvaluesOnHost, MeasuresMatchITK)
{
  const auto tensors = NoiseImage<Tensors>({ { 20, 15, 10 } }, 0.01);
  const auto expectMatches = [&tensors](const cuda::HessianMeasure & measure, itk::ImageSource<Float3D> & filter) {
    filter.Update();
    EXPECT_TRUE(IsClose(SamplesOf(RunThroughTiles(cuda::HessianMeasureOperator<double, float, 3>(measure), tensors)),
                        SamplesOf(*filter.GetOutput()),
                        1e-5));
  };
  expectMatches({ cuda::HessianMeasure::Kind::Vesselness },
                *NewFilter<itk::Hessian3DToVesselnessMeasureImageFilter<float>>(tensors));
  const auto objectness = NewFilter<itk::HessianToObjectnessMeasureImageFilter<Tensors, Float3D>>(tensors);
  for (unsigned int i = 0; i < 96; ++i)
  {
    SCOPED_TRACE(i);
    const cuda::HessianMeasure measure{ {},     (i & 1U) * 0.4, (i & 2U) * 0.3, (i & 4U) * 2.0,
                                        i / 32, (i & 8U) != 0,  (i & 16U) != 0 };
    objectness->SetAlpha(measure.alpha);
    objectness->SetBeta(measure.beta);
    objectness->SetGamma(measure.gamma);
    objectness->SetObjectDimension(measure.objectDimension);
    objectness->SetBrightObject(measure.brightObject);
    objectness->SetScaleObjectnessMeasure(measure.scaleObjectness);
    expectMatches(measure, *objectness);
  }
}
} // namespace
} // namespace test
