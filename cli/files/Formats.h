// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Formats_h
#define CudaImageFeatures_cli_Formats_h

#include "itkImageIOBase.h"

#include <filesystem>

namespace cli
{
enum class FormatKind
{
  Nifti,
  Nrrd,
  MetaImage,
  Tiff,
  Png,
  Dicom
};

/** A format as its extension names it. ITK's own lookup refuses some extensions in upper case. */
struct Format
{
  const char * extension;
  FormatKind   kind;
  /** For a header that is written with its pixels beside it. */
  const char * dataExtension = nullptr;

  [[nodiscard]] const char *
  Name() const;

  [[nodiscard]] itk::ImageIOBase::Pointer
  NewIO() const;
};

/** Null for an extension that is not listed. */
const Format *
FormatOf(const std::filesystem::path & path);

/** Also knows DICOM by its content, since such files often have no extension. */
const Format *
FormatOfExisting(const std::filesystem::path & path);
} // namespace cli

#endif
