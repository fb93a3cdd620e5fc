// SPDX-License-Identifier: Apache-2.0
#include "files/Formats.h"
#include "files/ITKReaders.h"
#include "files/TextHeader.h"

#include "itkByteSwapper.h"
#include "itkMetaImageIO.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <fstream>

namespace cli
{
namespace
{

bool
NamesData(const std::string & line)
{
  return Trimmed(line).rfind("ElementDataFile", 0) == 0;
}

/** The names that follow "ElementDataFile = LIST". MetaIO leaves the pixels unset where they run out. */
Paths
ListedFiles(const fs::path & path, const std::string & entry, const itk::ImageIOBase & io)
{
  const unsigned int axes = io.GetNumberOfDimensions();
  const auto         given = std::strtoul(entry.c_str() + sizeof("LIST") - 1, nullptr, 10);
  std::size_t        count = 1;
  for (auto axis = given == 0 || given > axes ? axes - 1 : given; axis < axes; ++axis)
  {
    count *= io.GetDimensions(axis);
  }
  std::ifstream stream(path);
  std::string   line;
  while (std::getline(stream, line) && !NamesData(line))
  {}
  Paths files;
  while (files.size() < count && std::getline(stream, line) && !stream.eof())
  {
    files.push_back(path.parent_path() / Trimmed(line));
  }
  if (files.size() < count)
  {
    throw Unreadable(path,
                     "it lists " + std::to_string(files.size()) + " of its " + std::to_string(count) +
                       " data files. Each needs a line with a line end, the last one too");
  }
  return files;
}

Paths
DataFilesOf(const fs::path & path, itk::MetaImageIO & io)
{
  const std::string entry = io.GetMetaImagePointer()->ElementDataFileName();
  if (itksys::SystemTools::UpperCase(entry) == "LOCAL")
  {
    return {};
  }
  if (entry.rfind("LIST", 0) == 0)
  {
    return ListedFiles(path, entry, io);
  }
  if (const std::size_t percent = entry.find('%'); percent != std::string::npos)
  {
    return FilesNumberedLike(path.parent_path(), entry.substr(0, entry.find(' ', percent)));
  }
  for (const char * suffix : { "", ".gz", ".Z" })
  {
    if (fs::exists(path.parent_path() / (entry + suffix)))
    {
      return { path.parent_path() / (entry + suffix) };
    }
  }
  return { path.parent_path() / entry };
}

template <typename TNumbers>
std::string
Entry(const char * key, const TNumbers & numbers)
{
  std::string line = std::string(key) + " =";
  for (const auto number : numbers)
  {
    line += ' ' + Text(static_cast<double>(number), std::numeric_limits<double>::max_digits10);
  }
  return line + '\n';
}
} // namespace

ImageFile
OpenMetaImage(const fs::path & path)
{
  const auto lines = ReadHeaderLines(path, NamesData);
  RefuseDecimalCommas(path,
                      lines,
                      { "dimsize",
                        "elementspacing",
                        "elementsize",
                        "offset",
                        "origin",
                        "position",
                        "transformmatrix",
                        "rotation",
                        "orientation" });
  if (!NamesData(lines.back()))
  {
    throw Unreadable(path, "it has no line ElementDataFile, so it is truncated or not a MetaImage in ASCII or UTF-8");
  }
  const auto io = itk::MetaImageIO::New();
  ImageFile  file = OpenWithITK(path, io.GetPointer());
  file.dataFiles = DataFilesOf(path, *io);
  RequireDataFiles(path, file.dataFiles);
  return file;
}

// MetaIO writes no header without compressing the pixels itself, on one core, and fails in a folder with a '%'.
void
WriteMetaImage(const Raster & raster, const Destination & destination)
{
  const auto & [geometry, pixel, series] = raster.layout;
  const unsigned int  axes = series.count > 1 ? 4 : geometry.dimension;
  std::vector<double> size, spacing, origin, direction;
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    size.push_back(static_cast<double>(axis < 3 ? geometry.size[axis] : series.count));
    spacing.push_back(axis < 3 ? geometry.spacing[axis] : series.step);
    origin.push_back(axis < 3 ? geometry.origin[axis] : 0);
    for (unsigned int row = 0; row < axes; ++row)
    {
      direction.push_back(axis < 3 && row < 3 ? geometry.direction(row, axis) : static_cast<double>(axis == row));
    }
  }
  std::string type;
  cuda::VisitScalarType(pixel.type, [&type](auto zero) {
    using T = std::conditional_t<std::is_same_v<decltype(zero), std::int8_t>, MET_CHAR_TYPE, decltype(zero)>;
    type = MET_ValueTypeName[MET_GetPixelType(typeid(T))];
  });

  Blocks      pixels{ Block(raster) };
  std::string header = "ObjectType = Image\nNDims = " + std::to_string(axes) + "\nBinaryData = True\n" +
                       "BinaryDataByteOrderMSB = " + (itk::ByteSwapper<int>::SystemIsBigEndian() ? "True" : "False") +
                       "\nCompressedData = " + (destination.isCompressed ? "True\n" : "False\n");
  if (destination.isCompressed)
  {
    pixels = Deflate(pixels, Wrapper::Zlib, pixel);
    std::size_t bytes = 0;
    for (const Block & block : pixels)
    {
      bytes += block.bytes.size();
    }
    header += "CompressedDataSize = " + std::to_string(bytes) + '\n';
  }
  header += Entry("TransformMatrix", direction) + Entry("Offset", origin) + Entry("ElementSpacing", spacing) +
            Entry("DimSize", size) +
            (pixel.components > 1 ? "ElementNumberOfChannels = " + std::to_string(pixel.components) + '\n' : "") +
            "ElementType = " + type +
            "\nElementDataFile = " + (destination.dataName.empty() ? "LOCAL" : destination.dataName) + '\n';
  WriteHeaderAndPixels(header, pixels, destination);
}
} // namespace cli
