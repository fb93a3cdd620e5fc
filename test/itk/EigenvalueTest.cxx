// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/HessianMeasure.h"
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

template <unsigned int VDimension>
struct QuickOperator : cuda::detail::TensorOperator<double, cuda::Vec<double, VDimension>, VDimension>
{
  template <typename TNeighborhood>
  cuda::Vec<double, VDimension>
  operator()(const TNeighborhood & at) const
  {
    return cuda::detail::QuickEigenvalues(this->TensorAt(at));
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
  EXPECT_LE(EigenvalueError(*tensors, SamplesOf(RunThroughTiles(QuickOperator<VDimension>(), tensors))), 1e-7);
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
