// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Images_h
#define CudaImageFeatures_test_Images_h

#include "itkCudaFeatures/detail/ImageAccess.h"
#include "support/Samples.h"

#include <random>

namespace test
{
template <typename TImage>
Samples
SamplesOf(const TImage & image)
{
  return { image.GetBufferPointer(),
           image.GetBufferedRegion().GetNumberOfPixels() * image.GetNumberOfComponentsPerPixel(),
           cuda::ScalarTypeOf<cuda::detail::ImageComponent<TImage>> };
}

/** Anisotropic spacing, a direction that is oblique to every axis, and an origin away from zero. */
template <unsigned int VDimension>
void
MakeOblique(itk::ImageBase<VDimension> & image)
{
  auto direction = itk::Matrix<double, VDimension, VDimension>::GetIdentity();
  typename itk::ImageBase<VDimension>::SpacingType spacing;
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    spacing[axis] = 0.7 + 0.35 * axis;
    if (axis > 0)
    {
      auto rotation = itk::Matrix<double, VDimension, VDimension>::GetIdentity();
      rotation(axis - 1, axis - 1) = rotation(axis, axis) = std::cos(0.5 * axis);
      rotation(axis, axis - 1) = std::sin(0.5 * axis);
      rotation(axis - 1, axis) = -rotation(axis, axis - 1);
      direction = rotation * direction;
    }
  }
  image.SetSpacing(spacing);
  image.SetDirection(direction);
  image.SetOrigin(itk::MakeFilled<itk::Point<double, VDimension>>(-4.5));
}

/** Sizes that are no multiple of anything; with `wholeTexels`, rows that suit the window kernel. */
template <unsigned int VDimension>
itk::Size<VDimension>
SmallSize(bool wholeTexels = false)
{
  if constexpr (VDimension == 2)
  {
    return { { wholeTexels ? 164U : 157U, 71 } };
  }
  else
  {
    return { { wholeTexels ? 44U : 37U, 29, 23 } };
  }
}

/** An oblique image that does not start at index 0, with no values yet. */
template <typename TImage>
typename TImage::Pointer
EmptyImage(const typename TImage::SizeType & size, unsigned int vectorLength = 1)
{
  auto image = TImage::New();
  auto start = TImage::IndexType::Filled(3);
  start[0] = -5;
  image->SetRegions(typename TImage::RegionType(start, size));
  image->SetNumberOfComponentsPerPixel(vectorLength);
  image->Allocate();
  MakeOblique(*image);
  return image;
}

/** Integers span `share` of their type's range around its middle, and reals the same share of +-1000. */
template <typename TImage>
typename TImage::Pointer
NoiseImage(const typename TImage::SizeType & size = SmallSize<TImage::ImageDimension>(),
           double                            share = 1,
           unsigned int                      vectorLength = 1)
{
  using Limits = std::numeric_limits<cuda::detail::ImageComponent<TImage>>;
  const double low = Limits::is_integer ? static_cast<double>(Limits::lowest()) : -1000.0;
  const double high = Limits::is_integer ? static_cast<double>(Limits::max()) : 1000.0;
  auto         image = EmptyImage<TImage>(size, vectorLength);
  FillWithNoise(SamplesOf(*image),
                (low + high - share * (high - low)) / 2,
                (low + high + share * (high - low)) / 2,
                static_cast<unsigned int>(size[0]));
  return image;
}

/** Sets each pixel to `field` of its physical point. */
template <typename TImage, typename TField>
void
Paint(TImage & image, const TField & field)
{
  auto * pixels = image.GetBufferPointer();
  for (itk::SizeValueType i = 0; i < image.GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    pixels[i] = static_cast<typename TImage::PixelType>(
      field(image.template TransformIndexToPhysicalPoint<double>(image.ComputeIndex(i))));
  }
  image.Modified();
}

template <unsigned int VDimension>
itk::Index<VDimension>
CenterOf(const itk::ImageBase<VDimension> & image)
{
  auto index = image.GetLargestPossibleRegion().GetIndex();
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    index[axis] += static_cast<itk::IndexValueType>(image.GetLargestPossibleRegion().GetSize(axis) / 2);
  }
  return index;
}

template <typename... T>
::testing::Types<itk::Image<T, 2>..., itk::Image<T, 3>...> ImageTypesOf(cuda::TypeList<T...>);

/** Every listed pixel type, in 2D and 3D. */
using ImageTypes = decltype(ImageTypesOf(cuda::ScalarTypes{}));
/** For filters whose kernels see float or double alone: one type of each kind, in one dimension or the other. */
using SomeImageTypes = ::testing::Types<itk::Image<std::uint8_t, 2>,
                                        itk::Image<std::int16_t, 3>,
                                        itk::Image<std::uint32_t, 3>,
                                        itk::Image<float, 2>,
                                        itk::Image<float, 3>,
                                        itk::Image<double, 2>>;
using RealImageTypes = decltype(ImageTypesOf(cuda::TypeList<float, double>{}));

template <typename TImage, typename TPixel>
using Rebind = itk::Image<TPixel, TImage::ImageDimension>;

using Float2D = itk::Image<float, 2>;
using Float3D = itk::Image<float, 3>;
} // namespace test

#endif
