// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaFeatures_detail_ImageAccess_h
#define itkCudaFeatures_detail_ImageAccess_h

#include "CudaImageFeatures/detail/Volume.h"
#include "itkImage.h"
#include "itkVectorImage.h"

#include <functional>

// How the module sees ITK's images. Nothing here is meant for users.
namespace itk::CudaFeatures::detail
{
/** The kernels' type for a component of an image's pixels. */
template <typename TImage>
using ImageComponent = KernelType<typename NumericTraits<typename TImage::PixelType>::ValueType>;

template <typename TImage>
struct RequireScalarPixels
{
  static_assert(std::is_arithmetic_v<typename TImage::PixelType>,
                "This CudaImageFeatures filter supports scalar pixels.");
  static constexpr bool Value = true;
};

template <unsigned int VDimension>
Box
BoxOf(const ImageRegion<VDimension> & region)
{
  Box box{ {}, { 1, 1, 1 } };
  for (unsigned int axis = 0; axis < Min(VDimension, 3U); ++axis)
  {
    box.start[axis] = region.GetIndex(axis);
    box.size[axis] = static_cast<std::int64_t>(region.GetSize(axis));
  }
  return box;
}

/** The spacing, or ones when it is not to be used. */
template <unsigned int VDimension>
Vec<double, VDimension>
SpacingOf(const ImageBase<VDimension> & image, bool use = true)
{
  Vec<double, VDimension> spacing{};
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    spacing[axis] = use ? image.GetSpacing()[axis] : 1.0;
  }
  return spacing;
}

/** ITK's derivative weight for an axis, rounded as its vector filters round it. */
template <typename TReal, unsigned int VDimension>
TReal
InverseSpacingOf(const ImageBase<VDimension> & image, unsigned int axis)
{
  return static_cast<TReal>(1.0 / static_cast<TReal>(image.GetSpacing()[axis]));
}

/** The direction, or the identity when it is not to be used. */
template <unsigned int VDimension>
Matrix<double, VDimension>
DirectionOf(const ImageBase<VDimension> & image, bool use = true)
{
  Matrix<double, VDimension> direction = Identity<double, VDimension>();
  for (unsigned int i = 0; use && i < VDimension * VDimension; ++i)
  {
    direction[i / VDimension][i % VDimension] = image.GetDirection()(i / VDimension, i % VDimension);
  }
  return direction;
}

/** Recognises itk::CudaImage of CudaCommon 2.0 or later by its interface. */
template <typename TImage, typename = void>
inline constexpr bool HasCudaDataManager = false;

template <typename TImage>
inline constexpr bool
  HasCudaDataManager<TImage,
                     std::void_t<decltype(std::declval<TImage &>().GetCudaDataManager()->GetGPUBufferPointerPtr())>> =
    true;

/** An ordinary pixel container that lies on huge pages, and unpins its memory before that is freed or handed over. */
template <typename TElement>
class ITK_TEMPLATE_EXPORT PinnableContainer : public ImportImageContainer<SizeValueType, TElement>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PinnableContainer);
  using Self = PinnableContainer;
  using Superclass = ImportImageContainer<SizeValueType, TElement>;
  using Pointer = SmartPointer<Self>;
  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PinnableContainer);

  void
  SetContainerManageMemory(bool manage) override
  {
    Unpin(this->GetBufferPointer());
    Superclass::SetContainerManageMemory(manage);
  }

protected:
  PinnableContainer() = default;
  ~PinnableContainer() override { Unpin(this->GetBufferPointer()); }

  /** Skips constructors, since a tensor's would touch every page from one thread. */
  [[nodiscard]] TElement *
  AllocateElements(SizeValueType size, bool useValueInitialization) const override
  {
    const bool plain = std::is_trivially_destructible_v<TElement> && !useValueInitialization &&
                       size <= std::numeric_limits<std::size_t>::max() / sizeof(TElement);
    void * memory = plain ? AllocateOnHost(size * sizeof(TElement)) : nullptr;
    return memory != nullptr ? static_cast<TElement *>(memory)
                             : Superclass::AllocateElements(size, useValueInitialization);
  }

  void
  DeallocateManagedMemory() override
  {
    Unpin(this->GetBufferPointer());
    Superclass::DeallocateManagedMemory();
  }
};

