// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_ImageAccess_h
#define itkCudaFeatures_detail_ImageAccess_h

#include "CudaImageFeatures/detail/Volume.h"
#include "itkCudaFeatures/detail/ImageGeometry.h"
#include "itkCudaFeatures/detail/ReusingContainer.h"
#include "itkImage.h"
#include "itkVectorImage.h"

#include <memory>
#include <vector>

// How the module sees ITK's images. Nothing here is meant for users.
namespace itk::CudaFeatures::detail
{
/** The kernels' type for a component of an image's pixels. */
template <typename TImage>
using ImageComponent = KernelType<typename NumericTraits<typename TImage::PixelType>::ValueType>;

/** Has the type of a filter's input or, for a source, of its output. */
template <typename TFilter, typename = void>
struct FirstImage : std::false_type
{
  using Type = typename TFilter::OutputImageType;
};

template <typename TFilter>
struct FirstImage<TFilter, std::void_t<typename TFilter::InputImageType>> : std::true_type
{
  using Type = typename TFilter::InputImageType;
};

template <typename TFilter>
using FirstImageOf = typename FirstImage<TFilter>::Type;

template <typename TFilter>
inline constexpr bool ReadsImage = FirstImage<TFilter>::value;

/** Has the type of a filter's output or, for a sink, of its input. */
template <typename TFilter, typename = void>
struct LastImage : std::false_type
{
  using Type = typename TFilter::InputImageType;
};

template <typename TFilter>
struct LastImage<TFilter, std::void_t<typename TFilter::OutputImageType>> : std::true_type
{
  using Type = typename TFilter::OutputImageType;
};

template <typename TFilter>
using LastImageOf = typename LastImage<TFilter>::Type;

template <typename TFilter>
inline constexpr bool WritesImage = LastImage<TFilter>::value;

template <typename TImage>
struct RequireScalarPixels
{
  static_assert(std::is_arithmetic_v<typename TImage::PixelType>,
                "This CudaImageFeatures filter supports scalar pixels.");
  static constexpr bool Value = true;
};

/** Recognises itk::CudaImage of CudaCommon 2.0 or later by its interface. */
template <typename TImage, typename = void>
inline constexpr bool HasCudaDataManager = false;

template <typename TImage>
inline constexpr bool
  HasCudaDataManager<TImage,
                     std::void_t<decltype(std::declval<TImage &>().GetCudaDataManager()->GetGPUBufferPointerPtr())>> =
    true;

template <typename TPixel>
inline constexpr bool IsVariableLength = false;

template <typename TValue>
inline constexpr bool IsVariableLength<VariableLengthVector<TValue>> = true;

/** Whether the buffer holds the components of the pixels, one after the other. */
template <typename TImage>
inline constexpr bool HasPlainBuffer =
  IsVariableLength<typename TImage::PixelType>
    ? std::is_base_of_v<VectorImage<typename TImage::InternalPixelType, TImage::ImageDimension>, TImage>
    : std::is_base_of_v<Image<typename TImage::PixelType, TImage::ImageDimension>, TImage>;

/** An image with its type erased, so that the pipeline logic is compiled once. This base has no pixels to give. */
class CudaImageFeatures_EXPORT ImageAccess
{
public:
  explicit ImageAccess(const DataObject & image)
    : m_Data(const_cast<DataObject &>(image))
  {}
  ITK_DISALLOW_COPY_AND_MOVE(ImageAccess);
  virtual ~ImageAccess();

  [[nodiscard]] DataObject &
  Data() const
  {
    return m_Data;
  }

  [[nodiscard]] virtual bool
  IsPlain() const
  {
    return false;
  }

  /** Whether the image's type has a device buffer of its own. */
  [[nodiscard]] virtual bool
  HasOwnDeviceBuffer() const
  {
    return false;
  }

  /** The requested region and the pixels' format, with no pixels. */
  [[nodiscard]] virtual Volume
  Request() const
  {
    return {};
  }

  /** The buffered pixels, wherever they are current. */
  [[nodiscard]] virtual Volume
  ForReading() const
  {
    return {};
  }

  /** The buffered pixels, to be overwritten. */
  virtual Volume
  ForWriting()
  {
    return {};
  }

  /** Lets the next allocation take memory that has been touched before. */
  virtual void
  ReuseMemory()
  {}

  /** Gives the image a buffer for its requested region. */
  virtual void
  Allocate()
  {}

