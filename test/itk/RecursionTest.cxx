// SPDX-License-Identifier: Apache-2.0
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGradientRecursiveGaussianImageFilter.h"
#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "support/Filters.h"
#include "support/GaussianReference.h"

namespace test
{
namespace
{
std::vector<double>
FilteredByITK(const Picture<double> & line, double sigma, int order)
{
  using Line = itk::Image<double, 1>;
  const auto image = Line::New();
  image->SetRegions(itk::Size<1>{ { line.values.size() } });
  image->Allocate();
  std::copy(line.values.begin(), line.values.end(), image->GetBufferPointer());
  const auto filter = NewFilter<itk::RecursiveGaussianImageFilter<Line>>(image);
  filter->SetSigma(sigma);
  filter->SetOrder(static_cast<itk::GaussianOrderEnum>(order));
  filter->Update();
  const double * result = filter->GetOutput()->GetBufferPointer();
  return { result, result + line.values.size() };
}

std::vector<double>
SecondDifferences(const std::vector<double> & line)
{
  std::vector<double> result(line.size());
  for (std::size_t i = 0; i < line.size(); ++i)
  {
    result[i] = line[i > 0 ? i - 1 : 0] - 2 * line[i] + line[std::min(i + 1, line.size() - 1)];
  }
  return result;
}

Picture<double>
NoisyLine(std::int64_t length)
{
  Picture<float> line{ { length, 1, 1 } };
  FillWithNoise(SamplesOf(line.values), -1000, 1000, 1);
  return line.As<double>();
}

TEST(RecursionOnHost, SegmentsAndReferenceMatchITKAtEverySigma)
{
  const Picture<double> line = NoisyLine(700);
  // 0.6617 and 0.3308 are where a pair of poles meets on the real axis.
  for (const double sigma : { 0.01, 0.05, 0.2, 0.330834, 0.5, 0.661671, 1.0, 2.0, 8.0, 50.0, 150.0 })
  {
    for (const int order : { 0, 1, 2 })
    {
      SCOPED_TRACE(::testing::Message() << "sigma " << sigma << ", order " << order);
      // ITK's second derivative cancels at a tiny sigma. Its limit is the second difference.
      const std::vector<double> expected =
        order == 2 && sigma < 0.1 ? SecondDifferences(line.values) : FilteredByITK(line, sigma, order);
      const auto   program = cuda::RecursiveGaussian({ 2 }, sigma, 0, order);
      const double tolerance = sigma <= 50 ? 1e-8 : 1e-6;
      EXPECT_TRUE(IsClose(SamplesOf(ReferenceGaussian(program, line).values), SamplesOf(expected), tolerance));
      EXPECT_TRUE(IsClose(SamplesOf(SimulatedGaussian(program, line).values), SamplesOf(expected), tolerance));
      EXPECT_TRUE(IsClose(SamplesOf(SimulatedGaussian(program, line.As<float>()).values), SamplesOf(expected), 1e-5));
    }
  }
}

TEST(RecursionOnHost, TheLimitOfSigmaIsWhereITKGivesWay)
{
  const Picture<double> line = NoisyLine(20'000);
  const auto            program = cuda::RecursiveGaussian({ 2 }, cuda::MaximumRecursiveSigma, 0, 0);
  const auto            expected = ReferenceGaussian(program, line).values;
  const double          error =
    RelativeError(SamplesOf(FilteredByITK(line, cuda::MaximumRecursiveSigma, 0)), SamplesOf(expected));
  EXPECT_GT(error, 1e-5);
  EXPECT_LT(error, 0.1);
  EXPECT_TRUE(IsClose(SamplesOf(SimulatedGaussian(program, line.As<float>()).values), SamplesOf(expected), 1e-5));
}

template <typename TFilter>
void
ExpectHugeSigmaThrows()
{
  const auto filter = NewFilter<TFilter>(NoiseImage<Float2D>());
  filter->GPUEnabledOff();
  filter->SetSigma(1e7);
  EXPECT_TRUE(Throws("at most 4096", [&] { filter->Update(); })) << filter->GetNameOfClass();
  filter->SetSigma(2000);
  EXPECT_NO_THROW(filter->Update());
}

TEST(RecursionOnHost, AnUnstableSigmaThrowsOnTheCPUToo)
{
  ExpectHugeSigmaThrows<itk::CudaRecursiveGaussianImageFilter<Float2D>>();
  ExpectHugeSigmaThrows<itk::CudaSmoothingRecursiveGaussianImageFilter<Float2D>>();
  ExpectHugeSigmaThrows<itk::CudaGradientRecursiveGaussianImageFilter<Float2D>>();
  ExpectHugeSigmaThrows<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<Float2D>>();
  ExpectHugeSigmaThrows<itk::CudaLaplacianRecursiveGaussianImageFilter<Float2D>>();
  ExpectHugeSigmaThrows<itk::CudaHessianRecursiveGaussianImageFilter<Float2D>>();
}
} // namespace
} // namespace test