/** An image with its type erased, so that the pipeline logic is compiled once. */
class ImageAccess
{
public:
  ImageAccess() = default;
  ITK_DISALLOW_COPY_AND_MOVE(ImageAccess);
  virtual ~ImageAccess() = default;

  [[nodiscard]] virtual DataObject &
  Data() const = 0;

  /** The requested region and the pixel size, with no pixels. */
  [[nodiscard]] virtual Volume
  Request() const = 0;

  /** Whether the image's type has a device buffer of its own. */
  [[nodiscard]] virtual bool
  HasOwnDeviceBuffer() const = 0;

  /** The buffered pixels, wherever they are current. */
  [[nodiscard]] virtual Volume
  ForReading() const = 0;

  /** Has `allocate` give the image its buffer, and returns that to be overwritten. */
  virtual Volume
  ForWriting(const std::function<void()> & allocate) = 0;

  Volume
  AllocateForWriting()
  {
    return this->ForWriting([this] { this->Allocate(); });
  }

  /** Gives the image a buffer for its requested region. */
  virtual void
  Allocate() = 0;
};

template <typename TImage>
class TypedImageAccess final : public ImageAccess
{
public:
  explicit TypedImageAccess(const TImage & image)
    : m_Image(const_cast<TImage &>(image))
  {}

  [[nodiscard]] DataObject &
  Data() const override
  {
    return m_Image;
  }

  [[nodiscard]] Volume
  Request() const override
  {
    return { nullptr, BoxOf(m_Image.GetRequestedRegion()), Pixel() };
  }

  [[nodiscard]] bool
  HasOwnDeviceBuffer() const override
  {
    return HasCudaDataManager<TImage>;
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
      return Buffered(std::as_const(m_Image).GetBufferPointer(), Residence::Host);
    }
  }

  Volume
  ForWriting(const std::function<void()> & allocate) override
  {
    if constexpr (HasCudaDataManager<TImage>)
    {
      allocate();
      return Buffered(m_Image.GetCudaDataManager()->GetGPUBufferPointer(), Residence::Device);
    }
    else
    {
      using Container = PinnableContainer<typename TImage::InternalPixelType>;
      if (m_Image.GetPixelContainer()->Capacity() == 0 && m_Image.GetPixelContainer()->GetReferenceCount() == 1)
      {
        m_Image.SetPixelContainer(Container::New());
      }
      const void * previous = m_Image.GetPixelContainer()->GetBufferPointer();
      allocate();
      Volume volume = Buffered(m_Image.GetBufferPointer(), Residence::Host);
      // Pinning costs more than one transfer saves, so it waits until a buffer is used again.
      const auto * container = dynamic_cast<const Container *>(m_Image.GetPixelContainer());
      if (volume.data == previous && container != nullptr && container->GetContainerManageMemory())
      {
        volume.owner = Pin(volume.data, volume.Bytes());
        volume.residence = volume.owner ? Residence::PinnedHost : Residence::Host;
      }
      return volume;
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
    return { ScalarTypeOf<ImageComponent<TImage>>, static_cast<int>(m_Image.GetNumberOfComponentsPerPixel()) };
  }

  [[nodiscard]] Volume
  Buffered(const void * data, Residence residence) const
  {
    return { const_cast<void *>(data), BoxOf(m_Image.GetBufferedRegion()), Pixel(), residence };
  }

  TImage & m_Image;
};

template <typename TImage>
TypedImageAccess(const TImage &) -> TypedImageAccess<TImage>;
} // namespace itk::CudaFeatures::detail

#endif
