// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_ImageKind_h
#define CudaImageFeatures_cli_ImageKind_h

#include "Raster.h"

#include "itkCudaFeatures/detail/ImageAccess.h"

namespace cli
{
/** One of ITK's image classes as a run-time value. */
struct ImageKind
{
  cuda::ScalarType component;
  itk::DataObject::Pointer (*make)();
  std::unique_ptr<cuda::detail::ImageAccess> (*access)(const itk::DataObject &);
  /** The raster must outlive the image's use. */
  void (*lend)(const Raster &, itk::DataObject &);
};

template <typename TImage>
inline constexpr ImageKind KindOf{
  cuda::ScalarTypeOf<cuda::detail::ImageComponent<TImage>>,
  []() -> itk::DataObject::Pointer { return TImage::New().GetPointer(); },
  [](const itk::DataObject & image) { return cuda::detail::AccessTo(static_cast<const TImage *>(&image)); },
  [](const Raster & raster, itk::DataObject & data) {
    using Element = typename TImage::InternalPixelType;
    auto &                 image = static_cast<TImage &>(data);
    image.SetRegions(image.GetLargestPossibleRegion());
    image.GetPixelContainer()->SetImportPointer(
      static_cast<Element *>(raster.pixels.get()), raster.Bytes() / sizeof(Element), false);
  }
};

/** Gives a 2D or 3D image of ITK's the geometry and the number of components. */
void
SetLayout(itk::DataObject & image, const Layout & layout);
} // namespace cli

#endif
