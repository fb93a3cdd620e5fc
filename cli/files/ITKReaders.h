// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_ITKReaders_h
#define CudaImageFeatures_cli_ITKReaders_h

#include "files/ImageFile.h"

namespace itk
{
class ImageIOBase;
}

// The formats that ITK's own classes read, with checks for the damage that those let through.
namespace cli
{
/** The result keeps `io`. */
ImageFile
OpenWithITK(const fs::path & path, itk::ImageIOBase * io);

/** Asks ITK for a reader. */
ImageFile
OpenOtherFormat(const fs::path & path);
} // namespace cli

#endif