  Volume
  AllocateForWriting();

private:
  DataObject & m_Data;
};

/** The images of an update. One that is null is left out, as the first output is for a sink. */
struct CudaImageFeatures_EXPORT Images
{
  std::vector<std::unique_ptr<ImageAccess>> inputs;
  std::vector<std::unique_ptr<ImageAccess>> outputs;
  /** Whether the output is only the first input, passed on. The driver then grafts it, and the filter gets no volume.
   */
  bool graftsInput = false;

  // These are not inline, so that they are compiled once and not for each filter.
  Images();
  Images(Images &&) noexcept;
  ~Images();
  void
  AddInput(std::unique_ptr<ImageAccess> image);
  void
  AddOutput(std::unique_ptr<ImageAccess> image);
};

template <typename TImage>
class TypedImageAccess final : public ImageAccess
{
public:
  explicit TypedImageAccess(const TImage & image)
    : ImageAccess(image)
    , m_Image(const_cast<TImage &>(image))
  {}

  [[nodiscard]] bool
  IsPlain() const override
  {
    return true;
  }

  [[nodiscard]] bool
  HasOwnDeviceBuffer() const override
  {
    return HasCudaDataManager<TImage>;
  }

  [[nodiscard]] Volume
  Request() const override
  {
    return { nullptr, BoxOf(m_Image.GetRequestedRegion()), Pixel() };
  }

  [[nodiscard]] Volume
  ForReading() const override
  {
    if constexpr (HasCudaDataManager<TImage>)
    {
      // Where the host copy is valid it is the one to trust, as a writable GetPixel() does not tell the manager.
      // The base class gives it without freeing the device copy.
      const auto manager = m_Image.GetCudaDataManager();
      void *     host = m_Image.Image<typename TImage::PixelType, TImage::ImageDimension>::GetBufferPointer();
      const bool onlyOnDevice = host == nullptr || (manager->IsCPUBufferDirty() && !manager->IsGPUBufferDirty());
      return onlyOnDevice ? Buffered(manager->GetGPUBufferPointer(), Residence::Device)
                          : Buffered(host, Residence::Host);
    }
    else
    {
      const void * pixels = std::as_const(m_Image).GetBufferPointer();
      return OnHost(pixels, LeaseIfPinned(pixels));
    }
  }

  Volume
  ForWriting() override
  {
    if constexpr (HasCudaDataManager<TImage>)
    {
      return Buffered(m_Image.GetCudaDataManager()->GetGPUBufferPointer(), Residence::Device);
    }
    else
    {
      return OnHost(m_Image.GetBufferPointer(), PinIfWrittenBefore(m_Image.GetBufferPointer()));
    }
  }

  void
  ReuseMemory() override
  {
    if constexpr (!HasCudaDataManager<TImage>)
    {
      if (m_Image.GetPixelContainer()->Capacity() == 0 && m_Image.GetPixelContainer()->GetReferenceCount() == 1)
      {
        m_Image.SetPixelContainer(ReusingContainer<typename TImage::InternalPixelType>::New());
      }
    }
  }

  void
  Allocate() override
  {
    m_Image.SetBufferedRegion(m_Image.GetRequestedRegion());
    m_Image.Allocate();
  }

private:
  [[nodiscard]] PixelFormat
  Pixel() const
  {
    return { StoredTypeOf<ImageComponent<TImage>>, static_cast<int>(m_Image.GetNumberOfComponentsPerPixel()) };
  }

  [[nodiscard]] Volume
  Buffered(const void * data, Residence residence) const
  {
    return { const_cast<void *>(data), BoxOf(m_Image.GetBufferedRegion()), Pixel(), residence };
  }

  [[nodiscard]] Volume
  OnHost(const void * data, std::shared_ptr<void> pinning) const
  {
    Volume volume = Buffered(data, pinning ? Residence::PinnedHost : Residence::Host);
    volume.owner = std::move(pinning);
    return volume;
  }

  TImage & m_Image;
};

template <typename TImage>
TypedImageAccess(const TImage &) -> TypedImageAccess<TImage>;

/** Returns null if there is no image. */
template <typename TImage>
std::unique_ptr<ImageAccess>
AccessTo(const TImage * image)
{
  using Access = std::conditional_t<HasPlainBuffer<TImage>, TypedImageAccess<TImage>, ImageAccess>;
  return std::unique_ptr<ImageAccess>(image == nullptr ? nullptr : new Access(*image));
}
} // namespace itk::CudaFeatures::detail

#endif
