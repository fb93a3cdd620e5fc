// SPDX-License-Identifier: Apache-2.0
#include "factory/MorphologyEntries.h"
#include "support/Masks.h"
#include "support/Scans.h"

namespace test
{
namespace
{
template <typename TImage>
using Flat = itk::FlatStructuringElement<TImage::ImageDimension>;
template <typename TImage>
using Dilate = itk::CudaBinaryDilateImageFilter<TImage, TImage, Flat<TImage>>;
template <typename TImage>
using Erode = itk::CudaBinaryErodeImageFilter<TImage, TImage, Flat<TImage>>;
template <typename TImage>
using Opening = itk::CudaBinaryMorphologicalOpeningImageFilter<TImage, TImage, Flat<TImage>>;
template <typename TImage>
using Closing = itk::CudaBinaryMorphologicalClosingImageFilter<TImage, TImage, Flat<TImage>>;
template <typename TImage>
using GreyDilate = itk::CudaGrayscaleDilateImageFilter<TImage, TImage, Flat<TImage>>;
template <typename TImage>
using GreyErode = itk::CudaGrayscaleErodeImageFilter<TImage, TImage, Flat<TImage>>;
template <typename TImage>
using GreyGradient = itk::CudaMorphologicalGradientImageFilter<TImage, TImage, Flat<TImage>>;

/** A ball, a cross, a box, or scattered offsets that are not symmetric and may lack the centre. */
template <typename TImage>
Flat<TImage>
AnyKernel(Dice & dice)
{
  typename TImage::SizeType radius{};
  for (unsigned int axis = 0; axis < TImage::ImageDimension; ++axis)
  {
    radius[axis] = dice.From(0, TImage::ImageDimension == 2 ? 6 : 2);
  }
  const int kind = dice.From(0, 4);
  if (kind < 3)
  {
    return kind == 0 ? Flat<TImage>::Ball(radius) : kind == 1 ? Flat<TImage>::Cross(radius) : Flat<TImage>::Box(radius);
  }
  auto kernel = Flat<TImage>::Ball(radius);
  std::generate(kernel.Begin(), kernel.End(), [&dice] { return dice.Flip(); });
  kernel[0] = true;
  return kernel;
}

/** ITK's quicker algorithms fail on thin images, and for a box of one pixel. */
template <typename TFilter>
void
SetGreyKernel(TFilter & filter, const typename TFilter::KernelType & kernel)
{
  filter.SetKernel(kernel);
  const auto size = filter.GetInput()->GetBufferedRegion().GetSize();
  // The gradient's inner filters cut the image into thin slabs, whatever the number of work units.
  const bool isCut = kernel.GetDecomposable() &&
                     std::is_same_v<TFilter, typename GreyGradient<typename TFilter::InputImageType>::CPUFilterType>;
  if (isCut || kernel.Size() == 1 || *std::min_element(size.begin(), size.end()) < 5)
  {
    filter.SetAlgorithm(TFilter::AlgorithmEnum::BASIC);
  }
}

class Morphology : public MaskTest
{
protected:
  template <typename TImage>
  static void
  ExpectBinaryEqualsITK(Dice & dice, const Flat<TImage> & kernel, typename TImage::PixelType label)
  {
    using Pixel = typename TImage::PixelType;
    const auto input =
      dice.Image<TImage>(dice.Size<TImage::ImageDimension>(), { 0, label, label, static_cast<Pixel>(label - 1) });
    const bool flag = dice.Flip();
    const auto common = [&](auto & filter) {
      filter.SetKernel(kernel);
      filter.SetForegroundValue(label);
    };
    const auto oneStep = [&](auto & filter) {
      common(filter);
      filter.SetBoundaryToForeground(flag);
    };
    ExpectEqualsITK<Dilate<TImage>>(input, oneStep);
    ExpectEqualsITK<Erode<TImage>>(input, oneStep);
    ExpectEqualsITK<Opening<TImage>>(input, [&](auto & filter) {
      common(filter);
      filter.SetBackgroundValue(flag ? 3 : 0);
    });
    ExpectEqualsITK<Closing<TImage>>(input, [&](auto & filter) {
      common(filter);
      filter.SetSafeBorder(flag);
    });
  }

  template <typename TImage>
  static void
  ExpectGreyEqualsITK(const TImage * input, const Flat<TImage> & kernel, bool setsBoundary = false)
  {
    const auto configure = [&](auto & filter) {
      SetGreyKernel(filter, kernel);
      filter.SetBoundary(setsBoundary ? 7 : filter.GetBoundary());
    };
    ExpectEqualsITK<GreyDilate<TImage>>(input, configure);
    ExpectEqualsITK<GreyErode<TImage>>(input, configure);
    if (kernel.GetCenterValue())
    {
      ExpectEqualsITK<GreyGradient<TImage>>(input, [&](auto & filter) { SetGreyKernel(filter, kernel); });
    }
  }

