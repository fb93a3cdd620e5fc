// SPDX-License-Identifier: Apache-2.0
// Where ITK's code fails, a class gives the true value on the GPU and on the CPU alike.
#include "factory/DiffusionEntries.h"
#include "factory/FiniteDifferenceEntries.h"
#include "factory/GaussianEntries.h"
#include "factory/IntensityEntries.h"
#include "factory/NeighborhoodEntries.h"
#include "support/BothPaths.h"

namespace test
{
namespace
{
using Field2D = itk::Image<itk::Vector<float, 2>, 2>;
using Field3D = itk::Image<itk::Vector<float, 3>, 3>;
using OneResult = BothPathsTest;
using GPUOneResult = GPUTest;

TEST_P(OneResult, CastIntoAVectorImageKeepsEveryPixel)
{
  const auto input = NoiseImage<Field2D>();
  const auto cast = NewFilter<itk::CudaCastImageFilter<Field2D, itk::VectorImage<float, 2>>>(input);
  EXPECT_TRUE(IsIdentical(SamplesOf(Run(*cast)), SamplesOf(*input)));
}

TEST_P(OneResult, GaussianGradientRotatesEachComponentOfAVectorImage)
{
  const auto input = EmptyImage<Field2D>(SmallSize<2>());
  Paint(*input,
        [](const auto & point) { return itk::MakeVector(point[0] + 2 * point[1], 5 * point[1] - 3 * point[0]); });
  const auto gradient =
    NewFilter<itk::CudaGradientRecursiveGaussianImageFilter<Field2D, itk::VectorImage<float, 2>>>(input);
  const auto               found = Run(*gradient).GetPixel(CenterOf(*input));
  const std::vector<float> slopes{ 1, 2, -3, 5 };
  EXPECT_TRUE(IsClose({ found.GetDataPointer(), found.GetSize(), cuda::ScalarTypeOf<float> }, SamplesOf(slopes), 1e-5));
}

TEST_P(OneResult, PrincipalComponentsHoldForSmallAndRepeatedSlopes)
{
  for (const auto & slopes :
       { itk::MakeVector(0.01, 0.005, 0.0025), itk::MakeVector(2.0, 2.0, 0.0), itk::MakeVector(3.0, 0.0, 0.0) })
  {
    const auto input = EmptyImage<Field3D>({ { 5, 5, 5 } });
    Paint(*input, [&slopes](const auto & point) {
      return itk::MakeVector(slopes[0] * point[0], slopes[1] * point[1], slopes[2] * point[2]);
    });
    const auto   magnitude = NewFilter<itk::CudaVectorGradientMagnitudeImageFilter<Field3D>>(input);
    const double largest = slopes[0] * slopes[0];
    EXPECT_NEAR(Run(*magnitude).GetPixel(CenterOf(*input)), largest - slopes[1] * slopes[1], 1e-5 * largest);
  }
}

TEST_P(OneResult, MagnitudesHoldAtAnyIntensity)
{
  for (const double unit : { 1e-23, 1.0, 1e20 })
  {
    const auto input = EmptyImage<Float2D>(SmallSize<2>());
    input->SetSpacing(itk::MakeFilled<Float2D::SpacingType>(1.0));
    Paint(*input, [unit](const auto & point) { return unit * (3 * point[0] + 4 * point[1]); });
    const auto gaussian = NewFilter<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<Float2D>>(input);
    EXPECT_NEAR(Run(*gaussian).GetPixel(CenterOf(*input)) / unit, 5, 1e-4) << unit;
    const auto sobel = NewFilter<itk::CudaSobelEdgeDetectionImageFilter<Float2D, Float2D>>(input);
    EXPECT_NEAR(Run(*sobel).GetPixel(CenterOf(*input)) / unit, 40, 1e-3) << unit;
  }
}

TEST_P(OneResult, NothingToDoLeavesTheInput)
{
  const auto constant = EmptyImage<Float2D>(SmallSize<2>());
  constant->FillBuffer(7);
  const auto sharpening = NewFilter<itk::CudaLaplacianSharpeningImageFilter<Float2D, Float2D>>(constant);
  EXPECT_TRUE(IsIdentical(SamplesOf(Run(*sharpening)), SamplesOf(*constant)));

  using Gradients = Rebind<Float2D, itk::CovariantVector<float, 2>>;
  const auto field = NoiseImage<Gradients>();
  const auto flow = NewFilter<itk::CudaGradientVectorFlowImageFilter<Gradients, Gradients>>(field);
  flow->SetIterationNum(0);
  EXPECT_TRUE(IsIdentical(SamplesOf(Run(*flow)), SamplesOf(*field)));
}
INSTANTIATE_ON_BOTH_PATHS(OneResult);

TEST_F(GPUOneResult, HighDerivativesAlongOnePixelAreITKs)
{
  const auto input = NoiseImage<Float3D>({ { 37, 29, 1 } });
  for (unsigned int order = 1; order <= 6; ++order)
  {
    const auto alongZ = [order](auto & filter) {
      filter->SetDirection(2);
      filter->SetOrder(order);
      filter->Update();
      return SamplesOf(*filter->GetOutput());
    };
    using Derivative = itk::CudaDerivativeImageFilter<Float3D, Float3D>;
    const auto ours = NewFilter<Derivative>(input);
    const auto reference = NewReference<Derivative>(input);
    EXPECT_TRUE(IsClose(alongZ(ours), alongZ(reference), 1e-6)) << order;
  }
}

TEST_F(GPUOneResult, AFunctorThatIsSetThroughITKsClassIsUsed)
{
  using Magnitude = itk::CudaVectorMagnitudeImageFilter<Field2D, Float2D>;
  const auto input = NoiseImage<Field2D>();
  const auto filter = NewFilter<Magnitude>(input);
  UpdateOnGPU(*filter);
  Magnitude::CPUFilterType & parent = *filter;
  parent.SetFunctor([](const Field2D::PixelType & vector) { return vector[1]; });
  EXPECT_TRUE(Throws("functor", [&filter] { filter->Update(); }));
  cuda::SetRequireGPU(false);
  filter->Update();
  EXPECT_EQ(filter->GetOutput()->GetPixel(CenterOf(*input)), input->GetPixel(CenterOf(*input))[1]);
}
} // namespace
} // namespace test
