// SPDX-License-Identifier: Apache-2.0
#include "itkCudaGradientImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaImageFeaturesFactory.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkHessianRecursiveGaussianImageFilter.h"
#include "itkUnsharpMaskImageFilter.h"
#include "itkVectorGradientMagnitudeImageFilter.h"
#include "support/Filters.h"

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

using GPUFactory = GPUTest;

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
  ExpectCompositeUsesTheGPU<itk::UnsharpMaskImageFilter<Float3D, Float3D>>(1e-5);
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
