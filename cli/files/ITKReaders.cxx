// SPDX-License-Identifier: Apache-2.0
#include "files/ITKReaders.h"

#include "files/Formats.h"

#include "itkImageIOFactory.h"
#include "itkImageIOFactoryRegisterManager.h"
#include "itkPNGImageIO.h"
#include "itksys/SystemTools.hxx"

#include <cstring>
#include <fstream>

namespace cli
{
namespace
{
/** Some of the libraries only print about damage, and MetaIO prints the cause while ITK blames what errno holds. */
void
Attempt(const fs::path & path, const std::function<void()> & step, bool failureIsDamage)
{
  std::string printed;
  std::string cause;
  try
  {
    Capture(step, printed);
  }
  catch (const itk::ExceptionObject & error)
  {
    const bool saysMore = printed.rfind("libpng error", 0) == 0 || printed.find("Meta") != std::string::npos;
    cause = saysMore ? printed.substr(0, printed.find('\n')) : CauseOf(error);
    cause.erase(cause.find_last_not_of('.') + 1);
  }
  for (const char * sign : { "Uncompress failed", "data not read completely", "Premature end of JPEG file" })
  {
    if (printed.find(sign) != std::string::npos)
    {
      throw Damaged(path, std::string("its reader says \"") + sign + '"');
    }
  }
  if (!cause.empty())
  {
    throw failureIsDamage ? Damaged(path, cause) : Unreadable(path, cause);
  }
}

/** The readers of JPEG and BMP make up the pixels that are missing. */
void
RequireWholePicture(const fs::path & path)
{
  const std::string extension = itksys::SystemTools::LowerCase(path.extension().string());
  if (extension != ".bmp" && extension != ".jpg" && extension != ".jpeg")
  {
    return;
  }
  std::string content(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(content.data(), static_cast<std::streamsize>(content.size()));
  if (content.rfind("BM", 0) == 0 && content.size() > 5)
  {
    // The file's size, in little-endian order.
    std::uintmax_t expected = 0;
    for (std::size_t i = 5; i >= 2; --i)
    {
      expected = expected << 8 | static_cast<unsigned char>(content[i]);
    }
    if (content.size() < expected)
    {
      throw Truncated(path, content.size(), expected);
    }
  }
  else if (content.rfind("\xff\xd8", 0) == 0 &&
           content.find("\xff\xd9", content.rfind("\xff\xda")) == std::string::npos)
  {
    throw Damaged(path, "its last scan has no end");
  }
}

bool
IsSigned(const itk::ImageIOBase & io)
{
  return io.GetComponentTypeAsString(io.GetComponentType()).rfind("unsigned", 0) != 0;
}

bool
IsReal(const itk::ImageIOBase & io)
{
  return io.GetComponentType() == itk::IOComponentEnum::FLOAT || io.GetComponentType() == itk::IOComponentEnum::DOUBLE;
}

PixelFormat
PixelFormatOf(const itk::ImageIOBase & io, const fs::path & path)
{
  using Pixel = itk::IOPixelEnum;
  const Pixel pixel = io.GetPixelType();
  if (pixel == Pixel::COMPLEX)
  {
    throw Unreadable(path, "no filter takes complex numbers");
  }
  if (io.GetComponentType() == itk::IOComponentEnum::UNKNOWNCOMPONENTTYPE || io.GetNumberOfComponents() == 0)
  {
    throw Unreadable(path, "its header names no type of pixel that ITK knows");
  }
  // PNG's two components are grey and alpha.
  const bool isColour =
    pixel == Pixel::RGB || pixel == Pixel::RGBA || dynamic_cast<const itk::PNGImageIO *>(&io) != nullptr;
  return { StoredType(path, io.GetComponentSize(), IsReal(io), IsSigned(io)),
           io.GetNumberOfComponents(),
           io.GetNumberOfComponents() == 1 ? PixelKind::Scalar
           : isColour                      ? PixelKind::Colour
                                           : PixelKind::Vector };
}

Layout
LayoutOf(const itk::ImageIOBase & io, const fs::path & path)
{
  std::vector<std::size_t> lengths;
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    lengths.push_back(io.GetDimensions(axis)); // NOLINT(performance-inefficient-vector-operation): a few axes.
  }
  Layout layout;
  SetLengths(layout, lengths, path);
  layout.pixel = PixelFormatOf(io, path);
  layout.series.step = lengths.size() > 3 ? io.GetSpacing(3) : 1;
  Geometry & geometry = layout.geometry;
  geometry.isAnatomical = geometry.dimension == 3;
  for (unsigned int axis = 0; axis < geometry.dimension; ++axis)
  {
    geometry.spacing[axis] = std::abs(io.GetSpacing(axis));
    geometry.origin[axis] = io.GetOrigin(axis);
    const std::vector<double> direction = io.GetDirection(axis);
    for (unsigned int row = 0; row < geometry.dimension && row < direction.size(); ++row)
    {
      geometry.direction(row, axis) = io.GetSpacing(axis) < 0 ? -direction[row] : direction[row];
    }
  }
  return layout;
}

bool
IsWriteError(int error)
{
#ifdef EDQUOT
  const bool overQuota = error == EDQUOT;
#else
  const bool overQuota = false;
#endif
  return error == ENOSPC || error == EFBIG || error == EIO || overQuota;
}

void
SelectAll(itk::ImageIOBase & io)
{
  itk::ImageIORegion region(io.GetNumberOfDimensions());
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    region.SetSize(axis, io.GetDimensions(axis));
  }
  io.SetIORegion(region);
}
} // namespace

