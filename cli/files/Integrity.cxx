// SPDX-License-Identifier: Apache-2.0
#include "files/Integrity.h"

#include "Messages.h"

#include "gdcmMediaStorage.h"
#include "gdcmReader.h"
#include "itksys/SystemTools.hxx"
#include "nifti1_io.h"

#include <fstream>
#include <memory>
#include <vector>

namespace cli
{
namespace
{
Failure
Truncated(const std::filesystem::path & shown, std::uintmax_t bytes, std::uintmax_t expected)
{
  return Failure(Quoted(shown) + " is truncated: it holds " + std::to_string(bytes) + " of the " +
                 std::to_string(expected) + " bytes that its header describes.");
}

Failure
Damaged(const std::filesystem::path & shown, const std::string & detail)
{
  return Failure(Quoted(shown) + " is truncated or damaged: " + detail);
}

std::uintmax_t
DecompressedSize(const char * path, const std::filesystem::path & shown)
{
  znzFile           file = znzopen(path, "rb", 1);
  std::vector<char> buffer(std::size_t{ 1 } << 20);
  std::uintmax_t    total = 0;
  std::size_t       count = buffer.size();
  while (file != nullptr && count == buffer.size())
  {
    count = znzread(buffer.data(), 1, buffer.size(), file);
    total += count;
  }
  // A failed read counts -1, and closing reports a stream that ends early.
  if (file == nullptr || znzclose(file) != 0 || count > buffer.size())
  {
    throw Damaged(shown, "it does not decompress.");
  }
  return total;
}
} // namespace

void
RequireWholeNifti(const std::filesystem::path & path, const std::filesystem::path & shown)
{
  const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> header(nifti_image_read(path.string().c_str(), 0),
                                                                         nifti_image_free);
  if (!header)
  {
    throw Damaged(shown, "its header cannot be read.");
  }
  const std::unique_ptr<char, decltype(&std::free)> data(nifti_findimgname(header->iname, header->nifti_type),
                                                         std::free);
  if (!data)
  {
    throw Failure("The pixels of " + Quoted(shown) + " should be in " + Quoted(header->iname) + ", which is missing.");
  }
  const std::uintmax_t expected = std::max(header->iname_offset, 0) + nifti_get_volsize(header.get());
  const std::uintmax_t bytes =
    nifti_is_gzfile(data.get()) != 0 ? DecompressedSize(data.get(), shown) : std::filesystem::file_size(data.get());
  if (bytes < expected)
  {
    throw Truncated(shown, bytes, expected);
  }
}

void
RequireWholeDicom(const std::filesystem::path & shown)
{
  gdcm::Reader reader;
  reader.SetFileName(shown.string().c_str());
  if (!reader.Read())
  {
    throw Damaged(shown, "it is not a whole DICOM file.");
  }
  const gdcm::Tag       pixelData(0x7fe0, 0x0010);
  const gdcm::DataSet & elements = reader.GetFile().GetDataSet();
  if (!elements.FindDataElement(pixelData))
  {
    gdcm::MediaStorage storage;
    storage.SetFromHeader(reader.GetFile().GetHeader());
    if (elements.IsEmpty() || gdcm::MediaStorage::IsImage(storage))
    {
      throw Damaged(shown, "it describes an image, but holds no pixels.");
    }
    return;
  }
  // The offsets of a deflated file are not those on the disk.
  if (reader.GetFile().GetHeader().GetDataSetTransferSyntax().IsEncoded())
  {
    return;
  }
  gdcm::Reader header;
  header.SetFileName(shown.string().c_str());
  header.ReadUpToTag(pixelData, { pixelData });
  const gdcm::DataElement & pixels = elements.GetDataElement(pixelData);
  const auto *              fragments = pixels.GetSequenceOfFragments();
  const std::uintmax_t      expected =
    header.GetStreamCurrentPosition() + (fragments != nullptr ? fragments->ComputeLength() : pixels.GetVL());
  if (const std::uintmax_t bytes = std::filesystem::file_size(shown); bytes < expected)
  {
    throw Truncated(shown, bytes, expected);
  }
}

void
RequireWholePicture(const std::filesystem::path & shown)
{
  const std::string extension = itksys::SystemTools::LowerCase(shown.extension().string());
  if (extension != ".bmp" && extension != ".jpg" && extension != ".jpeg")
  {
    return;
  }
  std::string content(std::filesystem::file_size(shown), '\0');
  std::ifstream(shown, std::ios::binary).read(content.data(), static_cast<std::streamsize>(content.size()));
  if (extension == ".bmp")
  {
    // The file's size, in little-endian order.
    std::uintmax_t expected = 0;
    for (std::size_t i = 5; i >= 2; --i)
    {
      expected = expected << 8 | static_cast<unsigned char>(content.at(i));
    }
    if (content.size() < expected)
    {
      throw Truncated(shown, content.size(), expected);
    }
  }
  else if (content.find("\xff\xd9", content.rfind("\xff\xda")) == std::string::npos)
  {
    throw Damaged(shown, "its last scan has no end.");
  }
}

void
RequireNoDamageIn(const std::string & messages, const std::filesystem::path & shown)
{
  if (messages.find("8-bit RGBA reader") != std::string::npos)
  {
    throw Failure("ITK would cut the pixels of " + Quoted(shown) + " to 8 bits. Save it in strips, not tiles.");
  }
  for (const char * sign : { "Uncompress failed",
                             "data not read completely",
                             "Premature end of JPEG file",
                             "Error fetching directory",
                             "Can not read TIFF directory",
                             "Failed to read directory" })
  {
    if (messages.find(sign) != std::string::npos)
    {
      throw Damaged(shown, std::string("its reader says \"") + sign + "\".");
    }
  }
}
} // namespace cli
