// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Masks_h
#define CudaImageFeatures_test_Masks_h

#include "CudaImageFeatures/detail/Processor.h"
#include "support/BothPaths.h"
#include "support/MaskPatterns.h"

namespace test
{
using Bytes2D = itk::Image<std::uint8_t, 2>;
using Bytes3D = itk::Image<std::uint8_t, 3>;
using Shorts3D = itk::Image<std::int16_t, 3>;
using Wide2D = itk::Image<std::uint64_t, 2>;

/** Draws the cases of a property test from a seed. */
class Dice
{
public:
  explicit Dice(unsigned int seed)
    : m_Random(seed)
  {}

  int
  From(int least, int most)
  {
    return least + static_cast<int>(m_Random() % (most - least + 1));
  }

  bool
  Flip()
  {
    return From(0, 1) == 1;
  }

  template <typename T>
  T
  OneOf(const std::vector<T> & values)
  {
    return values[From(0, static_cast<int>(values.size()) - 1)];
  }

  /** Rows end on, before and after the ends of words, and any axis may have one pixel. */
  template <unsigned int VDimension>
  itk::Size<VDimension>
  Size()
  {
    itk::Size<VDimension> size{};
    size[0] = OneOf<int>({ 1, 2, 31, 32, 33, 64, 65, From(3, 110), From(3, 110) });
    for (unsigned int axis = 1; axis < VDimension; ++axis)
    {
      size[axis] = From(0, 9) == 0 ? 1 : From(2, VDimension == 2 ? 70 : 13);
    }
    return size;
  }

  /** Boxes of some of the values over a ground of the first, with specks of any density. */
  template <typename TImage>
  typename TImage::Pointer
  Image(const typename TImage::SizeType & size, const std::vector<typename TImage::PixelType> & values)
  {
    auto image = EmptyImage<TImage>(size);
    image->FillBuffer(values.front());
    const cuda::Extent extent = cuda::detail::BoxOf(image->GetBufferedRegion()).size;
    auto *             pixels = image->GetBufferPointer();
    for (int boxes = From(0, 8); boxes > 0; --boxes)
    {
      cuda::Box box{};
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        box.start[axis] = From(-1, static_cast<int>(extent[axis]) - 1);
        box.size[axis] = From(2, static_cast<int>(extent[axis]) + 1);
      }
      const auto value = OneOf(values);
      for (std::int64_t i = 0; i < PixelCount(extent); ++i)
      {
        const cuda::Box pixel{ { i % extent[0], i / extent[0] % extent[1], i / extent[0] / extent[1] }, { 1, 1, 1 } };
        pixels[i] = box.Contains(pixel) ? value : pixels[i];
      }
    }
    const int specks = OneOf<int>({ 0, 2, 20, 200, 600, 1000 });
    std::for_each_n(
      pixels, PixelCount(extent), [&](auto & pixel) { pixel = From(1, 1000) <= specks ? OneOf(values) : pixel; });
    return image;
  }

private:
  std::mt19937 m_Random;
};

template <typename TImage>
typename TImage::Pointer
ImageOf(const patterns::Mask & mask, const typename TImage::SizeType & size)
{
  auto image = EmptyImage<TImage>(size);
  std::copy(mask.begin(), mask.end(), image->GetBufferPointer());
  return image;
}

template <typename TImage>
cuda::detail::Volume
VolumeOf(const TImage & image)
{
  return cuda::detail::TypedImageAccess(image).ForReading();
}

/** Runs the kernels' steps on the CPU, from the last task to the first, which no step may mind. */
inline cuda::detail::Processor
OnHost()
{
  return cuda::detail::Processor([](std::int64_t count, const std::function<void(std::int64_t)> & task) {
    while (count > 0)
    {
      task(--count);
    }
  });
}

/** Compares the bits of the pixels that `actual` holds, but takes any NaN for any other. */
template <typename TImage>
::testing::AssertionResult
HasPixelsOf(const TImage & actual, const TImage & expected)
{
  for (itk::SizeValueType i = 0; i < actual.GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    const auto index = actual.ComputeIndex(static_cast<itk::OffsetValueType>(i));
    const auto found = actual.GetBufferPointer()[i];
    const auto wanted = expected.GetPixel(index);
    if (found == wanted ? std::signbit(found) != std::signbit(wanted) : !(std::isnan(found) && std::isnan(wanted)))
    {
      return ::testing::AssertionFailure() << "pixel " << index << " of " << actual.GetBufferedRegion().GetSize()
                                           << " is " << +found << ", not " << +wanted;
    }
  }
  return ::testing::AssertionSuccess();
}

/** Without a GPU, these tests run the kernels' steps on the CPU with the class's parameters, and not ITK's code. */
class MaskTest : public BothPathsTest
{
protected:
  template <typename TFilter>
  static typename TFilter::OutputImageType::Pointer
  ResultOf(TFilter & filter)
  {
    if (GetParam())
    {
      return &UpdateOnGPU(filter);
    }
    struct Access : TFilter
    {
      using TFilter::GetParameters;
      using TFilter::GetReasonToRunOnCPU;
    };
    EXPECT_EQ((filter.*&Access::GetReasonToRunOnCPU)(), "");
    auto output = EmptyImage<typename TFilter::OutputImageType>(filter.GetInput()->GetBufferedRegion().GetSize());
    cuda::detail::Run(OnHost(), (filter.*&Access::GetParameters)(), VolumeOf(*filter.GetInput()), VolumeOf(*output));
    return output;
  }

  template <typename TFilter, typename TConfigure = Defaults>
  static void
  ExpectEqualsITK(const typename TFilter::InputImageType * input, const TConfigure & configure = {})
  {
    const auto reference = NewReference<TFilter>(input);
    const auto filter = NewFilter<TFilter>(input);
    // With many threads ITK's components wait for a lock, and its grey boxes go wrong on thin slabs.
    reference->SetNumberOfWorkUnits(1);
    configure(*reference);
    configure(*filter);
    reference->Update();
    EXPECT_TRUE(HasPixelsOf(*ResultOf(*filter), *reference->GetOutput())) << reference->GetNameOfClass();
  }

  static void
  ForSeeds(unsigned int count, const std::function<void(Dice &)> & test)
  {
    for (unsigned int seed = 0; seed < count && !HasFailure(); ++seed)
    {
      SCOPED_TRACE("seed " + std::to_string(seed));
      Dice dice(seed);
      test(dice);
    }
  }
};
} // namespace test

#endif