ImageFile
OpenWithITK(const fs::path & path, itk::ImageIOBase * io)
{
  // ITK reads every valid PNG. Other formats have codecs and variants that it lacks.
  const bool isPng = dynamic_cast<itk::PNGImageIO *>(io) != nullptr;
  io->SetFileName(path.string());
  Attempt(
    path, [io] { io->ReadImageInformation(); }, isPng);
  const Layout layout = LayoutOf(*io, path);
  return { layout, [=, io = itk::ImageIOBase::Pointer(io)] {
            Raster raster = Raster::Allocate(layout);
            SelectAll(*io);
            Attempt(
              path, [&] { io->Read(raster.Data()); }, isPng);
            if (io->GetComponentSize() == sizeof(double) && !IsReal(*io))
            {
              ConvertWideIntegers(raster, IsSigned(*io));
            }
            return raster;
          } };
}

ImageFile
OpenOtherFormat(const fs::path & path)
{
  RequireWholePicture(path);
  itk::ImageIOBase::Pointer io;
  Attempt(
    path,
    [&] { io = itk::ImageIOFactory::CreateImageIO(path.string().c_str(), itk::IOFileModeEnum::ReadMode); },
    false);
  if (!io)
  {
    throw Failure(Quoted(path) + " is in no format that ITK reads. The usual ones are NIfTI, NRRD, MetaImage, " +
                  "TIFF, PNG and DICOM.");
  }
  return OpenWithITK(path, io);
}

ImageFile
OpenPng(const fs::path & path)
{
  const auto io = itk::PNGImageIO::New();
  if (!io->CanReadFile(path.string().c_str()))
  {
    throw Unreadable(path, "it is not a PNG file, whatever its extension says");
  }
  ImageFile file = OpenWithITK(path, io);
  file.knowsSliceDistance = false;
  return file;
}

std::string
ShortfallOfPng(const Layout & layout)
{
  if (layout.geometry.SpannedAxes() == 3 || layout.series.count > 1)
  {
    return "a volume";
  }
  const PixelFormat & pixel = layout.pixel;
  const bool          plain = pixel.components == 1 || pixel.kind == PixelKind::Colour;
  return plain && pixel.IsAnyOf<std::uint8_t, std::uint16_t>() ? "" : Describe(pixel);
}

void
WritePng(const Raster & raster, const Destination & destination)
{
  const auto & [geometry, pixel, series] = raster.layout;
  const auto io = itk::PNGImageIO::New();
  io->SetNumberOfDimensions(2);
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    io->SetDimensions(axis, geometry.size[axis]);
    io->SetSpacing(axis, geometry.spacing[axis]);
  }
  SelectAll(*io);
  io->SetComponentType(pixel.IsAnyOf<std::uint8_t>() ? itk::IOComponentEnum::UCHAR : itk::IOComponentEnum::USHORT);
  io->SetNumberOfComponents(pixel.components);
  io->UseCompressionOn();
  io->SetFileName(destination.file.string());
  // The writer does not check its last flush, so errno is the only trace of that.
  std::string cause;
  std::string printed;
  Capture(
    [&] {
      errno = 0;
      try
      {
        io->Write(raster.Data());
      }
      catch (const itk::ExceptionObject & error)
      {
        cause = CauseOf(error);
      }
      cause = IsWriteError(errno) ? std::strerror(errno) : cause;
    },
    printed);
  if (!cause.empty())
  {
    throw Unwritable(destination.shown, cause);
  }
}
} // namespace cli
