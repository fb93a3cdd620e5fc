// SPDX-License-Identifier: Apache-2.0
#include "files/Formats.h"

#include "itkGDCMImageIO.h"
#include "itkMetaImageIO.h"
#include "itkNiftiImageIO.h"
#include "itkNrrdImageIO.h"
#include "itkPNGImageIO.h"
#include "itkTIFFImageIO.h"
#include "itksys/SystemTools.hxx"

#include <fstream>

namespace cli
{
namespace
{
constexpr Format Formats[] = { { ".nii", FormatKind::Nifti },     { ".nii.gz", FormatKind::Nifti },
                               { ".nrrd", FormatKind::Nrrd },     { ".nhdr", FormatKind::Nrrd, ".raw" },
                               { ".mha", FormatKind::MetaImage }, { ".mhd", FormatKind::MetaImage, ".raw" },
                               { ".tif", FormatKind::Tiff },      { ".tiff", FormatKind::Tiff },
                               { ".png", FormatKind::Png },       { ".dcm", FormatKind::Dicom } };

template <typename TIO>
itk::ImageIOBase::Pointer
New()
{
  return TIO::New().GetPointer();
}

/** In the order of FormatKind. */
constexpr struct
{
  const char * name;
  itk::ImageIOBase::Pointer (*newIO)();
} Kinds[] = { { "NIfTI", New<itk::NiftiImageIO> },    { "NRRD", New<itk::NrrdImageIO> },
              { "MetaImage", New<itk::MetaImageIO> }, { "TIFF", New<itk::TIFFImageIO> },
              { "PNG", New<itk::PNGImageIO> },        { "DICOM", New<itk::GDCMImageIO> } };
} // namespace

const char *
Format::Name() const
{
  return Kinds[static_cast<int>(kind)].name;
}

itk::ImageIOBase::Pointer
Format::NewIO() const
{
  return Kinds[static_cast<int>(kind)].newIO();
}

const Format *
FormatOf(const std::filesystem::path & path)
{
  const std::string name = itksys::SystemTools::LowerCase(path.filename().string());
  for (const Format & format : Formats)
  {
    if (itksys::SystemTools::StringEndsWith(name, format.extension))
    {
      return &format;
    }
  }
  return nullptr;
}

const Format *
FormatOfExisting(const std::filesystem::path & path)
{
  constexpr int PreambleBytes = 128;
  std::string   magic(4, '\0');
  std::ifstream(path, std::ios::binary).seekg(PreambleBytes).read(magic.data(), 4);
  return FormatOf(magic == "DICM" ? ".dcm" : path);
}
} // namespace cli
