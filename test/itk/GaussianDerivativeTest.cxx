// SPDX-License-Identifier: Apache-2.0
#include "factory/GaussianEntries.h"
#include "factory/MeasureEntries.h"
#include "factory/SmoothingEntries.h"
#include "support/Filters.h"
#include "support/Tensors.h"

namespace test
{
namespace
{
template <typename TImage>
void
ExpectAllMatch(const itk::SmartPointer<TImage> & input, double sigma, bool normalize = false)
{
  SCOPED_TRACE(::testing::Message() << "sigma " << sigma << ", size " << input->GetBufferedRegion().GetSize());
  using Real = Rebind<TImage, float>;
  const auto configure = [=](auto & filter) {
    filter.SetSigma(sigma);
    filter.SetNormalizeAcrossScale(normalize);
  };
  ExpectMatchesITK<itk::CudaGradientRecursiveGaussianImageFilter<TImage>>(input, GaussianTolerance, configure);
  ExpectMatchesITK<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<TImage, Real>>(
    input, GaussianTolerance, configure);
  ExpectMatchesITK<itk::CudaLaplacianRecursiveGaussianImageFilter<TImage, Real>>(input, GaussianTolerance, configure);
  ExpectMatchesITK<itk::CudaHessianRecursiveGaussianImageFilter<TImage>>(input, GaussianTolerance, configure);
}

template <typename T>
using GPUGaussianDerivativesOfEveryType = TypedGPUTest<T>;
TYPED_TEST_SUITE(GPUGaussianDerivativesOfEveryType, ImageTypes);

// Only the first pass sees the input's type, and all four filters share it.
TYPED_TEST(GPUGaussianDerivativesOfEveryType, Gradient)
{
  for (const double sigma : { 1.3, 12.0 })
  {
    ExpectMatchesITK<itk::CudaGradientRecursiveGaussianImageFilter<TypeParam>>(
      NoiseImage<TypeParam>(), GaussianTolerance, [sigma](auto & filter) { filter.SetSigma(sigma); });
  }
}

using GPUGaussianDerivatives = GPUTest;

TEST_F(GPUGaussianDerivatives, SigmaFromHalfAPixelToFifty)
{
  for (const double sigma : { 0.5, 2.0, 8.0, 50.0 })
  {
    ExpectAllMatch(NoiseImage<Float2D>(), sigma, true);
    ExpectAllMatch(NoiseImage<Float3D>(), sigma);
  }
}

TEST_F(GPUGaussianDerivatives, LongAndShortLines)
{
  ExpectAllMatch(NoiseImage<Float2D>({ { 1100, 600 } }), 3);
  for (const auto & size :
       { itk::Size<3>{ { 600, 12, 30 } }, { { 5, 530, 30 } }, { { 4, 40, 1030 } }, { { 300, 4, 40 } } })
  {
    ExpectAllMatch(NoiseImage<Float3D>(size), 3);
  }
}

TEST_F(GPUGaussianDerivatives, FaintBlobOnALargeOffset)
{
  const auto input = EmptyImage<Float3D>(SmallSize<3>());
  const auto center = input->TransformIndexToPhysicalPoint<double>(CenterOf(*input));
  Paint(*input, [&center](const auto & p) { return 30000 + std::exp(-p.SquaredEuclideanDistanceTo(center) / 50); });
  ExpectAllMatch(input, 2);
}

/** Whether the filter matches ITK in the half of the image that lies farthest along x from the first pixel. */
template <typename TFilter>
::testing::AssertionResult
FarHalfMatches(const Float3D * input)
{
  const auto filter = NewFilter<TFilter>(input);
  const auto reference = NewReference<TFilter>(input);
  reference->Update();
  const auto farHalf = [](const auto & image) {
    const Samples       all = SamplesOf(image);
    const std::size_t   row = image.GetBufferedRegion().GetSize(0) * image.GetNumberOfComponentsPerPixel();
    std::vector<double> half;
    for (std::size_t i = 0; i < all.count; ++i)
    {
      if (i % row >= row / 2)
      {
        half.push_back(all[i]);
      }
    }
    return half;
  };
  return IsClose(
    SamplesOf(farHalf(UpdateOnGPU(*filter))), SamplesOf(farHalf(*reference->GetOutput())), GaussianTolerance.error);
}

TEST_F(GPUGaussianDerivatives, TheFirstPixelDisturbsNothingFarAway)
{
  const auto input = EmptyImage<Float3D>({ { 240, 20, 18 } });
  for (const auto & [offset, first] : { std::pair{ 0.0, 1e6F }, { 0.0, -1e38F }, { 1e4, 0.0F } })
  {
    SCOPED_TRACE(first);
    FillWithNoise(SamplesOf(*input), offset, offset + 1, 1);
    input->GetBufferPointer()[0] = first;
    EXPECT_TRUE(FarHalfMatches<itk::CudaGradientRecursiveGaussianImageFilter<Float3D>>(input));
    EXPECT_TRUE(FarHalfMatches<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<Float3D>>(input));
    EXPECT_TRUE(FarHalfMatches<itk::CudaLaplacianRecursiveGaussianImageFilter<Float3D>>(input));
    EXPECT_TRUE(FarHalfMatches<itk::CudaHessianRecursiveGaussianImageFilter<Float3D>>(input));
  }
}

TEST_F(GPUGaussianDerivatives, OtherOutputsAndSetters)
{
  using Short2D = itk::Image<short, 2>;
  const auto shorts = NoiseImage<Short2D>(SmallSize<2>(), 0.05);
  ExpectMatchesITK<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<Short2D>>(
    shorts, GaussianTolerance, [](auto & filter) { filter.InPlaceOn(); });
  ExpectMatchesITK<itk::CudaLaplacianRecursiveGaussianImageFilter<Short2D>>(shorts, GaussianTolerance);
  const auto input = NoiseImage<Float3D>();
  ExpectMatchesITK<itk::CudaHessianRecursiveGaussianImageFilter<Float3D, TensorImage<float, 3>>>(input,
                                                                                                 GaussianTolerance);
  for (const bool direction : { false, true })
  {
    ExpectMatchesITK<itk::CudaGradientRecursiveGaussianImageFilter<Float3D, itk::VectorImage<float, 3>>>(
      input, GaussianTolerance, [direction](auto & filter) {
        filter.SetSigmaArray(itk::MakeVector(1.0, 3.0, 2.0));
        filter.SetUseImageDirection(direction);
      });
  }
}

TEST_F(GPUGaussianDerivatives, EachComponentOfAVectorGetsItsGradient)
{
  using Field = itk::Image<itk::Vector<float, 2>, 2>;
  using Fixed = itk::CudaGradientRecursiveGaussianImageFilter<Field, itk::Image<itk::Vector<float, 4>, 2>>;
  const auto field = NoiseImage<Field>();
  ExpectMatchesITK<Fixed>(field, GaussianTolerance);
  // With a VectorImage, ITK's rotation reads beyond the pixel.
  const auto fixed = NewFilter<Fixed>(field);
  const auto variable =
    NewFilter<itk::CudaGradientRecursiveGaussianImageFilter<Field, itk::VectorImage<float, 2>>>(field);
  EXPECT_TRUE(IsIdentical(SamplesOf(UpdateOnGPU(*variable)), SamplesOf(UpdateOnGPU(*fixed))));
}

TEST_F(GPUGaussianDerivatives, SignsAndScalesOnAPolynomial)
{
  const auto input = EmptyImage<Float3D>({ { 64, 48, 40 } });
  input->SetDirection(Float3D::DirectionType::GetIdentity());
  const auto index = CenterOf(*input);
  const auto center = input->TransformIndexToPhysicalPoint<double>(index);
  Paint(*input, [&center](const auto & point) {
    const auto p = point - center;
    return 2 * p[0] - 3 * p[1] + p[2] + 0.5 * p[0] * p[0] - p[1] * p[1] + 1.5 * p[2] * p[2] + 0.4 * p[0] * p[1] -
           0.6 * p[0] * p[2] + 0.8 * p[1] * p[2];
  });
  const auto gradient =
    UpdateOnGPU(*NewFilter<itk::CudaGradientRecursiveGaussianImageFilter<Float3D>>(input)).GetPixel(index);
  const auto hessian =
    UpdateOnGPU(*NewFilter<itk::CudaHessianRecursiveGaussianImageFilter<Float3D>>(input)).GetPixel(index);
  EXPECT_TRUE(IsClose(SamplesOf(std::vector<double>(gradient.begin(), gradient.end())),
                      SamplesOf(std::vector<double>{ 2, -3, 1 }),
                      1e-3));
  EXPECT_TRUE(IsClose(SamplesOf(std::vector<double>(hessian.begin(), hessian.end())),
                      SamplesOf(std::vector<double>{ 1, 0.4, -0.6, -2, 0.8, 3 }),
                      1e-3));
}

using Double3D = itk::Image<double, 3>;

template <typename TFilter>
double
ApproximationError(const Double3D * input, double sigma)
{
  const auto filter = NewFilter<TFilter>(input);
  const auto reference = NewReference<TFilter>(input);
  filter->SetSigma(sigma);
  filter->ApproximateOn();
  reference->SetSigma(sigma);
  reference->Update();
  const auto exact = NewFilter<TFilter>(input);
  exact->SetSigma(sigma);
  EXPECT_FALSE(IsIdentical(SamplesOf(UpdateOnGPU(*filter)), SamplesOf(UpdateOnGPU(*exact))));
  return RelativeError(SamplesOf(*filter->GetOutput()), SamplesOf(*reference->GetOutput()));
}

TEST_F(GPUGaussianDerivatives, ApproximateModeStaysWithinItsBound)
{
  const auto input = EmptyImage<Double3D>({ { 600, 40, 24 } });
  input->SetSpacing(itk::MakeFilled<itk::Vector<double, 3>>(1.0));
  FillWithNoise(SamplesOf(*input), 0, 1000, 1);
  for (const double sigma : { 0.1, 0.5, 2.0, 8.0, 20.0, 50.0 })
  {
    const std::array<double, 3> errors{
      ApproximationError<itk::CudaSmoothingRecursiveGaussianImageFilter<Double3D>>(input, sigma),
      ApproximationError<itk::CudaGradientRecursiveGaussianImageFilter<Double3D>>(input, sigma),
      ApproximationError<itk::CudaHessianRecursiveGaussianImageFilter<Double3D>>(input, sigma)
    };
    std::cout << "sigma " << sigma << ": smoothing " << errors[0] << ", gradient " << errors[1] << ", Hessian "
              << errors[2] << '\n';
    EXPECT_LE(*std::max_element(errors.begin(), errors.end()), 1e-3);
  }
}
} // namespace
} // namespace test
