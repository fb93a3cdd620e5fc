// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Formats_h
#define CudaImageFeatures_cli_Formats_h

#include "files/Blocks.h"
#include "files/ImageFile.h"

// Each format has a file of its own, with its reader and its writer.
namespace cli
{
/** What a writer is to do. */
struct Destination
{
  /** The name for messages. */
  fs::path shown;
  fs::path file;
  /** For a detached header: where the pixels go, and the name that they will have. */
  fs::path    dataFile;
  std::string dataName;
  bool        isCompressed;
};

using Reader = ImageFile(const fs::path &);
using Writer = void(const Raster &, const Destination &);
/** What a format lacks for an image; empty if nothing. */
using Shortfall = std::string(const Layout &);

Reader    OpenNifti, OpenNrrd, OpenMetaImage, OpenTiff, OpenPng, OpenDicom;
Writer    WriteNifti, WriteNrrd, WriteMetaImage, WriteTiff, WritePng;
Shortfall ShortfallOfNifti, ShortfallOfTiff, ShortfallOfPng;

/** A format as its extension names it. ITK's own lookup refuses some extensions in upper case. */
struct Format
{
  const char * extension;
  const char * name;
  Reader *     open;
  Writer *     write = nullptr;
  Shortfall *  shortfall = nullptr;
  /** For a header that is written with its pixels beside it. */
  const char * dataExtension = nullptr;
  const char * compressedDataExtension = nullptr;

  /** These hold no origin and no direction. */
  [[nodiscard]] bool
  IsPicture() const
  {
    return open == OpenTiff || open == OpenPng;
  }
};

/** Null for an extension that is not listed. */
const Format *
FormatOf(const fs::path & path);

/** Also knows DICOM by its content, since such files often have no extension. */
const Format *
FormatOfExisting(const fs::path & path);

/** In any format of the above or of ITK. */
ImageFile
OpenFile(const fs::path & path);

/** Writes the pixels behind the header, or to their own file. */
void
WriteHeaderAndPixels(const std::string & header, Blocks pixels, const Destination & destination);
} // namespace cli

#endif
