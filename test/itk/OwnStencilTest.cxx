// SPDX-License-Identifier: Apache-2.0
#include "itkCudaLocalExtremaImageFilter.h"
#include "itkCudaStencilImageFilter.h"
#include "itkConstantBoundaryCondition.h"
#include "itkIndexRange.h"
#include "itkPeriodicBoundaryCondition.h"
#include "itkZeroFluxNeumannBoundaryCondition.h"
#include "itkStreamingImageFilter.h"
#include "support/BothPaths.h"
#include "support/Functors.h"

namespace test
{
namespace
{
using Short3D = itk::Image<short, 3>;

template <typename TImage>
std::vector<typename TImage::IndexType>
ExtremaByDefinition(const TImage & image, bool minima, bool full, double threshold)
{
  constexpr unsigned int                  Dimension = TImage::ImageDimension;
  const double                            sign = minima ? -1 : 1;
  std::vector<typename TImage::IndexType> found;
  for (const auto & index : itk::ImageRegionIndexRange<Dimension>(image.GetBufferedRegion()))
  {
    itk::ImageRegion<Dimension> around(index, itk::Size<Dimension>::Filled(1));
    around.PadByRadius(1);
    around.Crop(image.GetBufferedRegion());
    bool wins = sign * image.GetPixel(index) > sign * threshold;
    for (const auto & other : itk::ImageRegionIndexRange<Dimension>(around))
    {
      const auto offset = other - index;
      const auto steps = Dimension - std::count(offset.begin(), offset.end(), 0);
      wins =
        wins && (steps == 0 || (steps > 1 && !full) || sign * image.GetPixel(index) > sign * image.GetPixel(other));
    }
    if (wins)
    {
      found.push_back(index);
    }
  }
  return found;
}

class LocalExtrema : public BothPathsTest
{
protected:
  template <typename TImage>
  static void
  ExpectDefinition(const typename TImage::SizeType & size = TImage::SizeType::Filled(TImage::ImageDimension == 2 ? 45
                                                                                                                 : 13))
  {
    const auto input = EmptyImage<TImage>(size);
    // Few values, so that integers tie.
    FillWithNoise(SamplesOf(*input), 0, 40, 1);
    const auto filter = NewFilter<itk::CudaLocalExtremaImageFilter<TImage>>(input);
    for (unsigned int i = 0; i < 4; ++i)
    {
      filter->SetFindMinima(i % 2 == 1);
      filter->SetFullyConnected(i < 2);
      filter->SetThreshold(i % 2 == 1 ? 3 : 37);
      const auto & marks = Run(*filter);
      const auto   expected = ExtremaByDefinition(*input, i % 2 == 1, i < 2, filter->GetThreshold());
      ASSERT_FALSE(expected.empty());
      EXPECT_EQ(filter->GetIndices(), expected);
      EXPECT_EQ(marks.GetPixel(expected.back()), 1);
    }
  }

  template <typename... TImage>
  static void ExpectDefinitionFor(::testing::Types<TImage...>)
  {
    (ExpectDefinition<TImage>(), ...);
  }
};
INSTANTIATE_ON_BOTH_PATHS(LocalExtrema);

TEST_P(LocalExtrema, EveryTypeMatchesTheDefinition)
{
  ExpectDefinitionFor(ImageTypes{});
}

TEST_P(LocalExtrema, SeveralTilesMatchTheDefinition)
{
  ExpectDefinition<Float3D>({ { 131, 11, 15 } });
  ExpectDefinition<Float2D>({ { 131, 77 } });
}

TEST_P(LocalExtrema, PlateausAndNaNAreNoExtrema)
{
  const auto               input = EmptyImage<Float3D>({ { 8, 1, 1 } });
  const std::vector<float> values{ -1, -5, 2, 2, -3, NAN, -2, -4 };
  std::copy(values.begin(), values.end(), input->GetBufferPointer());
  const auto filter = NewFilter<itk::CudaLocalExtremaImageFilter<Float3D>>(input);
  EXPECT_TRUE(IsIdentical(SamplesOf(Run(*filter)), SamplesOf(std::vector<std::uint8_t>{ 1, 0, 0, 0, 0, 0, 1, 0 })));
  EXPECT_EQ(filter->GetNumberOfExtrema(), 2U);
}

using OwnStencil = BothPathsTest;
INSTANTIATE_ON_BOTH_PATHS(OwnStencil);

TEST_P(OwnStencil, RadiusTwoWithAParameterAndEveryBoundary)
{
  const auto input = NoiseImage<Short3D>({ { 37, 9, 11 } });
  const auto filter = NewFilter<itk::CudaStencilImageFilter<Short3D, Float3D, BoxSum>>(input);
  const auto streamer = NewFilter<itk::StreamingImageFilter<Float3D, Float3D>>(filter->GetOutput());
  filter->SetFunctor({ 0.5F });
  filter->SetGPUEnabled(GetParam());
  const auto region = input->GetBufferedRegion();
  for (const auto kind : { cuda::BoundaryKind::ZeroFlux, cuda::BoundaryKind::Constant, cuda::BoundaryKind::Periodic })
  {
    itk::ConstantBoundaryCondition<Short3D> constant;
    constant.SetConstant(7);
    const itk::ZeroFluxNeumannBoundaryCondition<Short3D>              zeroFlux;
    const itk::PeriodicBoundaryCondition<Short3D>                     periodic;
    const std::array<const itk::ImageBoundaryCondition<Short3D> *, 3> conditions{ &zeroFlux, &constant, &periodic };
    std::vector<float>                                                expected;
    for (const auto & index : itk::ImageRegionIndexRange<3>(region))
    {
      int sum = 0;
      for (int i = 0; i < 125; ++i)
      {
        sum += conditions[static_cast<int>(kind)]->GetPixel(
          index + itk::Offset<3>{ { i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2 } }, input);
      }
      expected.push_back(0.5F * static_cast<float>(sum));
    }
    filter->SetBoundary({ kind, 7 });
    streamer->Update();
    EXPECT_EQ(filter->GetRanOnGPU(), GetParam());
    EXPECT_TRUE(IsIdentical(SamplesOf(*streamer->GetOutput()), SamplesOf(expected)));
  }
}

TEST_P(OwnStencil, VectorPixelsInAndOut)
{
  using Field = itk::Image<itk::Vector<float, 2>, 2>;
  for (const bool wholeTexels : { false, true })
  {
    const auto field = Field::New();
    field->SetRegions(SmallSize<2>(wholeTexels));
    field->Allocate();
    Paint(*field, [](const auto & p) { return itk::MakeVector(2 * p[0] - p[1], 4 * p[0] + 5 * p[1]); });
    const auto filter = NewFilter<itk::CudaStencilImageFilter<Field, Field, DivergenceAndCurl>>(field);
    EXPECT_EQ(Run(*filter).GetPixel(CenterOf(*field)), itk::MakeVector(7.0F, 5.0F));
  }
}

using GPUOwnStencil = GPUTest;

TEST_F(GPUOwnStencil, TooWideANeighbourhoodFallsBackWithItsReason)
{
  const auto input = NoiseImage<Float3D>();
  const auto filter = NewFilter<itk::CudaStencilImageFilter<Float3D, Float3D, FarNeighbor>>(input);
  EXPECT_TRUE(Throws("shared memory", [&] { filter->Update(); }));
  cuda::SetRequireGPU(false);
  filter->Update();
  EXPECT_FALSE(filter->GetRanOnGPU());
  EXPECT_EQ(filter->GetOutput()->GetBufferPointer()[0], input->GetBufferPointer()[36]);
}
} // namespace
} // namespace test
