// SPDX-License-Identifier: Apache-2.0
#include "files/Slices.h"

#include "files/Formats.h"

#include <cstring>
#include <map>

namespace cli
{
namespace
{
/** Pads numbers, so that "z2" sorts before "z10". */
std::string
SortKeyOf(const fs::path & path)
{
  constexpr std::size_t Width = 20;
  std::string           key;
  std::size_t           digits = 0;
  for (const char c : path.filename().string() + '/')
  {
    const bool isDigit = c >= '0' && c <= '9';
    if (!isDigit && digits > 0 && digits < Width)
    {
      key.insert(key.size() - digits, Width - digits, '0');
    }
    digits = isDigit ? digits + 1 : 0;
    key += c;
  }
  return key;
}
} // namespace

Paths
FilesIn(const fs::path & folder)
{
  std::error_code              error;
  const fs::directory_iterator entries(folder, error);
  if (error)
  {
    throw Failure("Cannot open " + Quoted(folder) + ": " + error.message() + '.');
  }
  std::multimap<std::string, fs::path> byKey;
  for (const auto & entry : entries)
  {
    if (entry.is_regular_file() && entry.path().filename().string().front() != '.')
    {
      byKey.emplace(SortKeyOf(entry.path()), entry.path());
    }
  }
  Paths files;
  for (const auto & [key, file] : byKey)
  {
    files.push_back(file);
  }
  return files;
}

ImageFile
Stack(const std::vector<Slice> & slices, std::size_t volumes)
{
  ImageFile stack = slices.front().file;
  if (slices.size() == 1)
  {
    return stack;
  }
  Layout & layout = stack.layout;
  for (const auto & [path, file] : slices)
  {
    const std::string both = "The slices " + Quoted(slices.front().path) + " and " + Quoted(path);
    const Layout &    own = file.layout;
    if (own.geometry.size[2] != 1 || own.series.count != 1)
    {
      throw Failure(Quoted(path) + " is a volume, not a slice. Name such files instead of their folder.");
    }
    if (own.geometry.size != layout.geometry.size || own.pixel.components != layout.pixel.components)
    {
      throw Failure(both + " differ in size or in their number of channels.");
    }
    if (constexpr double Tolerance = 1e-3; !own.geometry.direction.is_equal(layout.geometry.direction, Tolerance))
    {
      throw Failure(both + " are not parallel.");
    }
    // PET slices each have a scale of their own, and so may have types of their own.
    if (own.pixel.type != layout.pixel.type)
    {
      layout.pixel.type = cuda::ScalarTypeOf<double>;
    }
  }
  layout.geometry.dimension = 3;
  layout.geometry.size[2] = slices.size() / volumes;
  layout.series.count = volumes;
  stack.read = [slices, layout] {
    Raster volume = Raster::Allocate(layout);
    char * target = volume.Data();
    for (const Slice & slice : slices)
    {
      const Raster pixels = Convert(slice.file.read(), layout.pixel.type);
      std::memcpy(target, pixels.Data(), pixels.Bytes());
      target += pixels.Bytes();
    }
    return volume;
  };
  return stack;
}

ImageFile
OpenPictures(const fs::path & folder, const Paths & files)
{
  std::vector<Slice> slices;
  for (const fs::path & file : files)
  {
    if (const Format * format = FormatOf(file); format != nullptr && format->IsPicture())
    {
      slices.push_back({ file, OpenFile(file) });
    }
  }
  if (slices.empty())
  {
    throw Failure("The folder " + Quoted(folder) + " holds no DICOM, TIFF or PNG slices. Subfolders are not searched.");
  }
  return Stack(slices);
}
} // namespace cli
