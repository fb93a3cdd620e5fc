// SPDX-License-Identifier: Apache-2.0
#include "itkCudaCannyEdgeDetectionImageFilter.h"
#include "support/BothPaths.h"

namespace test
{
namespace
{
template <typename TImage>
using CudaCanny = itk::CudaCannyEdgeDetectionImageFilter<TImage, TImage>;

double
CountEdges(const Samples & edges)
{
  double count = 0;
  for (std::size_t i = 0; i < edges.count; ++i)
  {
    count += edges[i];
  }
  return count;
}

class Canny : public BothPathsTest
{
protected:
  /** Returns the number of edge pixels. */
  template <typename TImage>
  static double
  ExpectSameEdges(const itk::SmartPointer<TImage> & input, double variance, float lower, float upper)
  {
    const auto filter = NewFilter<CudaCanny<TImage>>(input);
    const auto reference = NewReference<CudaCanny<TImage>>(input);
    const auto configure = [&](auto & each) {
      each.SetVariance(variance);
      each.SetMaximumError(0.005);
      each.SetLowerThreshold(lower);
      each.SetUpperThreshold(upper);
    };
    configure(*filter);
    configure(*reference);
    reference->Update();
    EXPECT_TRUE(IsIdentical(SamplesOf(Run(*filter)), SamplesOf(*reference->GetOutput())));
    EXPECT_TRUE(IsClose(SamplesOf(*filter->GetNonMaximumSuppressionImage()),
                        SamplesOf(*reference->GetNonMaximumSuppressionImage()),
                        1e-6));
    return CountEdges(SamplesOf(*filter->GetOutput()));
  }
};
INSTANTIATE_ON_BOTH_PATHS(Canny);

TEST_P(Canny, NoiseMatchesITK)
{
  EXPECT_GT(ExpectSameEdges(NoiseImage<Float2D>(), 2, 40, 110), 100);
  EXPECT_GT(ExpectSameEdges(NoiseImage<Float3D>(), 1, 130, 200), 100);
  EXPECT_GT(ExpectSameEdges(NoiseImage<itk::Image<double, 2>>(), 0, 700, 500), 100) << "with the thresholds reversed";
  EXPECT_GT(ExpectSameEdges(NoiseImage<itk::Image<double, 3>>(), 3, 0, 0), 100);
}

TEST_P(Canny, OneSeedLightsAWholeSpiral)
{
  constexpr double Middle = 200;
  const auto       input = Float2D::New();
  input->SetRegions(itk::Size<2>::Filled(2 * Middle));
  input->Allocate();
  // Smooth arms that are bright at the centre alone.
  Paint(*input, [](const auto & p) {
    const double radius = std::hypot(p[0] - Middle, p[1] - Middle);
    return (10 + 90 * std::exp(-radius / 10)) * std::sin(radius / 2 - std::atan2(p[1] - Middle, p[0] - Middle));
  });
  EXPECT_LT(ExpectSameEdges(input, 1, 15, 15), 500);
  EXPECT_GT(ExpectSameEdges(input, 1, 1, 15), 15'000);
}

using GPUCanny = GPUTest;

TEST_F(GPUCanny, ALargeImageKeepsWhatAFloodFromItsSeedsReaches)
{
  // The masks have enough words for the seeds to grow before the rest is joined.
  constexpr int Width = 35;
  constexpr int Side = 365;
  const auto    filter = NewFilter<CudaCanny<Float3D>>(NoiseImage<Float3D>({ { Width, Side, Side } }));
  filter->SetVariance(1.0);
  filter->SetLowerThreshold(120);
  filter->SetUpperThreshold(270);
  const Samples edges = SamplesOf(UpdateOnGPU(*filter));

  const float *      strength = filter->GetNonMaximumSuppressionImage()->GetBufferPointer();
  std::vector<float> reached(edges.count);
  std::vector<int>   front;
  const auto         reach = [&](int pixel, float threshold) {
    if (strength[pixel] > threshold && std::exchange(reached[pixel], 1) == 0)
    {
      front.push_back(pixel);
    }
  };
  for (int pixel = 0; pixel < Width * Side * Side; ++pixel)
  {
    reach(pixel, filter->GetUpperThreshold());
  }
  const std::size_t seeds = front.size();
  for (std::size_t next = 0; next < front.size();)
  {
    const int pixel = front[next++];
    for (int i = 0; i < 27; ++i)
    {
      const int x = std::clamp(pixel % Width + i % 3 - 1, 0, Width - 1);
      const int y = std::clamp(pixel / Width % Side + i / 3 % 3 - 1, 0, Side - 1);
      const int z = std::clamp(pixel / Width / Side + i / 9 - 1, 0, Side - 1);
      reach(x + Width * (y + Side * z), filter->GetLowerThreshold());
    }
  }
  EXPECT_GT(seeds, 10U);
  EXPECT_GT(front.size(), 5 * seeds);
  EXPECT_TRUE(IsIdentical(edges, SamplesOf(reached)));
}

TEST_F(GPUCanny, TooLittleMemoryNamesTheBytes)
{
  const MemoryLimit limit(100'000);
  EXPECT_TRUE(Throws("655360 bytes are needed and 100000", [] {
    NewFilter<CudaCanny<Float3D>>(NoiseImage<Float3D>({ { 32, 32, 32 } }))->Update();
  }));
}
} // namespace
} // namespace test
