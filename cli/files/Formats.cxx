// SPDX-License-Identifier: Apache-2.0
#include "files/Formats.h"

#include "files/ITKReaders.h"

#include "itksys/SystemTools.hxx"

#include <fstream>

namespace cli
{
namespace
{
constexpr Format Formats[] = { { ".nii", "NIfTI", OpenNifti, WriteNifti, ShortfallOfNifti },
                               { ".nii.gz", "NIfTI", OpenNifti, WriteNifti, ShortfallOfNifti },
                               { ".hdr", "NIfTI", OpenNifti },
                               { ".hdr.gz", "NIfTI", OpenNifti },
                               { ".img", "NIfTI", OpenNifti },
                               { ".img.gz", "NIfTI", OpenNifti },
                               { ".nrrd", "NRRD", OpenNrrd, WriteNrrd },
                               { ".nhdr", "NRRD", OpenNrrd, WriteNrrd, nullptr, ".raw", ".raw.gz" },
                               { ".mha", "MetaImage", OpenMetaImage, WriteMetaImage },
                               { ".mhd", "MetaImage", OpenMetaImage, WriteMetaImage, nullptr, ".raw", ".zraw" },
                               { ".tif", "TIFF", OpenTiff, WriteTiff, ShortfallOfTiff },
                               { ".tiff", "TIFF", OpenTiff, WriteTiff, ShortfallOfTiff },
                               { ".png", "PNG", OpenPng, WritePng, ShortfallOfPng },
                               { ".dcm", "DICOM", OpenDicom } };
} // namespace

const Format *
FormatOf(const fs::path & path)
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
FormatOfExisting(const fs::path & path)
{
  constexpr int PreambleBytes = 128;
  std::string   magic(4, '\0');
  std::ifstream(path, std::ios::binary).seekg(PreambleBytes).read(magic.data(), 4);
  return FormatOf(magic == "DICM" ? ".dcm" : path);
}

ImageFile
OpenFile(const fs::path & path)
{
  RequireReadable(path);
  const Format * format = FormatOfExisting(path);
  return format != nullptr ? format->open(path) : OpenOtherFormat(path);
}

void
WriteHeaderAndPixels(const std::string & header, Blocks pixels, const Destination & destination)
{
  if (!destination.dataFile.empty())
  {
    WriteBlocks(std::exchange(pixels, {}), destination.dataFile, destination.shown);
  }
  pixels.insert(pixels.begin(), Block(header));
  WriteBlocks(pixels, destination.file, destination.shown);
}
} // namespace cli