  template <typename TImage>
  static void
  ExpectContoursEqualITK(Dice & dice, typename TImage::PixelType label)
  {
    using Pixel = typename TImage::PixelType;
    const auto input =
      dice.Image<TImage>(dice.Size<TImage::ImageDimension>(), { 0, label, static_cast<Pixel>(label - 1) });
    const bool isFull = dice.Flip();
    const auto configure = [isFull, background = dice.OneOf<Pixel>({ 0, 5, label })](auto & filter) {
      filter.SetFullyConnected(isFull);
      filter.SetBackgroundValue(background);
    };
    ExpectEqualsITK<itk::CudaLabelContourImageFilter<TImage, TImage>>(input, configure);
    ExpectEqualsITK<itk::CudaBinaryContourImageFilter<TImage, TImage>>(input, [&](auto & filter) {
      configure(filter);
      filter.SetForegroundValue(label);
    });
  }
};

/** A double cannot tell this label from the one before it. */
constexpr std::uint64_t WideLabel = (std::uint64_t{ 1 } << 63) + 2;

TEST_P(Morphology, BinaryFiltersEqualITK)
{
  ForSeeds(40, [](Dice & dice) { ExpectBinaryEqualsITK<Bytes2D>(dice, AnyKernel<Bytes2D>(dice), 255); });
  ForSeeds(20, [](Dice & dice) { ExpectBinaryEqualsITK<Shorts3D>(dice, AnyKernel<Shorts3D>(dice), -4); });
}

TEST_P(Morphology, KernelsMaySpanWordsAndLaunches)
{
  ForSeeds(1, [](Dice & dice) {
    ExpectBinaryEqualsITK<Bytes2D>(dice, Flat<Bytes2D>::Ball({ { 70, 3 } }), 9);
    auto scattered = Flat<Bytes2D>::Ball({ { 40, 24 } });
    std::generate(scattered.Begin(), scattered.End(), [&dice] { return dice.Flip(); });
    const auto sparse = ImageOf<Bytes2D>(patterns::Noise({ 90, 60, 1 }, 0.0006, dice.From(0, 99)), { { 90, 60 } });
    ExpectEqualsITK<Dilate<Bytes2D>>(sparse, [&](auto & filter) {
      filter.SetKernel(scattered);
      filter.SetForegroundValue(1);
    });
    ExpectGreyEqualsITK<Bytes2D>(sparse, scattered);
    ExpectGreyEqualsITK<Bytes2D>(sparse, Flat<Bytes2D>::Ball({ { 3, 20 } }));
  });
}

TEST_P(Morphology, WideLabelsStayApart)
{
  ForSeeds(4, [](Dice & dice) {
    const auto input = dice.Image<Wide2D>(dice.Size<2>(), { 0, WideLabel, WideLabel - 1 });
    const auto kernel = AnyKernel<Wide2D>(dice);
    ExpectEqualsITK<Dilate<Wide2D>>(input, [&](auto & filter) {
      filter.SetKernel(kernel);
      filter.SetForegroundValue(WideLabel);
    });
    ExpectEqualsITK<GreyErode<Wide2D>>(input, [&](auto & filter) { SetGreyKernel(filter, kernel); });
    ExpectContoursEqualITK<Wide2D>(dice, WideLabel);
  });
}

TEST_P(Morphology, GreyFiltersEqualITK)
{
  ForSeeds(20, [](Dice & dice) {
    ExpectGreyEqualsITK<Bytes2D>(NoiseImage<Bytes2D>(dice.Size<2>()), AnyKernel<Bytes2D>(dice), dice.Flip());
    ExpectGreyEqualsITK<Float2D>(NoiseImage<Float2D>(dice.Size<2>()), AnyKernel<Float2D>(dice), dice.Flip());
  });
  ForSeeds(10, [](Dice & dice) {
    ExpectGreyEqualsITK<Shorts3D>(NoiseImage<Shorts3D>(dice.Size<3>()), AnyKernel<Shorts3D>(dice), dice.Flip());
  });
}

TEST_P(Morphology, NaNAndInfinityReachOnlyThePixelsThatReadThem)
{
  for (const float odd : { NAN, -NAN, INFINITY, -INFINITY })
  {
    const auto input = EmptyImage<Float2D>({ { 40, 9 } });
    input->FillBuffer(-2);
    input->SetPixel(CenterOf(*input), odd);
    const auto count = [&](const auto & filter) {
      filter->SetKernel(Flat<Float2D>::Ball({ { 2, 2 } }));
      const auto    output = ResultOf(*filter);
      const float * pixels = output->GetBufferPointer();
      const auto    changed = std::count_if(
        pixels, pixels + 360, [odd](float value) { return std::isnan(odd) ? std::isnan(value) : value == odd; });
      EXPECT_EQ(std::count(pixels, pixels + 360, -2.0F), 360 - changed);
      return changed;
    };
    EXPECT_EQ(count(NewFilter<GreyDilate<Float2D>>(input)), odd < 0 ? 0 : 21);
    EXPECT_EQ(count(NewFilter<GreyErode<Float2D>>(input)), odd > 0 ? 0 : 21);
  }
}

TEST_P(Morphology, ContoursEqualITK)
{
  ForSeeds(40, [](Dice & dice) {
    ExpectContoursEqualITK<Bytes2D>(dice, 255);
    ExpectContoursEqualITK<Shorts3D>(dice, -4);
  });
}

TEST_P(Morphology, ContourOfRealsTakesWhatIsAlmostTheForeground)
{
  for (const float label : { 0.0F, 0.01F, 1.0F, -300.0F, std::numeric_limits<float>::max() })
  {
    std::vector<float> values{ 77, label, label + 1e-8F, label + 1.3e-8F, label - 1.1e-8F };
    for (float up = label, down = label; values.size() < 17;)
    {
      values.push_back(up = std::nextafter(up, INFINITY));
      values.push_back(down = std::nextafter(down, -INFINITY));
    }
    ForSeeds(5, [&](Dice & dice) {
      ExpectEqualsITK<itk::CudaBinaryContourImageFilter<Float2D, Float2D>>(
        dice.Image<Float2D>({ { 50, 20 } }, values), [label](auto & filter) { filter.SetForegroundValue(label); });
    });
  }
}

INSTANTIATE_ON_BOTH_PATHS(Morphology);

TEST(StructuringElement, ShapesAreITKs)
{
  for (const itk::Size<3> radius : { itk::Size<3>{ { 1, 1, 1 } }, { { 5, 2, 0 } }, { { 12, 12, 12 } } })
  {
    const auto along = cuda::detail::PerAxis<std::int64_t>(radius);
    EXPECT_EQ(cuda::StructuringElement::Ball(along).contains,
              cuda::detail::ElementOf(Flat<Bytes3D>::Ball(radius)).contains);
    EXPECT_EQ(cuda::StructuringElement::Box(along).contains,
              cuda::detail::ElementOf(Flat<Bytes3D>::Box(radius)).contains);
    EXPECT_EQ(cuda::StructuringElement::Cross(along).contains,
              cuda::detail::ElementOf(Flat<Bytes3D>::Cross(radius)).contains);
  }
}

using GPUMorphology = GPUTest;

TEST_F(GPUMorphology, PartsAndPiecesOfAScanAreITKs)
{
  const auto scan = RealImage<Shorts3D>();
  const auto mask = RealImage<Shorts3D>();
  std::for_each_n(mask->GetBufferPointer(), SamplesOf(*mask).count, [](auto & pixel) { pixel /= 70; });
  const auto byBall = [](auto & filter) { filter.SetKernel(Flat<Shorts3D>::Ball({ { 3, 2, 2 } })); };
  const auto ofLabel = [&](auto & filter) {
    byBall(filter);
    filter.SetForegroundValue(1);
  };
  ExpectMatchesITK<Dilate<Shorts3D>>(mask, Exact, ofLabel);
  ExpectMatchesITK<Opening<Shorts3D>>(mask, Exact, ofLabel);
  ExpectMatchesITK<Closing<Shorts3D>>(mask, Exact, ofLabel);
  ExpectMatchesITK<GreyGradient<Shorts3D>>(scan, Exact, byBall);
  ExpectMatchesITK<itk::CudaLabelContourImageFilter<Shorts3D, Shorts3D>>(mask, Exact);

  const auto whole = NewReference<Closing<Shorts3D>>(mask);
  ofLabel(*whole);
  whole->Update();
  // The filter before gives only the region that the closing asks for.
  const auto before = NewFilter<GreyDilate<Shorts3D>>(mask);
  before->SetRadius(0);
  const auto part = NewFilter<Closing<Shorts3D>>(before->GetOutput());
  ofLabel(*part);
  auto region = mask->GetBufferedRegion();
  region.ShrinkByRadius(21);
  part->GetOutput()->SetRequestedRegion(region);
  EXPECT_EQ(UpdateOnGPU(*part).GetBufferedRegion(), region);
  EXPECT_TRUE(HasPixelsOf(*part->GetOutput(), *whole->GetOutput()));
}

TEST_F(GPUMorphology, ContourRunsInPlace)
{
  using Contour = itk::CudaLabelContourImageFilter<Shorts3D, Shorts3D>;
  const auto reference = NewReference<Contour>(RealImage<Shorts3D>());
  reference->Update();
  const auto filter = NewFilter<Contour>(RealImage<Shorts3D>());
  filter->InPlaceOn();
  EXPECT_TRUE(HasPixelsOf(UpdateOnGPU(*filter), *reference->GetOutput()));
}

TEST_F(GPUMorphology, WhatTheKernelsLackIsNamed)
{
  const auto input = NoiseImage<Bytes2D>();
  const auto polygon = NewFilter<GreyDilate<Bytes2D>>(input);
  polygon->SetKernel(Flat<Bytes2D>::Polygon({ { 5, 5 } }, 4));
  EXPECT_TRUE(Throws("its kernel is a polygon", [&] { polygon->Update(); }));
  const auto opening = NewFilter<Opening<Bytes2D>>(input);
  opening->SetForegroundValue(0);
  EXPECT_TRUE(Throws("also the one for removed pixels", [&] { opening->Update(); }));
}
} // namespace
} // namespace test
