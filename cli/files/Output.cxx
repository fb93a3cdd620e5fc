// SPDX-License-Identifier: Apache-2.0
#include "files/Output.h"

#include "Messages.h"
#include "files/Integrity.h"
#include "files/ScratchFolder.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace cli
{
namespace
{
namespace fs = std::filesystem;

bool
IsPicture(const Format & format)
{
  return format.kind == FormatKind::Tiff || format.kind == FormatKind::Png;
}

bool
IsSheared(const Geometry & geometry)
{
  constexpr double Tolerance = 1e-3;
  const auto &     axes = geometry.direction.GetVnlMatrix();
  return !(axes.transpose() * axes).is_identity(Tolerance);
}

/** What `format` lacks for `layout`; empty if nothing. */
std::string
Shortfall(const Format & format, const Layout & layout)
{
  const auto & [geometry, pixel] = layout;
  const auto isAny = [type = pixel.type](auto... zeros) {
    return ((type == cuda::ScalarTypeOf<decltype(zeros)>) || ...);
  };
  const bool plain = pixel.components == 1 || pixel.IsColour();
  if (format.kind == FormatKind::Png && geometry.SpannedAxes() == 3)
  {
    return "a volume";
  }
  if ((format.kind == FormatKind::Png && !(plain && isAny(std::uint8_t{}, std::uint16_t{}))) ||
      (format.kind == FormatKind::Tiff &&
       !(plain && isAny(std::uint8_t{}, std::int8_t{}, std::uint16_t{}, std::int16_t{}, float{}))))
  {
    return Describe(pixel);
  }
  constexpr std::size_t LongestNiftiAxis = 32767;
  if (format.kind == FormatKind::Nifti &&
      *std::max_element(geometry.size.begin(), geometry.size.end()) > LongestNiftiAxis)
  {
    return "an axis of over " + std::to_string(LongestNiftiAxis) + " pixels";
  }
  return format.kind == FormatKind::Nifti && IsSheared(geometry) ? "axes that are not at right angles" : "";
}

void
SetHeader(itk::ImageIOBase & io, const Format & format, const Layout & layout)
{
  const auto & [geometry, pixel] = layout;
  const unsigned int dimension = IsPicture(format) ? geometry.SpannedAxes() : geometry.dimension;
  itk::ImageIORegion region(dimension);
  io.SetNumberOfDimensions(dimension);
  for (unsigned int axis = 0; axis < dimension; ++axis)
  {
    region.SetSize(axis, geometry.size[axis]);
    io.SetDimensions(axis, geometry.size[axis]);
    io.SetSpacing(axis, geometry.spacing[axis]);
    io.SetOrigin(axis, geometry.origin[axis]);
    const auto direction = geometry.direction.GetVnlMatrix().get_column(axis);
    io.SetDirection(axis, std::vector<double>(direction.begin(), direction.begin() + dimension));
  }
  io.SetIORegion(region);
  io.SetComponentType(ComponentEnumOf(pixel.type));
  io.SetNumberOfComponents(pixel.components);
  // ITK writes neither 2D tensors to NRRD nor covariant vectors to NIfTI.
  const bool asVector = format.kind == FormatKind::Nrrd
                          ? pixel.kind == itk::IOPixelEnum::SYMMETRICSECONDRANKTENSOR && pixel.components == 3
                          : pixel.kind == itk::IOPixelEnum::COVARIANTVECTOR;
  io.SetPixelType(asVector ? itk::IOPixelEnum::VECTOR : pixel.kind);
  io.SetUseCompression(format.kind == FormatKind::Png);
}

/** The writers do not check their last flush, so errno is the only trace of its failure. */
void
RequireNoWriteError(const fs::path & shown)
{
  const int error = errno;
#ifdef EDQUOT
  const bool overQuota = error == EDQUOT;
#else
  const bool overQuota = false;
#endif
  if (error == ENOSPC || error == EFBIG || error == EIO || overQuota)
  {
    throw Failure("Cannot write " + Quoted(shown) + ": " + std::strerror(error) + '.');
  }
}

/** zlib-ng gives up after a short write, which leaves no trace in errno. */
void
RequireWholeGzip(const fs::path & written, const fs::path & shown)
{
  try
  {
    RequireWholeNifti(written, shown);
  }
  catch (const Failure &)
  {
    throw Failure("Cannot write " + Quoted(shown) + ": the file came out incomplete. The disk may be full.");
  }
}

void
Replace(const fs::path & target, const fs::path & written)
{
  if (fs::exists(target))
  {
    std::error_code unsupported;
    fs::permissions(written, fs::status(target).permissions(), unsupported);
  }
  fs::rename(written, target);
}
} // namespace

Output::Output(const fs::path & path)
  : m_Shown(path)
  , m_Format(FormatOf(path))
{
  const auto refuse = [&](const std::string & cause) {
    return Failure("Cannot write " + Quoted(path) + ": " + cause + '.');
  };
  if (m_Format == nullptr || m_Format->kind == FormatKind::Dicom)
  {
    throw refuse("its extension is none of .nrrd, .nhdr, .mha, .mhd, .nii, .nii.gz, .tif, .tiff and .png");
  }
  try
  {
    m_Path = fs::weakly_canonical(fs::absolute(path));
    if (!fs::is_directory(m_Path.parent_path()))
    {
      throw refuse("its folder does not exist");
    }
    if (fs::exists(m_Path) && !fs::is_regular_file(m_Path))
    {
      throw refuse("it exists, and is not a regular file");
    }
    if (fs::exists(m_Path) && !std::ofstream(m_Path, std::ios::app))
    {
      throw refuse(std::strerror(errno));
    }
    if (m_Format->dataExtension != nullptr && !fs::exists(m_Path) && fs::exists(WithExtension(m_Format->dataExtension)))
    {
      throw refuse("its pixels would replace " + Quoted(WithExtension(m_Format->dataExtension).filename()));
    }
    const ScratchFolder trial(m_Path.parent_path());
  }
  catch (const fs::filesystem_error & error)
  {
    throw refuse(error.code().message());
  }
}

fs::path
Output::WithExtension(const char * extension) const
{
  return fs::path(m_Path).replace_extension(extension);
}

void
Output::RequireHolds(const Layout & layout) const
{
  if (const std::string shortfall = Shortfall(*m_Format, layout); !shortfall.empty())
  {
    throw Failure("Cannot write " + Quoted(m_Shown) + ": " + m_Format->Name() + " does not hold " + shortfall +
                  ". Use .nrrd or .mha, and --preview for a picture.");
  }
}

bool
Output::Replaces(const fs::path & other) const
{
  const fs::path resolved = fs::weakly_canonical(fs::absolute(other));
  return resolved == m_Path ||
         (m_Format->dataExtension != nullptr && resolved == WithExtension(m_Format->dataExtension));
}

void
Output::Write(const Raster & raster) const
{
  const bool detached = m_Format->dataExtension != nullptr;
  PassOnWarnings(RunQuietly("Cannot write " + Quoted(m_Shown), [&] {
    // Under a lower-case extension, which every writer takes. A header names its data file, so that keeps its stem.
    const ScratchFolder scratch(m_Path.parent_path());
    const fs::path written = scratch.Path() / ((detached ? m_Path.stem().string() : "output") + m_Format->extension);
    const auto     io = m_Format->NewIO();
    SetHeader(*io, *m_Format, raster.layout);
    io->SetFileName(written.string());
    errno = 0;
    try
    {
      io->Write(raster.pixels.get());
    }
    catch (const itk::ExceptionObject &)
    {
      RequireNoWriteError(m_Shown);
      throw;
    }
    RequireNoWriteError(m_Shown);
    if (written.extension() == ".gz")
    {
      RequireWholeGzip(written, m_Shown);
    }
    if (detached)
    {
      Replace(WithExtension(m_Format->dataExtension), fs::path(written).replace_extension(m_Format->dataExtension));
    }
    Replace(m_Path, written);
  }));

  const Geometry & geometry = raster.layout.geometry;
  if (IsPicture(*m_Format) &&
      (geometry.origin != Geometry{}.origin || geometry.direction != Geometry{}.direction || geometry.spacing[2] != 1))
  {
    Complain(std::string("warning: ") + m_Format->Name() + " keeps no origin, direction or distance between slices.");
  }
}
} // namespace cli
