// SPDX-License-Identifier: Apache-2.0
#include "files/ImageFile.h"

#include "Messages.h"
#include "files/Formats.h"
#include "files/Integrity.h"

#include "itkGDCMImageIO.h"
#include "itkImageIOFactory.h"
#include "itkImageIOFactoryRegisterManager.h"
#include "itkMetaDataObject.h"
#include "itkNiftiImageIO.h"
#include "itkPNGImageIO.h"
#include "itksys/SystemTools.hxx"

#include <cstring>
#include <fstream>
#include <future>
#include <optional>
#include <tuple>

namespace cli
{
namespace
{
namespace fs = std::filesystem;

template <typename TIO>
bool
Is(const itk::ImageIOBase & io)
{
  return dynamic_cast<const TIO *>(&io) != nullptr;
}

void
RequireReadable(const fs::path & path)
{
  if (!fs::exists(path))
  {
    throw Failure(Quoted(path) + " does not exist.");
  }
  if (!fs::is_regular_file(path))
  {
    throw Failure(Quoted(path) + " is not a regular file.");
  }
  if (!std::ifstream(path))
  {
    throw Failure("Cannot open " + Quoted(path) + ": " + std::strerror(errno) + '.');
  }
  if (fs::is_empty(path))
  {
    throw Failure(Quoted(path) + " is empty.");
  }
}

bool
HasWideIntegers(const itk::ImageIOBase & io)
{
  return io.GetComponentSize() == sizeof(std::int64_t) && io.GetComponentType() != itk::IOComponentEnum::DOUBLE;
}

bool
IsUnsigned(const itk::ImageIOBase & io)
{
  return io.GetComponentTypeAsString(io.GetComponentType()).rfind("unsigned", 0) == 0;
}

/** By size and kind, since ITK has several names for some types. */
template <typename... T>
std::optional<cuda::ScalarType>
ComponentTypeOf(const itk::ImageIOBase & io, cuda::TypeList<T...>)
{
  if (HasWideIntegers(io))
  {
    return cuda::ScalarTypeOf<double>;
  }
  const bool isReal =
    io.GetComponentType() == itk::IOComponentEnum::FLOAT || io.GetComponentType() == itk::IOComponentEnum::DOUBLE;
  const std::tuple stored{ std::size_t{ io.GetComponentSize() }, isReal, IsUnsigned(io) };
  for (const auto & [traits, type] :
       { std::pair{ std::tuple{ sizeof(T), cuda::IsReal<T>, std::is_unsigned_v<T> }, cuda::ScalarTypeOf<T> }... })
  {
    if (traits == stored)
    {
      return type;
    }
  }
  return std::nullopt;
}

PixelFormat
PixelFormatOf(const itk::ImageIOBase & io, const fs::path & path)
{
  if (io.GetPixelType() == itk::IOPixelEnum::COMPLEX)
  {
    throw Failure(Quoted(path) + " holds complex numbers, which no filter takes.");
  }
  const auto type = ComponentTypeOf(io, cuda::ScalarTypes{});
  if (!type || io.GetNumberOfComponents() == 0)
  {
    throw Failure(Quoted(path) + " holds pixels of a type that no filter takes.");
  }
  PixelFormat pixel{ *type, io.GetNumberOfComponents(), io.GetPixelType() };
  if (pixel.components == 1)
  {
    pixel.kind = itk::IOPixelEnum::SCALAR;
  }
  else if (Is<itk::PNGImageIO>(io) && !pixel.IsColour())
  {
    pixel.kind = itk::IOPixelEnum::RGBA; // Grey with alpha.
  }
  return pixel;
}

Geometry
GeometryOf(const itk::ImageIOBase & io, const fs::path & path)
{
  const unsigned int stored = io.GetNumberOfDimensions();
  for (unsigned int axis = 0; axis < stored; ++axis)
  {
    if (io.GetDimensions(axis) == 0)
    {
      throw Failure(Quoted(path) +
                    " describes no pixels: it is damaged, or in another format than its extension says.");
    }
    if (axis >= 3 && io.GetDimensions(axis) > 1)
    {
      throw Failure(Quoted(path) + " is a time series of " + std::to_string(io.GetDimensions(axis)) +
                    " volumes, and the filters take one.");
    }
  }
  if (stored < 2)
  {
    throw Failure(Quoted(path) + " is not a 2D or 3D image.");
  }
  Geometry geometry{ std::min(stored, 3U) };
  for (unsigned int axis = 0; axis < geometry.dimension; ++axis)
  {
    geometry.size[axis] = io.GetDimensions(axis);
    geometry.spacing[axis] = std::abs(io.GetSpacing(axis));
    geometry.origin[axis] = io.GetOrigin(axis);
    const std::vector<double> direction = io.GetDirection(axis);
    for (unsigned int row = 0; row < geometry.dimension && row < direction.size(); ++row)
    {
      geometry.direction(row, axis) = io.GetSpacing(axis) < 0 ? -direction[row] : direction[row];
    }
  }
  return geometry;
}

/** In place, as both take 8 bytes. */
template <typename TInteger>
void
ConvertToDouble(const Raster & raster)
{
  auto * bytes = static_cast<char *>(raster.pixels.get());
  for (std::size_t i = 0; i < raster.ValueCount(); ++i, bytes += sizeof(double))
  {
    TInteger integer = 0;
    std::memcpy(&integer, bytes, sizeof(integer));
    const auto real = static_cast<double>(integer);
    std::memcpy(bytes, &real, sizeof(real));
  }
}
} // namespace

ImageFile::ImageFile(fs::path path)
  : m_Path(std::move(path))
  , m_Opened(m_Path)
{
  RequireReadable(m_Path);
  const Format * format = FormatOfExisting(m_Path);
  if (format != nullptr && format->kind == FormatKind::Nifti)
  {
    // The NIfTI library refuses ".NII.gz", and takes the pixels of "a.nii.gz" from an "a.nii" beside it.
    try
    {
      m_LinkFolder = std::make_unique<ScratchFolder>(fs::temp_directory_path());
      const fs::path link = m_LinkFolder->Path() / (std::string("input") + format->extension);
      fs::create_symlink(fs::absolute(m_Path), link);
      m_Opened = link;
    }
    catch (const fs::filesystem_error &)
    {
      m_LinkFolder.reset();
    }
  }

  Attempt([&] {
    m_IO = format != nullptr
             ? format->NewIO()
             : itk::ImageIOFactory::CreateImageIO(m_Opened.string().c_str(), itk::IOFileModeEnum::ReadMode);
    if (!m_IO)
    {
      throw Failure(Quoted(m_Path) + " is in no format that ITK reads. The usual ones are NIfTI, NRRD, MetaImage, " +
                    "TIFF, PNG and DICOM.");
    }
    if (Is<itk::GDCMImageIO>(*m_IO))
    {
      RequireWholeDicom(m_Path);
    }
    m_IO->SetFileName(m_Opened.string());
    m_IO->ReadImageInformation();
    m_Stored = { GeometryOf(*m_IO, m_Path), PixelFormatOf(*m_IO, m_Path) };
    RequireWholePicture(m_Path);
  });
  m_Pages = TiffPages(Entry("ImageDescription"), m_Stored, m_Path);
}

std::string
ImageFile::Entry(const std::string & key) const
{
  std::string value;
  itk::ExposeMetaData(m_IO->GetMetaDataDictionary(), key, value);
  return value;
}

void
ImageFile::Attempt(const std::function<void()> & step) const
{
  std::string messages;
  try
  {
    messages = RunQuietly("Cannot read " + Quoted(m_Path) + ", which may be truncated or damaged", step);
  }
  catch (const Failure & failure)
  {
    std::string message = failure.what();
    itksys::SystemTools::ReplaceString(message, m_Opened.string(), m_Path.string());
    throw Failure(message);
  }
  RequireNoDamageIn(messages, m_Path);
  PassOnWarnings(messages);
}

Raster
ImageFile::Read() const
{
  Raster raster = Raster::Allocate(m_Stored);
  Attempt([&] {
    // Beside the read, since both decompress the whole file.
    auto whole = Is<itk::NiftiImageIO>(*m_IO) ? std::async(std::launch::async, RequireWholeNifti, m_Opened, m_Path)
                                              : std::async(std::launch::deferred, [] {});
    itk::ImageIORegion region(m_IO->GetNumberOfDimensions());
    for (unsigned int axis = 0; axis < m_IO->GetNumberOfDimensions(); ++axis)
    {
      region.SetSize(axis, m_IO->GetDimensions(axis));
    }
    m_IO->SetIORegion(region);
    try
    {
      m_IO->Read(raster.pixels.get());
    }
    catch (const itk::ExceptionObject &)
    {
      // The check knows more of the cause.
      whole.get();
      throw;
    }
    whole.get();
  });
  if (HasWideIntegers(*m_IO))
  {
    IsUnsigned(*m_IO) ? ConvertToDouble<std::uint64_t>(raster) : ConvertToDouble<std::int64_t>(raster);
  }
  return m_Pages.Arrange(raster);
}
} // namespace cli
