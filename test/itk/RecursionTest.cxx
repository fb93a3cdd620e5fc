// SPDX-License-Identifier: Apache-2.0
#include "itkRecursiveGaussianImageFilter.h"
#include "core/gaussian/Lines.h"
#include "support/Filters.h"

namespace test
{
namespace
{
using namespace cuda::detail;

/** Filters a line segment by segment, as a warp does, with a plain loop in place of its scan. */
template <bool VExact>
std::vector<double>
FilterInSegments(const cuda::Recursion & recursion, const Samples & line)
{
  using Real = typename Sections<VExact>::Real;
  const auto                                  sections = Factor<VExact>(recursion);
  const std::size_t                           count = DivideUp<std::size_t>(line.count, SegmentLength);
  std::vector<cuda::Vec<Real, SegmentLength>> segments(count);
  std::vector<State<Real>>                    forward(count + 1, sections.SteadyAt(static_cast<Real>(line[0])));
  std::vector<State<Real>> backward(count + 1, sections.SteadyAt(static_cast<Real>(line[line.count - 1])));
  std::vector<double>      result(count * SegmentLength);
  for (std::size_t i = 0; i < result.size(); ++i)
  {
    result[i] = line[std::min(i, line.count - 1)];
    segments[i / SegmentLength][i % SegmentLength] = static_cast<Real>(result[i]);
  }
  for (std::size_t i = 0; i < count; ++i)
  {
    sections.Measure(segments[i], forward[i + 1], backward[i]);
  }
  for (std::size_t i = 0; i < count; ++i)
  {
    sections.AddJumped(forward[i + 1], forward[i], 0);
    sections.AddJumped(backward[count - 1 - i], backward[count - i], 0);
  }
  for (std::size_t i = 0; i < count; ++i)
  {
    sections.Apply(segments[i], &result[i * SegmentLength], forward[i], backward[i + 1]);
  }
  result.resize(line.count);
  return result;
}

TEST(RecursionOnHost, SectionsMatchITKAtEverySigma)
{
  using Line = itk::Image<double, 1>;
  const auto line = NoiseImage<Line>({ { 700 } });
  line->SetSpacing(itk::MakeFilled<itk::Vector<double, 1>>(1.0));
  // 0.6617 and 0.3308 are where a pair of poles meets on the real axis.
  for (const double sigma : { 0.01, 0.05, 0.2, 0.330834, 0.5, 0.661671, 1.0, 2.0, 8.0, 50.0, 150.0 })
  {
    for (const int order : { 0, 1, 2 })
    {
      SCOPED_TRACE(::testing::Message() << "sigma " << sigma << ", order " << order);
      const auto filter = NewFilter<itk::RecursiveGaussianImageFilter<Line>>(line);
      filter->SetSigma(sigma);
      filter->SetOrder(static_cast<itk::GaussianOrderEnum>(order));
      filter->Update();
      // Here ITK's weight for the centre is rounding noise. The limit is the second difference.
      for (std::size_t i = 0; order == 2 && sigma < 0.1 && i < 700; ++i)
      {
        const double * x = line->GetBufferPointer();
        filter->GetOutput()->GetBufferPointer()[i] =
          x[Max<std::size_t>(i, 1) - 1] - 2 * x[i] + x[Min<std::size_t>(i + 1, 699)];
      }
      const auto recursion = cuda::RecursiveGaussian({ 2 }, sigma, 0, order).passes[0].fields[0].recursion;
      EXPECT_TRUE(IsClose(SamplesOf(FilterInSegments<true>(recursion, SamplesOf(*line))),
                          SamplesOf(*filter->GetOutput()),
                          sigma <= 50 ? 1e-8 : 1e-6));
      if (sigma >= LeastApproximateSigma)
      {
        EXPECT_TRUE(IsClose(
          SamplesOf(FilterInSegments<false>(recursion, SamplesOf(*line))), SamplesOf(*filter->GetOutput()), 1e-3));
      }
    }
  }
}

TEST(RecursionOnHost, CompositesSharePasses)
{
  const auto fieldCounts = [](const cuda::GaussianProgram & program) {
    std::vector<std::size_t> counts;
    for (const auto & pass : program.passes)
    {
      counts.push_back(pass.fields.size());
    }
    return counts;
  };
  EXPECT_EQ(fieldCounts(cuda::GradientRecursiveGaussian({ 3 }, { 1, 2, 3 })), (std::vector<std::size_t>{ 2, 3, 3 }));
  EXPECT_EQ(fieldCounts(cuda::HessianRecursiveGaussian({ 3 }, 2)), (std::vector<std::size_t>{ 3, 6, 6 }));
}

TEST(RecursionOnHost, ScratchIsAtMostSixFloatsAVoxel)
{
  for (const cuda::Extent & size :
       { cuda::Extent{ 512, 512, 512 }, { 513, 513, 513 }, { 2000, 2000, 5 }, { 40, 40, 40 } })
  {
    EXPECT_LE(cuda::ScratchBytes(cuda::HessianRecursiveGaussian({ 3 }, 2), size),
              cuda::PixelCount(size) * 6 * sizeof(float));
  }
}

TEST(RecursionOnHost, SpansCoverLinesOfAnyLength)
{
  for (std::int64_t length = 4; length < 5000; ++length)
  {
    const Lines lines = LinesAlong(1, { 7, length, 3 }, 2);
    ASSERT_EQ(DivideUp<std::int64_t>(length, lines.SpanLength()), lines.spans);
    ASSERT_EQ(lines.Start(15), 14 * length + 1);
  }
}
} // namespace
} // namespace test
