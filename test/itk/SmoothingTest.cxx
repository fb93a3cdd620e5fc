// SPDX-License-Identifier: Apache-2.0
#include "factory/SmoothingEntries.h"
#include "support/Filters.h"
#include "support/Tensors.h"

namespace test
{
namespace
{
template <typename T>
using GPUSmoothingOfEveryType = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUSmoothingOfEveryType, ImageTypes);

TYPED_TEST(GPUSmoothingOfEveryType, OneAxis)
{
  const auto input = NoiseImage<TypeParam>();
  for (unsigned int i = 0; i < 3 * TypeParam::ImageDimension; ++i)
  {
    SCOPED_TRACE(i);
    ExpectMatchesITK<itk::CudaRecursiveGaussianImageFilter<TypeParam, Rebind<TypeParam, float>>>(
      input, GaussianTolerance, [i](auto & filter) {
        filter.SetSigma(1.7);
        filter.SetOrder(static_cast<itk::GaussianOrderEnum>(i % 3));
        filter.SetDirection(i / 3);
        filter.SetNormalizeAcrossScale(i % 2 == 0);
      });
  }
}

TYPED_TEST(GPUSmoothingOfEveryType, RecursiveIntoTheSameType)
{
  // ITK keeps its passes in float, which holds 24 bits of an integer.
  const auto input = EmptyImage<TypeParam>(SmallSize<TypeParam::ImageDimension>());
  FillWithNoise(
    SamplesOf(*input), 5, std::min<double>(std::numeric_limits<typename TypeParam::PixelType>::max() - 5, 1e6), 1);
  for (const double sigma : { 0.8, 12.0 })
  {
    ExpectMatchesITK<itk::CudaSmoothingRecursiveGaussianImageFilter<TypeParam>>(
      input, GaussianTolerance, [sigma](auto & filter) { filter.SetSigma(sigma); });
  }
}

TYPED_TEST(GPUSmoothingOfEveryType, DiscreteIntoTheSameType)
{
  const auto input = NoiseImage<TypeParam>();
  // A plateau, where truncating each pass turns the last bit of a sum into a whole step.
  std::fill_n(input->GetBufferPointer(), input->GetBufferedRegion().GetNumberOfPixels() / 2, 100);
  ExpectMatchesITK<itk::CudaDiscreteGaussianImageFilter<TypeParam>>(
    input, { 1e-6, 0 }, [](auto & filter) { filter.SetVariance(1.5); });
}

using GPUSmoothing = GPUTest;
using Smoothing3D = itk::CudaSmoothingRecursiveGaussianImageFilter<Float3D>;
using Discrete3D = itk::CudaDiscreteGaussianImageFilter<Float3D>;

TEST_F(GPUSmoothing, LinesOfAnyLength)
{
  for (const itk::SizeValueType length : { 4, 16, 17, 32, 33, 100, 256, 511, 512, 513, 700, 1025, 70'001 })
  {
    for (unsigned int axis = 0; axis < 2; ++axis)
    {
      SCOPED_TRACE(::testing::Message() << length << " along " << axis);
      auto size = itk::Size<2>::Filled(length > 2000 ? 5 : 45);
      size[axis] = length;
      ExpectMatchesITK<itk::CudaRecursiveGaussianImageFilter<Float2D, Float2D>>(
        NoiseImage<Float2D>(size), GaussianTolerance, [axis](auto & filter) {
          filter.SetSigma(30);
          filter.SetDirection(axis);
          filter.SetFirstOrder();
        });
    }
  }
}

TEST_F(GPUSmoothing, VectorAndTensorPixels)
{
  using Field = itk::Image<itk::Vector<float, 3>, 3>;
  using Channels = itk::VectorImage<unsigned short, 3>;
  const auto sigmas = [](auto & filter) { filter.SetSigmaArray(itk::MakeVector(1.0, 2.5, 4.0)); };
  ExpectMatchesITK<itk::CudaSmoothingRecursiveGaussianImageFilter<Field>>(
    NoiseImage<Field>(), GaussianTolerance, sigmas);
  ExpectMatchesITK<itk::CudaSmoothingRecursiveGaussianImageFilter<Channels>>(
    NoiseImage<Channels>(SmallSize<3>(), 0.5, 9), GaussianTolerance, sigmas);
  ExpectMatchesITK<itk::CudaDiscreteGaussianImageFilter<Field>>(NoiseImage<Field>(), GaussianTolerance, sigmas);
  ExpectMatchesITK<itk::CudaRecursiveGaussianImageFilter<TensorImage<double, 2>>>(
    NoiseImage<TensorImage<double, 2>>(), { 1e-12 }, [](auto & filter) { RequestPart(filter); });
}

TEST_F(GPUSmoothing, InPlaceTakesOverTheInputsBuffer)
{
  for (const std::size_t bytes : { cuda::NoMemoryLimit, std::size_t{ 40'000 } })
  {
    const MemoryLimit limit(bytes);
    const auto        input = NoiseImage<Float3D>();
    const float *     buffer = input->GetBufferPointer();
    const auto        apart = NewFilter<Smoothing3D>(input);
    const auto        inPlace = NewFilter<Smoothing3D>(input);
    inPlace->InPlaceOn();
    const Samples expected = SamplesOf(UpdateOnGPU(*apart));
    EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*inPlace)), expected));
    EXPECT_EQ(inPlace->GetOutput()->GetBufferPointer(), buffer);
    EXPECT_EQ(input->GetBufferPointer(), nullptr);
  }
}

TEST_F(GPUSmoothing, ITKsExceptionsStayExceptions)
{
  EXPECT_TRUE(Throws("less than 4", [] { NewFilter<Smoothing3D>(NoiseImage<Float3D>({ { 9, 9, 3 } }))->Update(); }));
  const auto input = NoiseImage<Float3D>();
  const auto filter = NewFilter<Smoothing3D>(input);
  filter->SetSigma(0);
  EXPECT_TRUE(Throws("greater than zero", [&] { filter->Update(); }));
  input->SetSpacing(itk::MakeFilled<Float3D::SpacingType>(4e-9));
  filter->SetSigma(8e-9);
  EXPECT_TRUE(Throws("suspiciously small", [&] { filter->Update(); }));
}

TEST_F(GPUSmoothing, DiscreteWithEverySetter)
{
  itk::PeriodicBoundaryCondition<Float3D> periodic;
  itk::ConstantBoundaryCondition<Float3D> constant;
  constant.SetConstant(300);
  const auto input = NoiseImage<Float3D>({ { 70, 50, 40 } });
  for (unsigned int i = 0; i < 12; ++i)
  {
    SCOPED_TRACE(i);
    ExpectMatchesITK<Discrete3D>(input, GaussianTolerance, [&](auto & filter) {
      filter.SetVariance(itk::MakeVector(0.3 + 4 * i, 4.0, 1.0 + i));
      filter.SetMaximumError(i % 2 == 0 ? 0.01 : 0.001);
      filter.SetMaximumKernelWidth(i == 11 ? 5 : 40);
      filter.SetFilterDimensionality(i < 4 ? i : 3);
      filter.SetUseImageSpacing(i % 3 != 0);
      if (i >= 4 && i < 8)
      {
        filter.SetInputBoundaryCondition(i % 2 == 0 ? static_cast<itk::ImageBoundaryCondition<Float3D> *>(&periodic)
                                                    : &constant);
        filter.SetRealBoundaryCondition(i < 6 ? static_cast<itk::ImageBoundaryCondition<Float3D> *>(&periodic)
                                              : &constant);
      }
      if (i >= 7)
      {
        RequestPart(filter);
      }
    });
  }
  using Short3D = itk::Image<short, 3>;
  ExpectMatchesITK<itk::CudaDiscreteGaussianImageFilter<Short3D, Float3D>>(
    NoiseImage<Short3D>(), GaussianTolerance, [](auto & filter) { filter.SetSigma(1.0); });
}

TEST_F(GPUSmoothing, DiscreteNamesItsLimit)
{
  const auto filter = NewFilter<Discrete3D>(NoiseImage<Float3D>());
  filter->SetMaximumKernelWidth(200);
  filter->SetSigma(18.0);
  EXPECT_TRUE(Throws("above 64 pixels", [&] { filter->Update(); }));
}
} // namespace
} // namespace test
