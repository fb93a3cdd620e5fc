// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Fields_h
#define CudaImageFeatures_test_Fields_h

#include "CudaImageFeatures/Warp.h"
#include "support/Filters.h"

#include <cuda_runtime_api.h>

// Displacement fields, and images for them to move.
namespace test
{
template <unsigned int VDimension, typename TComponent = float>
using Field = itk::Image<itk::Vector<TComponent, VDimension>, VDimension>;

template <typename TImage>
typename TImage::Pointer
ImageLike(const itk::ImageBase<TImage::ImageDimension> & model)
{
  auto image = TImage::New();
  image->CopyInformation(&model);
  image->SetRegions(model.GetLargestPossibleRegion());
  image->Allocate();
  return image;
}

/** Smooth waves, in physical units. */
template <typename TField>
typename TField::Pointer
WavyField(const itk::ImageBase<TField::ImageDimension> & model, double amplitude, double frequency = 0.15)
{
  auto field = ImageLike<TField>(model);
  Paint(*field, [=](const auto & point) {
    typename TField::PixelType vector;
    for (unsigned int axis = 0; axis < TField::ImageDimension; ++axis)
    {
      vector[axis] =
        amplitude * std::sin(frequency * (point[(axis + 1) % TField::ImageDimension] + point[axis] / 2) + axis);
    }
    return vector;
  });
  return field;
}

/** A smooth pattern between 20 and 220 on an oblique grid, moved by up to `shift`. */
template <typename TImage>
typename TImage::Pointer
PatternImage(double shift, const typename TImage::SizeType & size = SmallSize<TImage::ImageDimension>())
{
  auto image = EmptyImage<TImage>(size);
  Paint(*image, [shift](const auto & point) {
    double value = 120;
    for (unsigned int axis = 0; axis < TImage::ImageDimension; ++axis)
    {
      const double moved = point[axis] + shift * std::cos(0.1 * point[(axis + 1) % TImage::ImageDimension]);
      value += 100.0 / TImage::ImageDimension * std::sin((0.25 + 0.05 * axis) * moved);
    }
    return value;
  });
  return image;
}

/** Gives an image a grid that shares nothing with MakeOblique's, and overlaps it in part. */
template <unsigned int VDimension>
void
MoveOffGrid(itk::ImageBase<VDimension> & image)
{
  auto turn = itk::Matrix<double, VDimension, VDimension>::GetIdentity();
  turn(0, 0) = turn(1, 1) = std::cos(0.04);
  turn(1, 0) = std::sin(0.04);
  turn(0, 1) = -turn(1, 0);
  image.SetDirection(turn * image.GetDirection());
  image.SetSpacing(image.GetSpacing() * 1.0371);
  image.SetOrigin(itk::MakeFilled<itk::Point<double, VDimension>>(-4.913));
}

/** Sets every 7th component to something that points far away or nowhere. */
template <typename TField>
void
Spoil(TField & field)
{
  using Limits = std::numeric_limits<typename TField::PixelType::ValueType>;
  const double values[] = {
    Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), Limits::max(), 3e9, -5e18, 1e4
  };
  auto * components = field.GetBufferPointer()->data();
  for (std::size_t i = 0; i < SamplesOf(field).count; i += 7)
  {
    components[i] = values[i / 7 % std::size(values)];
  }
}

struct FieldError
{
  double largest = 0;
  double rms = 0;
};

/** Returns the error of the components, in units of the least spacing. It is NaN if either field has one. */
template <typename TField>
FieldError
ErrorInPixels(const TField & actual, const TField & expected)
{
  const double  spacing = *std::min_element(expected.GetSpacing().begin(), expected.GetSpacing().end());
  const Samples ours = SamplesOf(actual);
  const Samples theirs = SamplesOf(expected);
  EXPECT_EQ(actual.GetBufferedRegion(), expected.GetBufferedRegion());
  FieldError error;
  for (std::size_t i = 0; i < std::min(ours.count, theirs.count); ++i)
  {
    const double difference = std::abs(ours[i] - theirs[i]) / spacing;
    error.largest = std::max(error.largest, difference);
    error.rms += difference * difference;
  }
  error.rms = std::sqrt(error.rms / static_cast<double>(theirs.count));
  return error;
}

/** The module's tolerances for Demons. */
inline constexpr FieldError OneLevelTolerance{ 1e-2, 1e-4 };
inline constexpr FieldError SeveralLevelsTolerance{ std::numeric_limits<double>::infinity(), 1e-2 };

template <typename TField>
::testing::AssertionResult
IsCloseField(const TField & actual, const TField & expected, const FieldError & tolerance = OneLevelTolerance)
{
  const FieldError error = ErrorInPixels(actual, expected);
  return ::testing::AssertionResult(error.largest <= tolerance.largest && error.rms <= tolerance.rms)
         << "the largest error is " << error.largest << " pixels, and the RMS " << error.rms;
}

/** Memory for a launcher, of just the size asked for, so that a sanitizer sees any access past it. */
class DeviceBuffer
{
public:
  explicit DeviceBuffer(std::size_t bytes)
    : m_Bytes(bytes)
  {
    EXPECT_EQ(cudaMalloc(&m_Data, bytes), cudaSuccess);
  }
  explicit DeviceBuffer(const Samples & samples)
    : DeviceBuffer(samples.count * cuda::SizeOf(samples.type))
  {
    EXPECT_EQ(cudaMemcpy(m_Data, samples.data, m_Bytes, cudaMemcpyHostToDevice), cudaSuccess);
  }
  ~DeviceBuffer() { cudaFree(m_Data); }
  ITK_DISALLOW_COPY_AND_MOVE(DeviceBuffer);

  template <typename T = float>
  [[nodiscard]] T *
  Get() const
  {
    return static_cast<T *>(m_Data);
  }

  [[nodiscard]] cuda::Scratch
  AsScratch() const
  {
    return { m_Data, m_Bytes };
  }

  template <typename T = float>
  [[nodiscard]] std::vector<T>
  Download() const
  {
    std::vector<T> values(m_Bytes / sizeof(T));
    EXPECT_EQ(cudaMemcpy(values.data(), m_Data, m_Bytes, cudaMemcpyDeviceToHost), cudaSuccess);
    return values;
  }

private:
  void *      m_Data = nullptr;
  std::size_t m_Bytes;
};

/** A launcher's images start at index 0. */
template <unsigned int VDimension>
cuda::PlacedGrid
GridOfBuffer(const itk::ImageBase<VDimension> & image)
{
  const auto first = image.template TransformIndexToPhysicalPoint<double>(image.GetBufferedRegion().GetIndex());
  return { cuda::detail::GridOf(image, true, true), cuda::detail::PerAxis<double>(first) };
}

template <unsigned int VDimension>
cuda::Extent
SizeOfBuffer(const itk::ImageBase<VDimension> & image)
{
  return cuda::detail::BoxOf(image.GetBufferedRegion()).size;
}

template <typename TImage>
std::size_t
BytesOf(const TImage & image)
{
  return image.GetBufferedRegion().GetNumberOfPixels() * sizeof(typename TImage::PixelType);
}
} // namespace test

#endif
